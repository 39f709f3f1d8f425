#include "io/preview.h"

#include <stb_easy_font.h>
#include <stb_image_write.h>
#include <stdlib.h>

/* The legend is laid out in units, which are one or more pixels wide. */
enum {
    MAX_SIDE = 8192, /* a larger map is thinned out */
    MIN_WIDTH = 200, /* room for the legend */
    PIXELS_PER_UNIT = 640,
    MARGIN = 4,
    BAR_HEIGHT = 8,
    LABEL_TOP = MARGIN + BAR_HEIGHT + 4,
    LABEL_SPACING = 36,
    LEGEND_HEIGHT = LABEL_TOP + 11,
    KEY_WIDTH = 48,
    OUTLIER_SHARE = 200, /* one valid pixel in so many may lie beyond each end of the colours */
    JPEG_QUALITY = 92
};

typedef struct colour {
    uint8_t channel[3];
} colour;

static const colour INVALID = {{0, 0, 0}}, INK = {{20, 20, 20}}, PAPER = {{245, 245, 245}};

typedef struct canvas {
    int width, height, unit;
    colour *pixels;
} canvas;

/* The disparities, in whole pixels, that get the first and the last colour. */
typedef struct colour_span {
    int far, near;
} colour_span;

static int clamp(int value, int lowest, int highest) {
    return value < lowest ? lowest : value > highest ? highest : value;
}

/* From blue to red as `position` goes from 0 to `length`. No stop is near INVALID. */
static colour ramp(int position, int length) {
    static const colour stops[] = {{{70, 60, 200}},  {{40, 150, 250}}, {{30, 220, 200}},
                                   {{130, 240, 80}}, {{250, 220, 50}}, {{250, 130, 30}},
                                   {{215, 30, 30}}};
    const int segments = sizeof stops / sizeof *stops - 1;
    int scaled = clamp(position, 0, length) * segments;
    int segment = clamp(scaled / length, 0, segments - 1), part = scaled - segment * length;
    colour mixed;
    for (int i = 0; i < 3; i++) {
        int from = stops[segment].channel[i], to = stops[segment + 1].channel[i];
        mixed.channel[i] = (uint8_t)(from + (to - from) * part / length);
    }
    return mixed;
}

static colour_span span_of_values(const disparity_map *map) {
    size_t counts[STEREO_MAX_DISPARITIES] = {0}, valid = 0;
    int last = map->highest - map->lowest;
    for (size_t i = 0, count = disparity_pixels(map); i < count; i++) {
        if (map->values[i] == STEREO_FIXED_INVALID)
            continue;
        counts[clamp((map->values[i] - map->lowest * STEREO_FIXED_SCALE) / STEREO_FIXED_SCALE, 0,
                     last)]++;
        valid++;
    }
    int far = 0, near = last;
    for (size_t skipped = counts[far]; valid && skipped <= valid / OUTLIER_SHARE;)
        skipped += counts[++far];
    for (size_t skipped = counts[near]; valid && skipped <= valid / OUTLIER_SHARE;)
        skipped += counts[--near];
    return (colour_span){map->lowest + far, map->lowest + near + 1};
}

static void fill(canvas *picture, int left, int top, int width, int height, colour paint) {
    for (int y = clamp(top, 0, picture->height); y < clamp(top + height, 0, picture->height); y++)
        for (int x = clamp(left, 0, picture->width); x < clamp(left + width, 0, picture->width);
             x++)
            picture->pixels[(size_t)y * (size_t)picture->width + (size_t)x] = paint;
}

static void draw_text(canvas *picture, int centre, int top, char *text) {
    struct {
        float x, y, z;
        uint8_t tint[4];
    } quads[128][4];
    int unit = picture->unit, left = centre - stb_easy_font_width(text) * unit / 2;
    int count = stb_easy_font_print(0, 0, text, NULL, quads, sizeof quads);
    for (int i = 0; i < count; i++) {
        int x = (int)quads[i][0].x, y = (int)quads[i][0].y;
        fill(picture, left + x * unit, top + y * unit, ((int)quads[i][2].x - x) * unit,
             ((int)quads[i][2].y - y) * unit, INK);
    }
}

