/* The functions of stereo/parameters.h. */
#include <stdio.h>
#include <stdlib.h>

#include "api/arguments.h"
#include "core/error.h"
#include "core/integer.h"
#include "core/length.h"
#include "core/params.h"

static bool is_named(const param_spec *spec, const char *name) {
    const char *own = spec->name;
    while (*own && (*name == *own || (*name == '_' && *own == '-')))
        own++, name++;
    return !*own && !*name;
}

static stereo_status find(const char *name, const param_spec **spec, stereo_error *error) {
    for (*spec = PARAM_TABLE; name && (*spec)->name; ++*spec)
        if (is_named(*spec, name))
            return STEREO_OK;
    return FAIL(error, STEREO_ERROR_ARGUMENT, "there is no parameter '%s'", name ? name : "");
}

typedef struct keyword_list {
    char text[64];
} keyword_list;

/* Gives " or WORD" for each. */
static keyword_list list_keywords(const param_spec *spec) {
    keyword_list list = {""};
    for (const stereo_keyword *keyword = spec->keywords; keyword && keyword->word; keyword++) {
        const size_t used = strlen(list.text);
        snprintf(list.text + used, sizeof list.text - used, " or %s", keyword->word);
    }
    return list;
}

static stereo_status read_value(const param_spec *spec, const char *text, int *value,
                                stereo_error *error) {
    for (const stereo_keyword *keyword = spec->keywords; keyword && keyword->word; keyword++)
        if (strcmp(text, keyword->word) == 0) {
            *value = keyword->value;
            return STEREO_OK;
        }
    if (spec->type != STEREO_PARAM_INTEGER)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "%s takes %s, not '%s'", spec->name,
                    spec->placeholder, text);
    char *rest;
    const long number = strtol(text, &rest, 10);
    if (rest == text || *rest || number < spec->lowest || number > spec->highest)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "%s takes a whole number from %d to %d%s, not '%s'", spec->name, spec->lowest,
                    spec->highest, list_keywords(spec).text, text);
    *value = (int)number;
    return STEREO_OK;
}

static stereo_status read_rectangle(const param_spec *spec, const char *text, stereo_params *params,
                                    stereo_error *error) {
    stereo_rectangle part = {0};
    int used = 0;
    sscanf(text, "%5dx%5d+%5d+%5d%n", &part.width, &part.height, &part.x, &part.y, &used);
    if ((!used || text[used] || part.width < 1 || part.height < 1) && strcmp(text, "off") != 0)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "%s takes a size and its top left corner, as in 640x240+0+120, not '%s'",
                    spec->name, text);
    memcpy((char *)params + spec->offset, &part, sizeof part);
    return STEREO_OK;
}

static stereo_status read_length(const param_spec *spec, const char *text, stereo_params *params,
                                 stereo_error *error) {
    const double metres = strcmp(text, "off") == 0 ? 0 : length_from_text(text);
    if (!(metres >= 0 && metres <= spec->highest))
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "%s takes a length such as 0.5 (metres), 50cm, 500mm or 20in, not '%s'",
                    spec->name, text);
    memcpy((char *)params + spec->offset, &(float){(float)metres}, sizeof(float));
    return STEREO_OK;
}

/* Stores any setting but the preset, which it returns. */
static stereo_status store_setting(stereo_params *params, stereo_setting setting, int *preset,
                                   stereo_error *error) {
    const char *text = setting.value ? setting.value : "";
    const param_spec *spec;
    int value;
    if (find(setting.name, &spec, error))
        return STEREO_ERROR_ARGUMENT;
    if (spec->type == STEREO_PARAM_RECTANGLE)
        return read_rectangle(spec, text, params, error);
    if (spec->type == STEREO_PARAM_LENGTH)
        return read_length(spec, text, params, error);
    if (read_value(spec, text, &value, error))
        return STEREO_ERROR_ARGUMENT;
    if (spec->type == STEREO_PARAM_PRESET)
        *preset = value;
    else
        params_store(params, spec, value);
    return STEREO_OK;
}

/* A program built before a parameter existed has no room for it, and would lose a value that it
 * set. One that only a preset sets is left out, which keeps the program's behaviour. */
