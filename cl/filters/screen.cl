/* The screen, which rides on the first kernel that loads the map, like the left-right check.
 *
 * A row of the left image is cut into groups of TEXTURE_GROUP pixels that are blank or not
 * together. The frame's mask has a byte for each pixel, in the layout of the caller's map. */

#define TEXTURE_GROUP 8

typedef struct screen {
    global const uchar *image;
    uint stride;
    int min_texture, highest;
    global const uchar *mask;
    uint mask_x_step, mask_y_step; /* 0 without a mask */
} screen;

#define SCREEN_ARGUMENTS                                                                           \
    global const uchar *image, uint image_stride, int min_texture, int highest,                    \
        global const uchar *mask, uint mask_x_step, uint mask_y_step
#define SCREEN                                                                                     \
    { image, image_stride, min_texture, highest, mask, mask_x_step, mask_y_step }

/* Of the group that starts at x. */
INLINE bool is_blank(screen by, int x, int y, int width) {
    if (!by.min_texture)
        return false;
    global const uchar *row = by.image + (size_t)y * by.stride;
    const int first = max(x - TEXTURE_GROUP, 0), last = min(x + 2 * TEXTURE_GROUP, width) - 1;
    /* Four pixels settle nearly every group. */
    const int a = row[first], b = row[x], c = row[min(x + TEXTURE_GROUP - 1, last)], d = row[last];
    int darkest = min(min(a, b), min(c, d)), brightest = max(max(a, b), max(c, d));
    if (brightest - darkest >= by.min_texture)
        return false;
    ROLLED_FOR (int group = first; group <= last; group += TEXTURE_GROUP) {
        UNROLLED_FOR (int i = 0; i < TEXTURE_GROUP; i++) {
            const int intensity = row[min(group + i, last)];
            darkest = min(darkest, intensity);
            brightest = max(brightest, intensity);
        }
    }
    return brightest - darkest < by.min_texture;
}

INLINE bool is_masked(screen by, int x, int y) {
    return by.mask_x_step && !by.mask[(size_t)y * by.mask_y_step + (size_t)x * by.mask_x_step];
}

/* The mask alone, after filling, in place. A work-item takes one pixel, and rows are packed. */
kernel void exclude(global short *map, global uchar *confidence, int has_confidence, int width,
                    SCREEN_ARGUMENTS) {
    const screen by = SCREEN;
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || !is_masked(by, x, y))
        return;
    map[y * width + x] = INVALID;
    if (has_confidence)
        confidence[y * width + x] = 0;
}
