/* The parameters by name, for command lines, settings files and other languages.
 *
 * Names are the command's options without the dashes in front, such as "min-disparity"; `_` may
 * stand for `-`. Values are text, such as "9", "on" or "auto". The message for a wrong value begins
 * with the parameter's name. */
#ifndef STEREO_PARAMETERS_H
#define STEREO_PARAMETERS_H

#include <stereo/stereo.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sets one parameter within its own limits; stereo_params_check weighs them together. "preset"
 * sets all but the method and the range. */
STEREO_API stereo_status stereo_params_set(stereo_params *params, const char *name,
                                           const char *value, stereo_error *error);

/* A keyword gives its number, and a rectangle its width. "preset" is not kept, and so is an error.
 */
STEREO_API stereo_status stereo_params_get(const stereo_params *params, const char *name,
                                           double *value, stereo_error *error);

typedef struct stereo_setting {
    const char *name, *value;
} stereo_setting;

/* Fills everything after params->size as the command does from its options: the method and preset
 * first, then the single parameters, whatever their order. The last of a name counts. The range
 * is STEREO_AUTO unless it is set, and a p1 that is not set stays within p2. Checks the whole. */
STEREO_API stereo_status stereo_params_parse(stereo_params *params, const stereo_setting *settings,
                                             int count, stereo_error *error);

typedef enum stereo_param_type {
    STEREO_PARAM_INTEGER = 0,   /* from `lowest` to `highest`, or one of the keywords */
    STEREO_PARAM_SWITCH = 1,    /* "on" is 1 and "off" is 0 */
    STEREO_PARAM_CHOICE = 2,    /* one of the keywords */
    STEREO_PARAM_PRESET = 3,    /* a choice that sets other parameters; the first is the default */
    STEREO_PARAM_RECTANGLE = 4, /* "WxH+X+Y", or "off" */
    STEREO_PARAM_LENGTH = 5 /* such as "0.5", or in m, cm, mm or in, which give metres; or "off" */
} stereo_param_type;

typedef struct stereo_keyword {
    const char *word;
    int value;
} stereo_keyword;

/* Its pointers are valid for good. */
typedef struct stereo_param_info {
    uint32_t size;
    const char *name;
    const char *placeholder; /* stands for the value in a help text, as "N|off" */
    const char *help;        /* one short line */
    stereo_param_type type;
    double lowest, highest;
    const stereo_keyword *keywords; /* ends with a NULL word; may be NULL */
    unsigned methods;               /* it counts for a method if bit 1 << method is set */
    int in_presets;                 /* 1: a preset gives its value */
} stereo_param_info;

/* Indices count from 0, in the order of a help text. One past the last is an error. */
STEREO_API stereo_status stereo_param_describe(int index, stereo_param_info *info,
                                               stereo_error *error);

#ifdef __cplusplus
}
#endif

#endif
