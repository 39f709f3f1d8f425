#include "options/parameter_options.h"

#include <string.h>

static int index_of(const setting_list *list, const char *name) {
    int index = 0;
    while (index < list->count && strcmp(list->items[index].name, name) != 0)
        index++;
    return index;
}

void settings_put(setting_list *list, const char *name, const char *value) {
    const int index = index_of(list, name);
    list->items[index] = (stereo_setting){name, value};
    list->count += index == list->count;
}

const char *settings_get(const setting_list *list, const char *name) {
    const int index = index_of(list, name);
    return index < list->count ? list->items[index].value : NULL;
}

exit_status settings_put_checked(setting_list *list, const char *name, const char *value) {
    stereo_error error;
    if (stereo_params_set(&(stereo_params){.size = sizeof(stereo_params)}, name, value, &error))
        return STOP(EXIT_USAGE, "--%s", error.message); /* which begins with the name */
    settings_put(list, name, value);
    return EXIT_DONE;
}

static bool is_ignored(stereo_setting setting, const stereo_params *params) {
    const stereo_param_info info = parameter_named(setting.name);
    return !parameter_applies(&info, params);
}

exit_status settings_parse(const setting_list *list, stereo_params *params) {
    stereo_error error;
    params->size = sizeof *params;
    const stereo_status status = stereo_params_parse(params, list->items, list->count, &error);
    if (status != STEREO_OK)
        return exit_for(status, &error);
    setting_list in_force = {0};
    for (int i = 0; i < list->count; i++)
        if (!is_ignored(list->items[i], params))
            in_force.items[in_force.count++] = list->items[i];
    return exit_for(stereo_params_parse(params, in_force.items, in_force.count, &error), &error);
}

void warn_of_ignored_settings(const setting_list *list, const stereo_params *params) {
    for (int i = 0; i < list->count; i++)
        if (is_ignored(list->items[i], params))
            WARN("--%s has no effect with --method %s; leave it out, or change the method",
                 list->items[i].name, method_name(params));
}

bool describe_parameter(int index, stereo_param_info *info) {
    *info = (stereo_param_info){.size = sizeof *info};
    return index < MAX_PARAMETERS && stereo_param_describe(index, info, NULL) == STEREO_OK;
}

stereo_param_info parameter_named(const char *name) {
    stereo_param_info info;
    for (int index = 0; describe_parameter(index, &info) && strcmp(info.name, name) != 0;)
        index++;
    return info;
}

const char *method_name(const stereo_params *params) {
    return keyword_for(parameter_named("method").keywords, (int)params->method);
}

const char *preset_name(const setting_list *list) {
    const char *given = settings_get(list, "preset");
    return given ? given : keyword_for(parameter_named("preset").keywords, STEREO_PRESET_STANDARD);
}

const char *keyword_for(const stereo_keyword *keywords, int value) {
    while (keywords && keywords->word && keywords->value != value)
        keywords++;
    return keywords ? keywords->word : NULL;
}
