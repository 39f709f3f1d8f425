#include "support/cases.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/integer.h"
#include "core/params.h"

static int setting(const char *name, int usual) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : usual;
}

rng rng_for(int stream) {
    return (rng){(uint64_t)setting("STEREO_TEST_SEED", 1) << 32 | (uint32_t)stream};
}

int test_rounds(int usual) {
    return usual * setting("STEREO_TEST_EFFORT", 1);
}

int rng_between(rng *random, int low, int high) {
    random->state = random->state * 6364136223846793005u + 1442695040888963407u;
    const uint64_t mixed = (random->state ^ random->state >> 29) * 0xbf58476d1ce4e5b9u;
    return low + (int)((mixed >> 33) % (uint64_t)(high - low + 1));
}

static uint8_t *padded_image(rng *random, int width, int height, size_t *stride) {
    *stride = width + rng_between(random, 0, 1) * rng_between(random, 1, 19);
    const size_t bytes = *stride * (height - 1) + width;
    uint8_t *image = malloc(bytes);
    if (!image)
        abort();
    for (size_t i = 0; i < bytes; i++)
        image[i] = (uint8_t)rng_between(random, 0, 255);
    return image;
}

/* Copies a slanted patch of the right view into the left. */
static void add_surface(rng *random, test_pair pair, const stereo_params *params, int side) {
    const int x0 = rng_between(random, -side, pair.width - 1);
    const int y0 = rng_between(random, -side, pair.height - 1);
    const int near_end = min_int(params->disparities - 1, pair.width - params->min_disparity);
    const int disparity = params->min_disparity + rng_between(random, 0, max_int(near_end, 0));
    const int slant = rng_between(random, -3, 3), noise = rng_between(random, 0, 40);
    for (int y = max_int(y0, 0); y < min_int(y0 + 2 * side, pair.height); y++)
        for (int x = max_int(x0, 0); x < min_int(x0 + 2 * side, pair.width); x++) {
            const int source = clamp_int(x - disparity - slant * (y - y0) / 8, 0, pair.width - 1);
            const int value = pair.right[y * pair.right_stride + source];
            pair.left[y * pair.left_stride + x] =
                (uint8_t)clamp_int(value + rng_between(random, -noise, noise), 0, 255);
        }
}

static void paint_stripes(rng *random, test_pair pair, scenery kind) {
    const int period = rng_between(random, 1, 7), contrast = kind == SCENERY_TIES ? 2 : 255;
    for (int y = 0; y < pair.height; y++)
        for (int x = 0; x < pair.width; x++) {
            const int bright = (x / period % 2) ^ (rng_between(random, 0, 199) == 0);
            const int solid = kind == SCENERY_EXTREME && x < pair.width / 2;
            pair.left[y * pair.left_stride + x] = (uint8_t)((solid || bright) * contrast);
            pair.right[y * pair.right_stride + x] = (uint8_t)((!solid && !bright) * contrast);
        }
}

/* Each half of the right view moves by its own offset, in half rows. */
static void misalign(rng *random, test_pair pair) {
    const int offsets[] = {rng_between(random, -6, 6), rng_between(random, -6, 6)};
    for (int x = 0; x < pair.width; x++) {
        const int offset = offsets[2 * x / pair.width];
        for (int i = 0; i < pair.height; i++) {
            const int y = offset < 0 ? pair.height - 1 - i : i; /* reads only unchanged rows */
            int sum = 0;
            for (int half = 0; half < 2; half++) {
                const int source = clamp_int(y + ((offset + half) >> 1), 0, pair.height - 1);
                sum += pair.right[source * pair.right_stride + x];
            }
            pair.right[y * pair.right_stride + x] = (uint8_t)(sum / 2);
        }
    }
}

test_pair make_pair(rng *random, int width, int height, scenery kind, const stereo_params *params) {
    test_pair pair = {.width = width, .height = height};
    pair.left = padded_image(random, width, height, &pair.left_stride);
    pair.right = padded_image(random, width, height, &pair.right_stride);
    if (kind == SCENERY_TIES || kind == SCENERY_EXTREME)
        paint_stripes(random, pair, kind);
    if (kind == SCENERY_SURFACES || kind == SCENERY_MISALIGNED)
        for (int i = 1; i <= 24; i++)
            add_surface(random, pair, params, max_int(width, height) / i + 1);
    if (kind == SCENERY_MISALIGNED)
        misalign(random, pair);
    return pair;
}