static stereo_status check_room(const stereo_params *full, const stereo_params *given,
                                stereo_error *error) {
    for (const param_spec *spec = PARAM_TABLE; spec->name; spec++)
        if (spec->offset >= given->size && params_load(full, spec))
            return FAIL(error, STEREO_ERROR_ARGUMENT,
                        "%s is newer than this program's stereo_params; rebuild it", spec->name);
    return STEREO_OK;
}

stereo_status stereo_params_set(stereo_params *params, const char *name, const char *text,
                                stereo_error *error) {
    stereo_params full;
    int preset = -1;
    if (accept_struct("stereo_params", params, &full, sizeof full, error) ||
        store_setting(&full, (stereo_setting){name, text}, &preset, error) ||
        check_room(&full, params, error))
        return STEREO_ERROR_ARGUMENT;
    if (preset >= 0) {
        if (check_range("method", (int)full.method, 0, METHOD_COUNT - 1, error))
            return STEREO_ERROR_ARGUMENT;
        params_apply_preset(&full, preset);
    }
    return_struct(&full, sizeof full, params);
    return STEREO_OK;
}

stereo_status stereo_params_get(const stereo_params *params, const char *name, double *value,
                                stereo_error *error) {
    stereo_params full;
    const param_spec *spec;
    if (accept_struct("stereo_params", params, &full, sizeof full, error) ||
        find(name, &spec, error))
        return STEREO_ERROR_ARGUMENT;
    if (spec->type == STEREO_PARAM_PRESET)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "preset is not kept; get the single parameters");
    if (!value)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the place for the value is NULL");
    *value = spec->type == STEREO_PARAM_LENGTH ? (double)params_load_length(&full, spec)
                                               : params_load(&full, spec);
    return STEREO_OK;
}

static stereo_status store_settings(stereo_params *params, const stereo_setting *settings,
                                    int count, int *preset, stereo_error *error) {
    for (int i = 0; i < count; i++)
        if (store_setting(params, settings[i], preset, error))
            return STEREO_ERROR_ARGUMENT;
    return STEREO_OK;
}

stereo_status stereo_params_parse(stereo_params *params, const stereo_setting *settings, int count,
                                  stereo_error *error) {
    if (check_struct("stereo_params", params, error))
        return STEREO_ERROR_ARGUMENT;
    if (count && !settings)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the settings are NULL");
    stereo_params full = {.size = sizeof full,
                          .method = (stereo_method)METHOD_COUNT,
                          .min_disparity = STEREO_AUTO,
                          .disparities = STEREO_AUTO,
                          .p1 = -1};
    int preset = STEREO_PRESET_STANDARD;
    /* The first pass finds the method and the preset, and the second overrides the preset. */
    if (store_settings(&full, settings, count, &preset, error) || check_room(&full, params, error))
        return STEREO_ERROR_ARGUMENT;
    if ((int)full.method == METHOD_COUNT) /* none is named */
        full.method = preset == STEREO_PRESET_BEST ? STEREO_METHOD_SGM : STEREO_METHOD_SAD;
    const bool p1_is_set = full.p1 >= 0;
    params_apply_preset(&full, preset);
    store_settings(&full, settings, count, &preset, NULL);
    if (!p1_is_set)
        full.p1 = min_int(full.p1, full.p2);
    if (params_check_open_range(&full, error))
        return STEREO_ERROR_ARGUMENT;
    return_struct(&full, sizeof full, params);
    return STEREO_OK;
}

stereo_status stereo_param_describe(int index, stereo_param_info *info, stereo_error *error) {
    int count = 0;
    while (PARAM_TABLE[count].name)
        count++;
    if (check_struct("stereo_param_info", info, error) ||
        check_range("the parameter's index", index, 0, count - 1, error))
        return STEREO_ERROR_ARGUMENT;
    const param_spec *spec = &PARAM_TABLE[index];
    const stereo_param_info full = {
        .name = spec->name,
        .placeholder = spec->placeholder,
        .help = spec->help,
        .type = spec->type,
        .lowest = spec->lowest,
        .highest = spec->highest,
        .keywords = spec->keywords,
        .methods = spec->only_for ? spec->only_for : (1u << METHOD_COUNT) - 1,
        .in_presets = !spec->outside_presets,
    };
    return_struct(&full, sizeof full, info);
    return STEREO_OK;
}
