#include "commands/job.h"

#include "report/clock.h"

static exit_status load_pair(const options *given, const job_files *files, stereo_pair **pair) {
    stereo_error error;
    const stereo_status status =
        input_count(given) == 1
            ? stereo_pair_load_packed(files->left, packing_of(given, files->left), &WARNINGS, pair,
                                      &error)
            : stereo_pair_load(files->left, files->right, &WARNINGS, pair, &error);
    return exit_for(status, &error);
}

/* Points the pair at `mosaics`, which describe the same pixels. */
static exit_status take_as_mosaics(const options *given, const job_files *files, stereo_pair *pair,
                                   stereo_image mosaics[2]) {
    mosaics[0] = *pair->left;
    mosaics[1] = *pair->right;
    for (int side = 0; side < 2; side++) {
        if (mosaics[side].layout != STEREO_LAYOUT_GREY)
            return STOP(EXIT_FAILED,
                        "%s is in colour, and so no mosaic; leave --bayer out, or save the raw "
                        "samples as grey",
                        side ? files->right : files->left);
        mosaics[side].layout = given->bayer;
    }
    pair->left = &mosaics[0];
    pair->right = &mosaics[1];
    return EXIT_DONE;
}

static exit_status save_outputs(session *shared, const job_files *files,
                                const stereo_result *result) {
    stereo_error error;
    const stereo_status status =
        stereo_result_save_all(result, files->outputs, OUTPUT_COUNT, &WARNINGS, &error);
    shared->fatal |= status == STEREO_ERROR_DISK_FULL;
    return exit_for(status, &error);
}

static exit_status match_and_save(session *shared, const job_files *files, stereo_pair *pair,
                                  double start_ms, job_record *record) {
    const loaded_calibration *calibration;
    const stereo_result *result;
    exit_status status = session_calibrate(shared, pair, &calibration);
    if (status == EXIT_DONE)
        status = session_process(shared, pair, &result);
    if (status != EXIT_DONE)
        return status;
    const match_record match = record_match(shared->given, pair, calibration, result);
    warn_of_result(shared->given, &match, result);
    status = save_outputs(shared, files, result);
    *record = record_job(&match, result, clock_ms() - start_ms);
    stereo_result_release(result);
    return status;
}

exit_status run_job(session *shared, const job_files *files, bool diagnose, job_record *record) {
    const double start_ms = clock_ms();
    stereo_pair *pair;
    exit_status status = load_pair(shared->given, files, &pair);
    if (status != EXIT_DONE)
        return status;
    pair->skip_diagnosis = !diagnose;
    pair->mask = shared->mask;
    stereo_image mosaics[2];
    if (shared->given->bayer != UNSET)
        status = take_as_mosaics(shared->given, files, pair, mosaics);
    if (status == EXIT_DONE)
        status = match_and_save(shared, files, pair, start_ms, record);
    stereo_pair_free(pair);
    return status;
}