/* The smallest of 1, 2, 5, 10, 20 and so on that cuts the span into at most so many parts. */
static int label_step(int span, int parts) {
    static const int factors[] = {1, 2, 5};
    for (int decade = 1;; decade *= 10)
        for (int i = 0; i < 3; i++)
            if (decade * factors[i] * parts >= span)
                return decade * factors[i];
}

static void draw_legend(canvas *picture, int top, colour_span span) {
    int unit = picture->unit, bar_top = top + MARGIN * unit, label_top = top + LABEL_TOP * unit;
    fill(picture, 2 * MARGIN * unit, bar_top, (KEY_WIDTH - 4 * MARGIN) * unit, BAR_HEIGHT * unit,
         INVALID);
    draw_text(picture, KEY_WIDTH * unit / 2, label_top, "invalid");

    int left = (KEY_WIDTH + 3 * MARGIN) * unit, length = picture->width - left - 10 * MARGIN * unit;
    for (int x = 0; x <= length; x++)
        fill(picture, left + x, bar_top, 1, BAR_HEIGHT * unit, ramp(x, length));
    draw_text(picture, picture->width - 4 * MARGIN * unit, bar_top, "px");

    int step = label_step(span.near - span.far, length / (LABEL_SPACING * unit));
    for (int disparity = span.far; disparity <= span.near; disparity++) {
        if (disparity % step)
            continue;
        int x = left + (disparity - span.far) * length / (span.near - span.far);
        char label[16];
        snprintf(label, sizeof label, "%d", disparity);
        fill(picture, x, bar_top + BAR_HEIGHT * unit, unit, 2 * unit, INK);
        draw_text(picture, x + unit, label_top, label);
    }
}

static void draw_map(canvas *picture, const disparity_map *map, int step, colour_span span) {
    int far = span.far * STEREO_FIXED_SCALE, length = span.near * STEREO_FIXED_SCALE - far;
    for (int y = 0; y < map->height; y += step) {
        const int16_t *values = map->values + (size_t)y * (size_t)map->width;
        colour *pixel = picture->pixels + (size_t)(y / step) * (size_t)picture->width;
        for (int x = 0; x < map->width; x += step)
            *pixel++ = values[x] == STEREO_FIXED_INVALID ? INVALID : ramp(values[x] - far, length);
    }
}

static bool render(const disparity_map *map, canvas *picture) {
    int step = ((map->width > map->height ? map->width : map->height) - 1) / MAX_SIDE + 1;
    int map_height = (map->height - 1) / step + 1;
    picture->width = clamp((map->width - 1) / step + 1, MIN_WIDTH, MAX_SIDE);
    picture->unit = picture->width / PIXELS_PER_UNIT + 1;
    picture->height = map_height + LEGEND_HEIGHT * picture->unit;
    picture->pixels = malloc((size_t)picture->width * (size_t)picture->height * sizeof(colour));
    if (!picture->pixels)
        return false;
    colour_span span = span_of_values(map);
    fill(picture, 0, 0, picture->width, picture->height, PAPER);
    draw_map(picture, map, step, span);
    draw_legend(picture, map_height, span);
    return true;
}

/* A failure shows in ferror. */
static void write_bytes(void *stream, void *bytes, int count) {
    fwrite(bytes, 1, (size_t)count, stream);
}

static bool encode(const output_file *file, const canvas *picture) {
    if (path_has_ending(file->path, ".png"))
        return stbi_write_png_to_func(write_bytes, file->stream, picture->width, picture->height, 3,
                                      picture->pixels, 0);
    return stbi_write_jpg_to_func(write_bytes, file->stream, picture->width, picture->height, 3,
                                  picture->pixels, JPEG_QUALITY);
}

bool preview_format_known(const char *path) {
    return path_has_ending(path, ".png") || path_has_ending(path, ".jpg") ||
           path_has_ending(path, ".jpeg");
}

bool preview_write(output_file *file, const disparity_map *map, stereo_error *error) {
    canvas picture;
    bool done = (render(map, &picture) && encode(file, &picture) && !ferror(file->stream)) ||
                output_failure(file, error);
    free(picture.pixels);
    return done;
}
