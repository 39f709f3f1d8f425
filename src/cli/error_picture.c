#include "cli/error_picture.h"

#include <math.h>

#include "cli/score.h"

/* The first keys go by how many of the thresholds a pixel's error exceeds. */
enum {
    HOLE = BAD_4 + 2,
    NOT_SCORED,
    KEY_COUNT
};

static const struct {
    colour paint;
    const char *label;
} KEYS[KEY_COUNT] = {
    {{{45, 85, 170}}, "0-0.5"},
    {{{130, 190, 230}}, "0.5-1"},
    {{{250, 225, 110}}, "1-2"},
    {{{245, 140, 50}}, "2-4"},
    {{{200, 25, 35}}, "> 4 px"},
    [HOLE] = {{{0, 0, 0}}, "hole"},
    [NOT_SCORED] = {{{150, 150, 150}}, "unscored"},
};

static int key_for(float estimate, float truth) {
    if (isinf(truth))
        return NOT_SCORED;
    if (isinf(estimate))
        return HOLE;
    int exceeded = 0;
    for (criterion rule = BAD_HALF; rule <= BAD_4; rule++)
        exceeded += is_wrong(rule, estimate, truth);
    return exceeded;
}

bool error_picture_write(output_file *file, const float_map *estimate, const float_map *truth,
                         stereo_error *error) {
    canvas picture;
    if (!canvas_begin(&picture, truth->width, truth->height, KEY_COUNT * KEY_WIDTH))
        return output_failure(file, error);
    for (int y = 0; y < truth->height; y += picture.step) {
        const float *found = float_map_row(estimate, y), *expected = float_map_row(truth, y);
        colour *pixel = picture.pixels + (size_t)(y / picture.step) * (size_t)picture.width;
        for (int x = 0; x < truth->width; x += picture.step)
            *pixel++ = KEYS[key_for(found[x], expected[x])].paint;
    }
    for (int key = 0; key < KEY_COUNT; key++)
        canvas_key(&picture, key, KEYS[key].paint, KEYS[key].label);
    return canvas_finish(&picture, file, error);
}
