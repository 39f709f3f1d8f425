#include "core/params.h"

#include "core/error.h"
#include "core/rectangle.h"

enum {
    PRESET_DISPARITIES = 64
};

void params_apply_preset(stereo_params *params, stereo_preset preset) {
    for (const param_spec *spec = PARAM_TABLE; spec->name; spec++)
        if (!spec->outside_presets)
            params_store(params, spec, spec->values[preset][params->method]);
}

stereo_status params_preset(stereo_params *params, stereo_method method, stereo_preset preset,
                            stereo_error *error) {
    if (check_range("the method", (int)method, 0, METHOD_COUNT - 1, error) ||
        check_range("the preset", (int)preset, 0, PRESET_COUNT - 1, error))
        return STEREO_ERROR_ARGUMENT;
    *params = (stereo_params){
        .size = sizeof *params, .method = method, .disparities = PRESET_DISPARITIES};
    params_apply_preset(params, preset);
    return STEREO_OK;
}

static stereo_status check_limits(const param_spec *spec, int value, stereo_error *error) {
    if (value == STEREO_AUTO && spec->outside_presets)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "%s is automatic; a matcher needs a number, or use a processor", spec->name);
    int lowest = spec->lowest, highest = spec->highest;
    /* Keywords stand for the numbers next to the limits. */
    for (const stereo_keyword *keyword = spec->keywords; keyword && keyword->word; keyword++)
        if (keyword->value != STEREO_AUTO) {
            lowest = min_int(lowest, keyword->value);
            highest = max_int(highest, keyword->value);
        }
    return check_range(spec->name, value, lowest, highest, error);
}

static stereo_status check_alone(const stereo_params *params, const param_spec *spec,
                                 stereo_error *error) {
    if (spec->type == STEREO_PARAM_PRESET)
        return STEREO_OK;
    if (spec->type != STEREO_PARAM_LENGTH)
        return check_limits(spec, params_load(params, spec), error);
    const float length = params_load_length(params, spec);
    return length >= 0 && length <= (float)spec->highest
               ? STEREO_OK
               : FAIL(error, STEREO_ERROR_ARGUMENT, "%s must be a length from 0, for off, to %d",
                      spec->name, spec->highest);
}

stereo_status params_check(const stereo_params *params, stereo_error *error) {
    for (const param_spec *spec = PARAM_TABLE; spec->name; spec++)
        if (check_alone(params, spec, error))
            return STEREO_ERROR_ARGUMENT;
    if (params->max_depth > 0 && params->min_depth > params->max_depth)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "min-depth is more than max-depth; exchange them, or check their units");
    if (params->window % 2 == 0)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "window is %d; it must be odd, such as %d",
                    params->window, params->window + 1);
    if (params->p1 > params->p2)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "p1 is %d, more than p2, which is %d; lower p1 or raise p2", params->p1,
                    params->p2);
    const extent largest = {STEREO_MAX_SIDE, STEREO_MAX_SIDE};
    if (!rectangle_fits(rectangle_or_whole(params->crop, largest), largest))
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "crop is " RECTANGLE_FORMAT "; it must hold a pixel, and lie within %d a side",
                    RECTANGLE_VALUES(params->crop), STEREO_MAX_SIDE);
    const int last = params->min_disparity + params->disparities - 1;
    if (last > STEREO_DISPARITY_LIMIT)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "disparities would end the range at %d, past the limit of %d; search fewer "
                    "or shrink the images",
                    last, STEREO_DISPARITY_LIMIT);
    return STEREO_OK;
}

stereo_status params_check_open_range(const stereo_params *params, stereo_error *error) {
    stereo_params closed = *params;
    if (closed.min_disparity == STEREO_AUTO)
        closed.min_disparity = 0;
    if (closed.disparities == STEREO_AUTO)
        closed.disparities = 1;
    return params_check(&closed, error);
}

int params_speckle_step(const stereo_params *params) {
    const int margin = params->subpixel ? params->speckle_margin : 0;
    return max_int(params->speckle_range * STEREO_FIXED_SCALE - margin, 0);
}

uint32_t params_max_sad(const stereo_params *params) {
    const int max_difference = params->prefilter_cap ? 2 * params->prefilter_cap : UINT8_MAX;
    return (uint32_t)(params->window * params->window * max_difference);
}
