/* Findings in words: the cause and the remedy. */
#ifndef STEREO_API_PROCESSOR_WARNINGS_H
#define STEREO_API_PROCESSOR_WARNINGS_H

#include <stdbool.h>

#include <stereo/processor.h>

#include "api/processor/map_counts.h"

enum {
    MAX_WARNINGS = 2, /* one for each end of the range; any other stands alone */
    WARNING_BYTES = 512
};

typedef struct warning_list {
    stereo_warning items[MAX_WARNINGS];
    char messages[MAX_WARNINGS][WARNING_BYTES];
    int count;
} warning_list;

/* What is known about a matched pair. */
typedef struct pair_facts {
    const char *option_prefix;
    const stereo_params *asked;        /* whose range may be STEREO_AUTO */
    const stereo_params *searched;     /* whose range is not */
    const stereo_rig *rig;             /* may be NULL */
    const stereo_diagnosis *diagnosis; /* NULL if it was skipped */
    map_counts counts;
    int excess;             /* disparities beyond the top of the range, by a survey */
    bool few_patches_match; /* by a survey, which the depth limits do not affect */
    bool is_mosaic;
    /* In a video: */
    bool blind, outgrew_range;
    stereo_finding previous; /* of the frame before */
} pair_facts;

/* Names the first cause of a poor map that applies: the images, the range, or else a likely one. */
void find_warnings(const pair_facts *facts, warning_list *list);

#endif
