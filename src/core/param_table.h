/* The parameter table. Limits, presets, options, help and JSON all come from it. */
#ifndef STEREO_CORE_PARAM_TABLE_H
#define STEREO_CORE_PARAM_TABLE_H

#include <stereo/parameters.h>

enum {
    MAX_LENGTH = 1000000000,
    METHOD_COUNT = STEREO_METHOD_SGM + 1,
    PRESET_COUNT = STEREO_PRESET_BEST + 1
};

typedef struct param_spec {
    const char *name, *placeholder, *help;
    stereo_param_type type;
    size_t offset;       /* of its field in stereo_params; a preset has none */
    int lowest, highest; /* of an integer, keywords apart */
    const stereo_keyword *keywords;
    unsigned only_for; /* a bit for each method that uses it; 0: all */
    int outside_presets;
    int values[PRESET_COUNT][METHOD_COUNT];
} param_spec;

/* Ends with a NULL name. */
extern const param_spec PARAM_TABLE[];

#endif
