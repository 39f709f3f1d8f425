#include "io/draw/canvas.h"

#include <stb_easy_font.h>
#include <stb_image_write.h>
#include <stdlib.h>

#include "core/integer.h"
#include "io/image/raster.h"
#include "io/path.h"

enum {
    MAX_SIDE = 8192,
    PIXELS_PER_UNIT = 640,
    LABEL_TOP = MARGIN + BAR_HEIGHT + 4,
    LEGEND_HEIGHT = LABEL_TOP + 11,
    JPEG_QUALITY = 92
};

bool canvas_begin(canvas *picture, int map_width, int map_height, int legend_width) {
    picture->step = divide_up(max_int(map_width, map_height), MAX_SIDE);
    picture->width = max_int(divide_up(map_width, picture->step), legend_width);
    picture->unit = min_int(picture->width / PIXELS_PER_UNIT + 1, picture->width / legend_width);
    int legend_top = divide_up(map_height, picture->step);
    picture->bar_top = legend_top + MARGIN * picture->unit;
    picture->label_top = legend_top + LABEL_TOP * picture->unit;
    picture->height = legend_top + LEGEND_HEIGHT * picture->unit;
    picture->pixels = malloc((size_t)picture->width * (size_t)picture->height * sizeof(colour));
    if (picture->pixels)
        canvas_fill(picture, 0, 0, picture->width, picture->height, PAPER);
    return picture->pixels != NULL;
}

void canvas_fill(canvas *picture, int left, int top, int width, int height, colour paint) {
    for (int y = clamp_int(top, 0, picture->height);
         y < clamp_int(top + height, 0, picture->height); y++)
        for (int x = clamp_int(left, 0, picture->width);
             x < clamp_int(left + width, 0, picture->width); x++)
            picture->pixels[(size_t)y * (size_t)picture->width + (size_t)x] = paint;
}

void canvas_text(canvas *picture, int centre, int top, const char *text) {
    struct {
        float x, y, z;
        uint8_t tint[4];
    } quads[128][4];
    int unit = picture->unit, left = centre - stb_easy_font_width((char *)text) * unit / 2;
    int count = stb_easy_font_print(0, 0, (char *)text, NULL, quads, sizeof quads);
    for (int i = 0; i < count; i++) {
        int x = (int)quads[i][0].x, y = (int)quads[i][0].y;
        canvas_fill(picture, left + x * unit, top + y * unit, ((int)quads[i][2].x - x) * unit,
                    ((int)quads[i][2].y - y) * unit, INK);
    }
}

void canvas_key(canvas *picture, int place, colour paint, const char *label) {
    int unit = picture->unit, left = place * KEY_WIDTH * unit;
    canvas_fill(picture, left + 2 * MARGIN * unit, picture->bar_top,
                (KEY_WIDTH - 4 * MARGIN) * unit, BAR_HEIGHT * unit, paint);
    canvas_text(picture, left + KEY_WIDTH * unit / 2, picture->label_top, label);
}

/* A failure shows in ferror, which output_close checks. */
static void write_bytes(void *stream, void *bytes, int count) {
    fwrite(bytes, 1, (size_t)count, stream);
}

bool canvas_finish(canvas *picture, const output_file *file) {
    const stereo_image whole = {.width = picture->width,
                                .height = picture->height,
                                .layout = STEREO_LAYOUT_RGB,
                                .pixels = picture->pixels};
    const bool done = path_has_ending(file->path, ".png")
                          ? write_png_picture(file->stream, &whole)
                          : stbi_write_jpg_to_func(write_bytes, file->stream, whole.width,
                                                   whole.height, 3, whole.pixels, JPEG_QUALITY);
    free(picture->pixels);
    return done;
}
