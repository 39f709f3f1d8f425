#include "report/match_report.h"

#include <math.h>
#include <string.h>

#include "report/text.h"

#define WIDEST_USUAL_BASELINE 2.0 /* metres */
#define UNIT_REMEDY "give the files' unit, as in --calib-unit mm or --calib-unit 25mm"

match_record record_match(const options *given, const stereo_pair *pair,
                          const loaded_calibration *calibration, const stereo_result *result) {
    match_record record = {
        .width = result->width,
        .height = result->height,
        .input_bits = result->input_bits,
        .input_low = result->input_low,
        .input_high = result->input_high,
        .bits_guessed = given->input_bits == UNSET && (pair->left->sample != STEREO_SAMPLE_UINT8 ||
                                                       pair->right->sample != STEREO_SAMPLE_UINT8),
        .range_estimated = is_automatic(given, "disparities"),
        .scale_chosen = is_automatic(given, "match-scale"),
        .preset = preset_name(&given->settings),
        .params = *result->params,
        .matcher = *result->matcher,
        .calibration = calibration,
        .rig = {.size = sizeof record.rig},
    };
    if (calibration)
        stereo_rig_describe(result->rig, &record.rig);
    return record;
}

const char *backend_name(const stereo_matcher_info *matcher) {
    return keyword_for(BACKEND_NAMES, (int)matcher->backend);
}

void print_input(const match_record *record) {
    printf("size      %dx%d, %d-bit", record->width, record->height, record->input_bits);
    if (record->input_low != 0 || record->input_high != (1 << record->input_bits) - 1)
        printf(", values %d to %d stretched", record->input_low, record->input_high);
    puts(record->bits_guessed ? " (guessed; --input-bits overrides it)" : "");
}

void print_range(const match_record *record) {
    const stereo_params *params = &record->params;
    print_field("range", "%d to %d%s", params->min_disparity,
                params->min_disparity + params->disparities - 1,
                record->range_estimated ? " (estimated)" : "");
}

void print_scale(const match_record *record) {
    if (record->params.match_scale > 1)
        print_field("scale", "matched at 1/%d of the size%s", record->params.match_scale,
                    record->scale_chosen ? " (little fine detail; --match-scale overrides it)"
                                         : "");
}

static void print_rig(const loaded_calibration *calibration, const stereo_rig_info *rig) {
    const stereo_calibration_info *files = &calibration->info;
    printf("rig       %s", files->format ? files->format : "from the options");
    if (files->first_camera >= 0)
        printf(", cameras %d and %d", files->first_camera, files->first_camera + 1);
    printf(", %s images, focal length %.1f px\n", rig->warps ? "raw" : "rectified", rig->focal_x);
    if (rig->camera || rig->vertical)
        print_field("view", "the %s image, whose camera is %s", rig->camera ? "second" : "first",
                    rig->vertical ? "the upper one; disparity is vertical" : "on the left");
    print_field("baseline", "%.5g m%s", rig->baseline,
                calibration->unit_assumed ? " (metres assumed; if not, " UNIT_REMEDY ")" : "");
}

void print_setup(const match_record *record) {
    const stereo_matcher_info *matcher = &record->matcher;
    print_field("method", "%s, %s", method_name(&record->params), record->preset);
    print_field("back end", "%s on %s%s%s", backend_name(matcher), matcher->device,
                *matcher->variant ? ", variant " : "", matcher->variant);
    if (record->calibration)
        print_rig(record->calibration, &record->rig);
}

value_text rectangle_text(stereo_rectangle part) {
    value_text made;
    snprintf(made.text, sizeof made.text, "%dx%d+%d+%d", part.width, part.height, part.x, part.y);
    return made;
}

static void json_parameter(json_object *object, const stereo_param_info *info,
                           const match_record *record) {
    char key[64];
    snprintf(key, sizeof key, "%s", info->name);
    for (char *dash = key; (dash = strchr(dash, '-'));)
        *dash = '_';
    double value = 0;
    stereo_params_get(&record->params, info->name, &value, NULL);
    switch (info->type) {
    case STEREO_PARAM_PRESET:
        json_string(object, key, record->preset);
        break;
    case STEREO_PARAM_CHOICE:
        json_string(object, key, keyword_for(info->keywords, (int)value));
        break;
    case STEREO_PARAM_SWITCH:
        json_boolean(object, key, value != 0);
        break;
    case STEREO_PARAM_RECTANGLE:
        json_string(object, key, value != 0 ? rectangle_text(record->params.crop).text : NULL);
        break;
    case STEREO_PARAM_LENGTH:
        json_number(object, key, value);
        break;
    case STEREO_PARAM_INTEGER:
        json_integer(object, key, (int64_t)value);
        break;
    }
}

