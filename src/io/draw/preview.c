#include "io/draw/preview.h"

#include "core/integer.h"

enum {
    MIN_WIDTH = 200, /* room for the legend */
    LABEL_SPACING = 36,
    OUTLIER_SHARE = 200 /* one valid pixel in so many may lie beyond each end of the colours */
};

/* The disparities, in whole pixels, that get the first and the last colour. */
typedef struct colour_span {
    int far, near;
} colour_span;

/* From blue to red as `position` goes from 0 to `length`. No stop is near INVALID. */
static colour ramp(int position, int length) {
    static const colour stops[] = {{{70, 60, 200}},  {{40, 150, 250}}, {{30, 220, 200}},
                                   {{130, 240, 80}}, {{250, 220, 50}}, {{250, 130, 30}},
                                   {{215, 30, 30}}};
    const int segments = sizeof stops / sizeof *stops - 1;
    int scaled = clamp_int(position, 0, length) * segments;
    int segment = clamp_int(scaled / length, 0, segments - 1), part = scaled - segment * length;
    colour mixed;
    for (int i = 0; i < 3; i++) {
        int from = stops[segment].channel[i], to = stops[segment + 1].channel[i];
        mixed.channel[i] = (uint8_t)(from + (to - from) * part / length);
    }
    return mixed;
}

static colour_span span_of_values(disparity_map map) {
    size_t counts[STEREO_MAX_DISPARITIES] = {0}, valid = 0;
    int last = map.highest - map.lowest;
    for (int y = 0; y < map.height; y++) {
        for (int x = 0; x < map.width; x++) {
            const int16_t fixed = fixed_disparity(map, x, y);
            if (fixed == STEREO_FIXED_INVALID)
                continue;
            counts[clamp_int((fixed - map.lowest * STEREO_FIXED_SCALE) / STEREO_FIXED_SCALE, 0,
                             last)]++;
            valid++;
        }
    }
    int far = 0, near = last;
    for (size_t skipped = counts[far]; valid && skipped <= valid / OUTLIER_SHARE;)
        skipped += counts[++far];
    for (size_t skipped = counts[near]; valid && skipped <= valid / OUTLIER_SHARE;)
        skipped += counts[--near];
    return (colour_span){map.lowest + far, map.lowest + near + 1};
}

/* The smallest of 1, 2, 5, 10, 20 and so on that cuts the span into at most so many parts. */
static int label_step(int span, int parts) {
    static const int factors[] = {1, 2, 5};
    for (int decade = 1;; decade *= 10)
        for (int i = 0; i < 3; i++)
            if (decade * factors[i] * parts >= span)
                return decade * factors[i];
}

static void draw_legend(canvas *picture, colour_span span) {
    int unit = picture->unit, bar_top = picture->bar_top, label_top = picture->label_top;
    canvas_key(picture, 0, INVALID, "invalid");

    int left = (KEY_WIDTH + 3 * MARGIN) * unit, length = picture->width - left - 10 * MARGIN * unit;
    for (int x = 0; x <= length; x++)
        canvas_fill(picture, left + x, bar_top, 1, BAR_HEIGHT * unit, ramp(x, length));
    canvas_text(picture, picture->width - 4 * MARGIN * unit, bar_top, "px");

    int step = label_step(span.near - span.far, length / (LABEL_SPACING * unit));
    for (int disparity = span.far; disparity <= span.near; disparity++) {
        if (disparity % step)
            continue;
        int x = left + (disparity - span.far) * length / (span.near - span.far);
        char label[16];
        snprintf(label, sizeof label, "%d", disparity);
        canvas_fill(picture, x, bar_top + BAR_HEIGHT * unit, unit, 2 * unit, INK);
        canvas_text(picture, x + unit, label_top, label);
    }
}

static void draw_map(canvas *picture, disparity_map map, colour_span span) {
    int step = picture->step;
    int far = span.far * STEREO_FIXED_SCALE, length = span.near * STEREO_FIXED_SCALE - far;
    colour palette[STEREO_MAX_DISPARITIES * STEREO_FIXED_SCALE + 1];
    for (int position = 0; position <= length; position++)
        palette[position] = ramp(position, length);
    for (int y = 0; y < map.height; y += step) {
        colour *pixel = picture->pixels + (size_t)(y / step) * (size_t)picture->width;
        for (int x = 0; x < map.width; x += step) {
            const int16_t fixed = fixed_disparity(map, x, y);
            *pixel++ = fixed == STEREO_FIXED_INVALID ? INVALID
                                                     : palette[clamp_int(fixed - far, 0, length)];
        }
    }
}

bool preview_begin(canvas *picture, disparity_map map) {
    return canvas_begin(picture, map.width, map.height, MIN_WIDTH);
}

bool preview_write(const output_file *file, const stereo_result *result) {
    const disparity_map map = disparity_map_of(result);
    canvas picture;
    if (!preview_begin(&picture, map))
        return false;
    colour_span span = span_of_values(map);
    draw_map(&picture, map, span);
    draw_legend(&picture, span);
    return canvas_finish(&picture, file);
}

static colour_span span_of_range(disparity_map map) {
    return (colour_span){map.lowest, map.highest + 1};
}

void preview_draw_video_legend(canvas *picture, disparity_map map) {
    canvas_fill(picture, 0, picture->bar_top, picture->width, picture->height, PAPER);
    draw_legend(picture, span_of_range(map));
}

void preview_draw_video_frame(canvas *picture, disparity_map map) {
    draw_map(picture, map, span_of_range(map));
}
