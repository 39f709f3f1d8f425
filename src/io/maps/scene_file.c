#include "io/maps/scene_file.h"

#include <math.h>
#include <string.h>

#include "io/image/raster.h"
#include "io/maps/disparity_file.h"

#define PLY_BYTE_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "little" : "big")

enum {
    POINT_BYTES = 3 * sizeof(float),
    VERTEX_BYTES = POINT_BYTES + 3,
    VERTICES_PER_WRITE = 1024
};

static size_t point_count(const point_map *map) {
    return (size_t)map->width * (size_t)map->height;
}

static float depth_at(const point_map *map, size_t pixel) {
    return map->points[3 * pixel + 2];
}

size_t count_points_from(const point_map *map, double metres) {
    size_t count = 0;
    for (size_t i = 0; i < point_count(map); i++)
        count += isfinite(depth_at(map, i)) && depth_at(map, i) >= metres;
    return count;
}

static void fill_metres(const raster *self, int y, void *row) {
    for (int x = 0; x < self->width; x++)
        ((float *)row)[x] = depth_at(self->source, (size_t)y * self->width + x);
}

static void fill_millimetres(const raster *self, int y, void *row) {
    for (int x = 0; x < self->width; x++) {
        const double metres = depth_at(self->source, (size_t)y * self->width + x);
        put_png_sample(row, x, metres < DEPTH_PNG_LIMIT ? (int)fmax(1000 * metres + 0.5, 1) : 0);
    }
}

bool depth_write(output_file *file, const point_map *map, stereo_error *error) {
    const disparity_format format = disparity_format_of(file->path);
    const bool png = format == DISPARITY_FORMAT_PNG;
    const raster rows = {map->width,    map->height,
                         map,           png ? fill_millimetres : fill_metres,
                         DEPTH_KEYWORD, png ? DEPTH_PNG_FORMULA : DEPTH_FORMULA};
    if (png)
        return write_png(file, &rows, SAMPLES_GREY16, error);
    return (format == DISPARITY_FORMAT_PFM ? write_pfm : write_tiff)(file, &rows, error);
}

static bool write_vertices(FILE *stream, const point_map *map, const image *colours) {
    uint8_t vertices[VERTICES_PER_WRITE][VERTEX_BYTES];
    for (size_t pixel = 0, total = point_count(map); pixel < total;) {
        size_t count = 0;
        for (; pixel < total && count < VERTICES_PER_WRITE; pixel++) {
            memcpy(vertices[count], map->points + 3 * pixel, POINT_BYTES);
            if (colours->rgb)
                memcpy(vertices[count] + POINT_BYTES, (const uint8_t *)colours->rgb + 3 * pixel, 3);
            else
                memset(vertices[count] + POINT_BYTES, ((const uint8_t *)colours->grey)[pixel], 3);
            count += isfinite(depth_at(map, pixel)) != 0;
        }
        if (fwrite(vertices, VERTEX_BYTES, count, stream) != count)
            return false;
    }
    return true;
}

bool cloud_write(output_file *file, const point_map *map, const image *colours,
                 stereo_error *error) {
    const int header = fprintf(file->stream,
                               "ply\n"
                               "format binary_%s_endian 1.0\n"
                               "comment metres; x right, y down, z forward\n"
                               "element vertex %zu\n"
                               "property float x\nproperty float y\nproperty float z\n"
                               "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                               "end_header\n",
                               PLY_BYTE_ORDER, count_points_from(map, 0));
    return (header > 0 && write_vertices(file->stream, map, colours)) ||
           output_failure(file, error);
}