static void json_rig(json_object *object, const loaded_calibration *calibration,
                     const stereo_rig_info *rig) {
    json_string(object, "calibration", calibration->info.format);
    json_boolean(object, "warped", rig->warps);
    json_boolean(object, "vertical", rig->vertical);
    json_integer(object, "map_image", rig->camera);
    json_number(object, "baseline", rig->baseline);
    json_boolean(object, "unit_assumed", calibration->unit_assumed);
    json_number(object, "focal_x", rig->focal_x);
    json_number(object, "focal_y", rig->focal_y);
    json_number(object, "centre_x", rig->centre_x);
    json_number(object, "centre_y", rig->centre_y);
    json_number(object, "disparity_offset", rig->disparity_offset);
    json_numbers(object, "rotation", rig->rotation, 9);
    json_numbers(object, "projection", rig->projection, 12);
}

void json_setup(json_object *object, const match_record *record) {
    const stereo_matcher_info *matcher = &record->matcher;
    json_string(object, "backend", backend_name(matcher));
    json_string(object, "device", matcher->device);
    json_string(object, "variant", matcher->variant);
    json_integer(object, "width", record->width);
    json_integer(object, "height", record->height);
    stereo_param_info info;
    for (int index = 0; describe_parameter(index, &info); index++)
        /* Scripts have always found `window`, whatever the method. */
        if (parameter_applies(&info, &record->params) || strcmp(info.name, "window") == 0)
            json_parameter(object, &info, record);
    json_integer(object, "host_bytes", (int64_t)matcher->host_bytes);
    json_integer(object, "device_bytes", (int64_t)matcher->device_bytes);
    json_integer(object, "bands", matcher->bands);
    json_integer(object, "max_work_group", matcher->max_work_group);
    if (record->calibration)
        json_rig(object, record->calibration, &record->rig);
}

void json_input(json_object *object, const match_record *record) {
    json_boolean(object, "range_estimated", record->range_estimated);
    json_integer(object, "input_bits", record->input_bits);
    json_boolean(object, "input_bits_guessed", record->bits_guessed);
    json_integer(object, "input_low", record->input_low);
    json_integer(object, "input_high", record->input_high);
}

void json_encoding(json_object *object, const stereo_encoding *encoding) {
    json_integer(object, "scale", encoding->scale);
    json_integer(object, "offset", encoding->offset);
    json_string(object, "formula", encoding->formula);
}

stereo_encoding encoding_of(stereo_file_kind kind, const char *path, const stereo_params *params) {
    stereo_encoding encoding = {.size = sizeof encoding};
    stereo_file_encoding(kind, path, params, &encoding);
    return encoding;
}

void warn_of_baseline(const options *given, const match_record *record) {
    if (record->calibration && record->rig.baseline > WIDEST_USUAL_BASELINE &&
        (record->calibration->unit_assumed || given->baseline || given->calib_unit))
        WARN("the baseline is taken as %g metres, which is unusually wide; if that is wrong, %s",
             record->rig.baseline,
             given->baseline ? "give its unit, as in --baseline 60mm" : UNIT_REMEDY);
}

void warn_of_result(const options *given, const match_record *record, const stereo_result *result) {
    warn_of_baseline(given, record);
    for (int i = 0; i < result->warning_count; i++)
        report_finding(&result->warnings[i]);
}

typedef struct disparity_text {
    char text[16];
} disparity_text;

static disparity_text describe_disparity(float value) {
    disparity_text described = {"invalid"};
    if (isfinite(value))
        snprintf(described.text, sizeof described.text, "%.8g", value);
    return described;
}

exit_status report_difference(const stereo_difference *difference) {
    if (!difference || !difference->pixels)
        return EXIT_DONE;
    char how[64] = "has another confidence";
    if (difference->found != difference->expected)
        snprintf(how, sizeof how, "is %s instead of %s", describe_disparity(difference->found).text,
                 describe_disparity(difference->expected).text);
    return STOP(EXIT_DIFFERENT,
                "%zu pixels differ from the reference; the first, at x %d, y %d, %s. "
                "This is a fault in stereo or the driver: try another --backend or --variant, "
                "and report it with the output of 'stereo devices'",
                difference->pixels, difference->x, difference->y, how);
}
