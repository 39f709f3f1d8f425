/* A look at a few strips of a pair, quick enough for every frame of a video. */
#ifndef STEREO_FEATURES_SURVEY_H
#define STEREO_FEATURES_SURVEY_H

#include "features/sparse_views.h"

enum {
    SURVEY_PHASES = 2,
    MAX_ROW_SAMPLES = 4
};

typedef struct survey_request {
    int lowest, highest; /* the range that is expected */
    int least_gradient;  /* a patch with a lower mean has no texture */
    int phase;           /* the strips of one phase lie between those of the other */
    unsigned seed;       /* picks the patches whose rows are compared */
} survey_request;

typedef struct survey {
    int tried, textured;   /* patches of the left view */
    int matched, moved;    /* those found in the right view; those with a disparity other than 0 */
    int nearest, farthest; /* the range's ends, unless a surface lies beyond them for certain */
    int row_samples;
    float row_errors[MAX_ROW_SAMPLES]; /* between a few patches and their partners, in pixels */
} survey;

/* The working memory for each column of a view. */
#define SURVEY_COLUMN_BYTES (2 * COLUMN_BYTES)

/* Takes any size. Allocates nothing. */
survey survey_pair(const sparse_views *views, survey_request request, uint8_t *memory);

#endif
