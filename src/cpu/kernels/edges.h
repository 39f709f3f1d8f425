/* For filters whose lanes are pixels: rows that seem to go on beyond their ends. */
#ifndef STEREO_CPU_KERNELS_EDGES_H
#define STEREO_CPU_KERNELS_EDGES_H

#include "cpu/kernels.h"
#include "cpu/vector.h"

enum {
    EDGE_MARGIN = 8 /* pixels */
};

typedef int16_t edge_copy[LANES16 + 2 * EDGE_MARGIN];

NOINLINE const void *copy_edge(const char *row, int x, int width, int pixel_bytes, edge_copy room) {
    const int first = max_int(x - EDGE_MARGIN, 0), end = min_int(x + LANES16 + EDGE_MARGIN, width);
    char *origin = (char *)room + EDGE_MARGIN * pixel_bytes;
    memset(room, 0, sizeof(edge_copy));
    memcpy(origin + (first - x) * pixel_bytes, row + first * pixel_bytes,
           (end - first) * pixel_bytes);
    /* Each byte beyond an end repeats the one a pixel further in. */
    for (int i = (first - x) * pixel_bytes - 1; i >= -EDGE_MARGIN * pixel_bytes; i--)
        origin[i] = origin[i + pixel_bytes];
    const int padded_end = min_int(end - x, LANES16) + EDGE_MARGIN;
    for (int i = (end - x) * pixel_bytes; i < padded_end * pixel_bytes; i++)
        origin[i] = origin[i - pixel_bytes];
    return origin;
}

/* Pixel x of the row, or of a copy that repeats the row's ends. LANES16 pixels from there may be
 * read, and EDGE_MARGIN more on both sides. */
INLINE const void *clamped_at(const void *row, int x, int width, int pixel_bytes, edge_copy room) {
    if (x >= EDGE_MARGIN && x + LANES16 + EDGE_MARGIN <= width)
        return (const char *)row + x * pixel_bytes;
    return copy_edge(row, x, width, pixel_bytes, room);
}

INLINE const int16_t *map_at(extent size, const int16_t *map, int x, int y, edge_copy room) {
    return clamped_at(map + clamped_index(size, 0, y), x, size.width, sizeof *map, room);
}

INLINE const uint8_t *image_at(extent size, grey_image image, int x, int y, edge_copy room) {
    return clamped_at(image.pixels + clamp_int(y, 0, size.height - 1) * image.stride, x, size.width,
                      1, room);
}

#endif