void free_pair(test_pair pair) {
    free(pair.left);
    free(pair.right);
}

uint8_t *make_mask(const stereo_config *config, test_pair pair) {
    const size_t stride = MASK_STRIDE(pair.width);
    uint8_t *mask = config->mask ? malloc(stride * (pair.height - 1) + pair.width) : NULL;
    rng random = rng_for(pair.width);
    for (int y = 0; mask && y < pair.height; y++)
        for (int x = 0; x < pair.width; x++) {
            const bool in_block = 3 * x / pair.width == 1 && 4 * y / pair.height == 2;
            mask[y * stride + x] = (uint8_t)(in_block ? 0 : rng_between(&random, 0, 30));
        }
    return mask;
}

stereo_params preset_params(stereo_method method, stereo_preset preset, int disparities) {
    stereo_params params = {.size = sizeof params};
    if (stereo_params_preset(&params, method, preset, NULL))
        abort();
    params.disparities = disparities;
    return params;
}

stereo_params window_params(int window, int prefilter_cap, int disparities) {
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, disparities);
    params.window = window;
    params.prefilter_cap = prefilter_cap;
    return params;
}

stereo_params random_params(rng *random, int max_disparities) {
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW,
                                         rng_between(random, 1, max_disparities));
    params.window = 2 * rng_between(random, 0, STEREO_MAX_WINDOW / 2) + 1;
    params.prefilter_cap = rng_between(random, 0, 1) * rng_between(random, 1, 127);
    params.subpixel = rng_between(random, 0, 2) > 0;
    params.uniqueness = rng_between(random, 0, 2) > 0;
    params.lr_tolerance = rng_between(random, -1, 1);
    params.speckle_size = rng_between(random, 0, 2) > 0;
    params.align_rows = rng_between(random, 0, 3) == 0;
    params.fill = rng_between(random, 0, 3) == 0;
    params.min_confidence = rng_between(random, 0, 4) ? 0 : rng_between(random, 1, 255);
    params.min_texture = rng_between(random, 0, 1);
    params.adaptive_p1 = rng_between(random, 0, 1);
    params.temporal = rng_between(random, 0, 3) == 0;
    vary_thresholds(random, &params);
    return params;
}

void vary_thresholds(rng *random, stereo_params *params) {
    const int highest = STEREO_DISPARITY_LIMIT + 1 - params->disparities;
    const int lowest = max_int(-params->disparities - 3, -STEREO_DISPARITY_LIMIT);
    params->min_disparity =
        rng_between(random, 0, 1) * rng_between(random, lowest, min_int(20, highest));
    if (params->uniqueness)
        params->uniqueness = rng_between(random, 1, rng_between(random, 0, 3) ? 8 : 100);
    if (params->lr_tolerance >= 0)
        params->lr_tolerance = rng_between(random, 0, 3);
    if (params->speckle_size)
        params->speckle_size = rng_between(random, 1, 1 << rng_between(random, 1, 12));
    if (params->min_texture)
        params->min_texture = rng_between(random, 1, rng_between(random, 0, 1) ? 4 : 255);
    params->range_check = rng_between(random, 0, 3) == 0;
    params->speckle_margin = rng_between(random, 0, STEREO_FIXED_SCALE - 1);
    params->speckle_range = rng_between(random, 0, 1 << rng_between(random, 0, 4));
}

const char *describe_params(const stereo_params *params) {
    static char text[1024];
    int used = 0;
    for (const param_spec *spec = PARAM_TABLE; spec->name; spec++)
        if (spec->type == STEREO_PARAM_LENGTH)
            used += snprintf(text + used, sizeof text - used, ", %s %g", spec->name,
                             params_load_length(params, spec));
        else if (spec->type != STEREO_PARAM_PRESET)
            used += snprintf(text + used, sizeof text - used, "%s%s %d", used ? ", " : "",
                             spec->name, params_load(params, spec));
    return text;
}

void vary_penalties(rng *random, stereo_params *params) {
    params->p2 =
        rng_between(random, 0, 2) ? rng_between(random, 0, STEREO_MAX_PENALTY) : STEREO_MAX_PENALTY;
    params->p1 = rng_between(random, 0, params->p2);
}
