#include "core/params.h"

#include "core/dense.h"
#include "core/error.h"
#include "core/integer.h"

static void add_standard(stereo_params *params) {
    const bool sgm = params->method == STEREO_METHOD_SGM;
    params->prefilter_cap = sgm ? 0 : 31;
    params->subpixel = 1;
    params->uniqueness = sgm ? 5 : 4;
    params->lr_tolerance = 1;
    params->speckle_size = sgm ? 70 : 100;
}

/* The median removes noise, so matching may be bolder. */
static void add_dense(stereo_params *params) {
    params->p1 = 17;
    params->p2 = 75;
    params->align_rows = 1;
    params->fill = 1;
    params->uniqueness = 2;
    params->speckle_size = 70;
    params->speckle_range = params->method == STEREO_METHOD_SGM ? 2 : 1;
}

stereo_status params_preset(stereo_params *params, stereo_method method, stereo_preset preset,
                            stereo_error *error) {
    if ((unsigned)preset > STEREO_PRESET_DENSE)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "there is no preset %d", (int)preset);
    *params = (stereo_params){.size = sizeof *params,
                              .method = method,
                              .disparities = 64,
                              .window = 9,
                              .lr_tolerance = -1,
                              .speckle_range = 1,
                              .p1 = 22,
                              .p2 = 95};
    if (preset != STEREO_PRESET_RAW)
        add_standard(params);
    if (preset == STEREO_PRESET_DENSE)
        add_dense(params);
    return params_check(params, error);
}

stereo_status params_check(const stereo_params *params, stereo_error *error) {
    const struct {
        const char *name;
        int value, low, high;
    } fields[] = {
        {"the method", (int)params->method, STEREO_METHOD_SAD, STEREO_METHOD_SGM},
        {"the number of disparities", params->disparities, 1, STEREO_MAX_DISPARITIES},
        {"the minimum disparity", params->min_disparity, -STEREO_DISPARITY_LIMIT,
         STEREO_DISPARITY_LIMIT},
        {"the window", params->window, 1, STEREO_MAX_WINDOW},
        {"the prefilter cap", params->prefilter_cap, 0, 127},
        {"the sub-pixel switch", params->subpixel, 0, 1},
        {"the uniqueness margin", params->uniqueness, 0, 100},
        {"the left-right tolerance", params->lr_tolerance, -1, 255},
        {"the speckle size", params->speckle_size, 0, 1000000},
        {"the speckle range", params->speckle_range, 0, 255},
        {"the penalty p2", params->p2, 0, STEREO_MAX_PENALTY},
        {"the penalty p1", params->p1, 0, params->p2},
        {"the row alignment switch", params->align_rows, 0, 1},
        {"the fill switch", params->fill, 0, 1},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (check_range(fields[i].name, fields[i].value, fields[i].low, fields[i].high, error))
            return STEREO_ERROR_ARGUMENT;
    if (params->window % 2 == 0)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the window is %d; it must be odd, such as %d",
                    params->window, params->window + 1);
    const int last = params->min_disparity + params->disparities - 1;
    if (last > STEREO_DISPARITY_LIMIT)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "the range ends at disparity %d, past the limit of %d; search fewer "
                    "disparities or shrink the images",
                    last, STEREO_DISPARITY_LIMIT);
    return STEREO_OK;
}

uint32_t params_max_sad(const stereo_params *params) {
    const int max_difference = params->prefilter_cap ? 2 * params->prefilter_cap : UINT8_MAX;
    return (uint32_t)(params->window * params->window * max_difference);
}

/* A region that goes on for speckle_size more rows is too large to be a speckle, whatever lies
 * beyond them. */
int params_reach(const stereo_params *params, bool confidence) {
    if (params->method != STEREO_METHOD_SAD || params->align_rows)
        return STEREO_MAX_SIDE;
    const int after = max_int(params->fill ? MEDIAN_REACH : 0, confidence ? CONFIDENCE_REACH : 0);
    return (params->prefilter_cap > 0) + params->window / 2 + params->speckle_size + after;
}
