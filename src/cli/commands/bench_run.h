/* The measurements of one stereo bench, on one pair and set of parameters at a time. */
#ifndef STEREO_CLI_COMMANDS_BENCH_RUN_H
#define STEREO_CLI_COMMANDS_BENCH_RUN_H

#include "report/bench_report.h"

typedef struct bench {
    options given;
    stereo_backend backends[2];
    int backend_count;
    bool every_variant;

    /* The reference's result for the pair and parameters in hand, which also has the matcher's
     * input, and the part of a row that describes them. */
    const stereo_result *reference;
    bench_result blank;

    int rows_printed;
    bench_result winner; /* has no runs until there is one */
    exit_status status;  /* a failed measurement does not stop the others */
    bool fatal;          /* unless they would all fail in the same way */
} bench;

/* Keeps the worst status. */
bool bench_succeeded(bench *run, exit_status status);

/* Times a back end's variants and, when tuning, each with ever smaller work-groups. */
void bench_backend(bench *run, stereo_backend backend);

/* Makes the fastest since the last call what `auto` takes. */
void bench_save_winner(bench *run);

#endif
