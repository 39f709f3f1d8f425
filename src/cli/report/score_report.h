/* The reports of `stereo eval`: on one map, and on many. */
#ifndef STEREO_CLI_REPORT_SCORE_REPORT_H
#define STEREO_CLI_REPORT_SCORE_REPORT_H

#include <stereo/score.h>

typedef struct scored_map {
    const char *path;
    stereo_encoding encoding;
} scored_map;

typedef struct figures {
    stereo_score score;
    double density_percent; /* in a mean of scenes, not that of the score's counts */
} figures;

typedef struct evaluation {
    scored_map estimate, truth;
    int width, height; /* of the truth */
    figures found;
} evaluation;

void print_score_summary(const evaluation *job);

/* `scene` is NULL for a map on its own. */
void print_score_json(const char *scene, const evaluation *job);

/* A table of scenes, whose names take up to `width` columns. */
void print_score_heading(int width);
void print_score_row(int width, const char *name, const figures *found);
void print_score_legend(void);

void print_average_json(const char *name, int scenes, const figures *found);

#endif
