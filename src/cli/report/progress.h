/* A progress bar on stderr, if that is a terminal. Any thread may use it. */
#ifndef STEREO_CLI_REPORT_PROGRESS_H
#define STEREO_CLI_REPORT_PROGRESS_H

#include <stdbool.h>

bool progress_is_visible(void);

/* `done` goes from 0 to 1. Work that ends soon after the first call shows no bar. */
void progress_draw(double done, const char *label);

/* Clears the line for other output. The next progress_draw brings the bar back. */
void progress_erase(void);

#endif
