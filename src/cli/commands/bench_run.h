/* The measurements of one stereo bench, on one pair and set of parameters at a time. */
#ifndef STEREO_CLI_COMMANDS_BENCH_RUN_H
#define STEREO_CLI_COMMANDS_BENCH_RUN_H

#include "report/bench_report.h"

typedef struct bench {
    options given;
    bench_report report;
    bool is_survey;     /* no option says what to time, so it keeps to about a minute */
    bool every_device;  /* of OpenCL's */
    bool with_cpu;      /* beside given.backend */
    bool every_variant; /* of each device */

    /* The reference's result for the pair and parameters in hand, which also has the matcher's
     * input, and the part of a row that describes them. */
    const stereo_result *reference;
    bench_result blank;

    double frames_ms;    /* the sum of the medians for these parameters */
    double ms_per_cell;  /* that, for the default parameters at the latest size */
    bench_result winner; /* has no runs until there is one */
    exit_status status;  /* a failed measurement does not stop the others */
    bool fatal;          /* unless they would all fail in the same way */
} bench;

/* Keeps the worst status. */
bool bench_succeeded(bench *run, exit_status status);

/* Times the reference, then each device and the CPU. When tuning, it times each variant with ever
 * smaller work-groups. */
void bench_backends(bench *run, bool every_variant);

/* Makes the fastest what `auto` takes. */
void bench_save_winner(bench *run);

#endif
