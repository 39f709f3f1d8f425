/* Watches a video's frames before they are matched. A survey of each frame gives a symptom, and the
 * diagnosis, which takes milliseconds, runs only to explain one. Nothing depends on earlier maps,
 * so the depth of the queue changes nothing. */
#ifndef STEREO_API_PROCESSOR_MONITOR_H
#define STEREO_API_PROCESSOR_MONITOR_H

#include "api/processor/buffer.h"
#include "features/survey.h"

typedef enum symptom {
    SYMPTOM_NONE,
    SYMPTOM_BEYOND_RANGE,
    SYMPTOM_UNMATCHED,
    SYMPTOM_NO_PARALLAX,
    SYMPTOM_ROWS_DIFFER
} symptom;

/* Starts zeroed. */
typedef struct monitor {
    reusable_buffer memory;
    survey latest;
    unsigned surveys;
    int phase;
    int held_nearest, held_farthest, hold; /* what lay beyond the range, and for how many frames */
    int row_score;                         /* rises with each patch that is off its row */
    bool rows_differ;
    symptom symptom;
    bool symptom_changed;
    stereo_diagnosis diagnosis; /* the latest; its size is 0 if there is none */
    int diagnosis_age;
} monitor;

/* Whether a camera is covered, dark or dazzled. Call it first for each frame. */
stereo_status monitor_find_blindness(monitor *self, const stereo_config *config,
                                     const stereo_frame *frame, bool *blind, stereo_error *error);

/* Surveys a frame that is not blind, for a matcher with these parameters. */
void monitor_survey(monitor *self, const stereo_config *config, const stereo_frame *frame,
                    const stereo_params *params);

/* Whether the surveyed frame needs a diagnosis, for monitor_accept. */
bool monitor_wants_diagnosis(const monitor *self, const stereo_params *params);
void monitor_accept(monitor *self, const stereo_diagnosis *diagnosis);

/* The latest diagnosis, with what the surveys have seen beyond the range since. */
stereo_diagnosis monitor_verdict(const monitor *self);

/* All zero for a pair that had no survey. */
typedef struct survey_totals {
    int tried, matched; /* patches */
    int excess;         /* disparities by which a pair alone goes beyond the top of its range */
} survey_totals;

/* Surveys a pair that is not part of a video, in every phase. */
stereo_status survey_alone(const stereo_config *config, const stereo_frame *frame,
                           const stereo_params *params, survey_totals *totals, stereo_error *error);

/* Forgets earlier frames, and keeps the memory. */
void monitor_reset(monitor *self);

#endif
