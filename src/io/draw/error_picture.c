#include "io/draw/error_picture.h"

#include <math.h>

#include "io/draw/canvas.h"
#include "io/maps/metrics.h"

/* The first keys go by how many of the thresholds a pixel's error exceeds. */
enum {
    HOLE = STEREO_BAD_4 + 2,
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
    for (stereo_criterion rule = STEREO_BAD_HALF; rule <= STEREO_BAD_4; rule++)
        exceeded += is_wrong(rule, estimate, truth);
    return exceeded;
}

static bool write_picture(const output_file *file, const stereo_image *estimate,
                          const stereo_image *truth) {
    canvas picture;
    if (!canvas_begin(&picture, truth->width, truth->height, KEY_COUNT * KEY_WIDTH))
        return false;
    for (int y = 0; y < truth->height; y += picture.step) {
        const float *found = image_row(estimate, y), *expected = image_row(truth, y);
        colour *pixel = picture.pixels + (size_t)(y / picture.step) * (size_t)picture.width;
        for (int x = 0; x < truth->width; x += picture.step)
            *pixel++ = KEYS[key_for(found[x], expected[x])].paint;
    }
    for (int key = 0; key < KEY_COUNT; key++)
        canvas_key(&picture, key, KEYS[key].paint, KEYS[key].label);
    return canvas_finish(&picture, file);
}

stereo_status error_picture_save(const char *path, const stereo_image *estimate,
                                 const stereo_image *truth, stereo_error *error) {
    output_file file;
    stereo_status status = output_open(&file, path, error);
    if (!status)
        status = output_close(&file, write_picture(&file, estimate, truth), error);
    if (!status)
        status = output_publish(&file, 1, error);
    output_release(&file);
    return status;
}
