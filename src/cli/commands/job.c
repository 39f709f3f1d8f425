#include "cli/commands/job.h"

#include <stdlib.h>

#include "cli/diagnose.h"
#include "core/clock.h"

static exit_status compute(match_job *job) {
    stereo_error error;
    if (!pair_read(job->files.left, job->given->side_by_side ? NULL : job->files.right,
                   scene_needs_colour(job->given), &job->pair, &error))
        return STOP(EXIT_FAILED, "%s", error.message);
    exit_status status = setup_for_pair(job->given, &job->pair, &job->setup);
    if (status == EXIT_DONE && job->diagnoses)
        status = diagnose(job->given, &job->setup, &job->pair, &job->diagnosis);
    if (status != EXIT_DONE)
        return status;
    double start = now_ms();
    status = match_pair(&job->setup, &job->pair, &job->map, &job->info);
    job->match_ms = now_ms() - start;
    return status == EXIT_DONE && job->given->verify
               ? verify_map(&job->setup, &job->pair, &job->map, &job->difference)
               : status;
}

exit_status job_run(match_job *job) {
    double start = now_ms();
    exit_status status = compute(job);
    if (status == EXIT_DONE)
        status = scene_make(&job->scene, job->given, job->setup.cameras, &job->pair, &job->map);
    if (status == EXIT_DONE)
        status =
            write_outputs(&job->files, (job_results){&job->map, &job->scene, &job->setup.params});
    job->total_ms = now_ms() - start;
    if (status == EXIT_DONE) {
        job->counts = count_pixels(&job->map);
        job_print_warnings(job);
    }
    free(job->map.values);
    job->map.values = NULL;
    scene_free(&job->scene);
    pair_free(&job->pair);
    return status;
}
