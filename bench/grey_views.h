/* Two image files as the 8-bit grey views that the command would match. */
#ifndef STEREO_BENCH_GREY_VIEWS_H
#define STEREO_BENCH_GREY_VIEWS_H

#include <stereo/io.h>

typedef struct grey_views {
    const stereo_image *left, *right; /* with packed rows */
    stereo_pair *pair;                /* these two own them */
    stereo_processor *processor;
} grey_views;

/* Exits on failure. */
grey_views grey_views_load(const char *left_path, const char *right_path);

void grey_views_free(grey_views *views);

#endif
