#include "report/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "report/clock.h"

/* Returns to the start of the line, and clears it. */
#define ERASE "\r\033[K"

enum {
    QUIET_MS = 300,
    REDRAW_MS = 100
};

/* Guarded by the lock of stderr. */
static double start_ms, start_done, next_ms;
static bool on_screen;

bool progress_is_visible(void) {
    return isatty(STDERR_FILENO);
}

static void draw(double done, const char *label, double elapsed_ms) {
    static const char full[] = "==============================";
    int width = sizeof full - 1;
    int seconds_left = (int)(elapsed_ms / 1000 * (1 - done) / (done - start_done) + 0.5);
    fprintf(stderr, ERASE "[%-*.*s] %3d%%  %s, %d:%02d left", width, (int)(done * width), full,
            (int)(done * 100), label, seconds_left / 60, seconds_left % 60);
    fflush(stderr);
    on_screen = true;
}

void progress_draw(double done, const char *label) {
    flockfile(stderr);
    double now = clock_ms();
    if (start_ms == 0) {
        start_ms = now;
        start_done = done;
        next_ms = now + QUIET_MS;
    }
    if (now >= next_ms && done > start_done && progress_is_visible()) {
        draw(done, label, now - start_ms);
        next_ms = now + REDRAW_MS;
    }
    funlockfile(stderr);
}

void progress_erase(void) {
    flockfile(stderr);
    if (on_screen) {
        fputs(ERASE, stderr);
        fflush(stderr);
    }
    on_screen = false;
    funlockfile(stderr);
}
