/* The options that are the library's parameters. Nothing here knows one from another. */
#ifndef STEREO_CLI_OPTIONS_PARAMETER_OPTIONS_H
#define STEREO_CLI_OPTIONS_PARAMETER_OPTIONS_H

#include <stdbool.h>

#include <stereo/parameters.h>

#include "report/report.h"

#define MAX_PARAMETERS 64

/* The parameters that were given, each once. It borrows their names and values. */
typedef struct setting_list {
    stereo_setting items[MAX_PARAMETERS];
    int count;
} setting_list;

void settings_put(setting_list *list, const char *name, const char *value);

/* NULL if it was not given. */
const char *settings_get(const setting_list *list, const char *name);

/* Refuses a value that the parameter does not take, and otherwise puts it. */
exit_status settings_put_checked(setting_list *list, const char *name, const char *value);

/* Checks the settings together. Those of another method are then left out. */
exit_status settings_parse(const setting_list *list, stereo_params *params);

void warn_of_ignored_settings(const setting_list *list, const stereo_params *params);

/* Returns false past the last parameter. */
bool describe_parameter(int index, stereo_param_info *info);

/* The name must be a parameter's. */
stereo_param_info parameter_named(const char *name);

static inline bool parameter_applies(const stereo_param_info *info, const stereo_params *params) {
    return info->methods >> params->method & 1;
}

const char *method_name(const stereo_params *params);
const char *preset_name(const setting_list *list);

/* NULL if the value has no word. */
const char *keyword_for(const stereo_keyword *keywords, int value);

#endif
