/* The main job: stereo LEFT RIGHT OUT. */
#include <signal.h>

#include "commands/command.h"
#include "commands/driver_start.h"
#include "commands/job.h"
#include "options/matching_options.h"
#include "report/progress.h"

static int show_progress(void *user, double done) {
    (void)user;
    progress_draw(done, "matching");
    return 0;
}

static exit_status match_pair(const options *given, const stereo_params *params,
                              const job_files *files) {
    stereo_config config = config_from_options(given);
    if (progress_is_visible())
        config.progress = show_progress;
    start_drivers_early(config.backend);
    session own;
    job_record record;
    exit_status status = session_open(&own, given, params, &config, NULL, false);
    if (status == EXIT_DONE)
        status = run_job(&own, files, given_or(given->diagnose, true), &record);
    progress_erase();
    if (status == EXIT_DONE) {
        (given->json ? print_job_json : print_job_summary)(files, &record);
        status = report_difference(&record.difference);
    }
    session_close(&own);
    return status;
}

static exit_status match_files(const options *given, int operand_count,
                               const char *const *operands) {
    const int inputs = input_count(given);
    if (operand_count != inputs + 1)
        return STOP(
            EXIT_USAGE,
            "expected %d file names but got %d; "
            "usage: stereo [options] LEFT RIGHT OUT, or --side-by-side PAIR OUT, or PHOTO.mpo OUT; "
            "stereo --help has examples",
            inputs + 1, operand_count);
    signal(SIGPIPE, SIG_IGN); /* which would leave temporary files behind */
    const job_files files = job_files_named(given, operands);
    stereo_params params;
    exit_status status = check_matching_options(given, &params);
    if (status == EXIT_DONE)
        status = check_outputs(given, &files);
    if (status != EXIT_DONE)
        return status;
    warn_of_ignored_for_pairs(given, &params);
    return match_pair(given, &params, &files);
}

/* Phones and photo managers also save them as .jpg. Only its pictures tell such a file from a
 * JPEG that has a gain map or a depth map attached. */
static bool is_mpo_file(const char *path) {
    stereo_pair *pair = NULL;
    const bool found = is_mpo_name(path) || stereo_pair_load_packed(path, STEREO_PACKING_MPO, NULL,
                                                                    &pair, NULL) == STEREO_OK;
    stereo_pair_free(pair);
    return found;
}

/* An MPO file needs no option to say that it holds both views. */
static exit_status run(const options *given, int operand_count, const char *const *operands) {
    options chosen = *given;
    chosen.mpo = operand_count == 2 && input_count(given) == 2 && is_mpo_file(operands[0]);
    return match_files(&chosen, operand_count, operands);
}

const command MATCH_COMMAND = {
    .operands = "LEFT RIGHT OUT",
    .purpose = "match a pair",
    .details = "LEFT and RIGHT are PNG, JPEG, TIFF, BMP, PGM, PPM or .npy.\n"
               "OUT is the left view's disparity:\n"
               "  .png  16-bit, disparity x 256, 0 for invalid (KITTI); dark in a viewer\n"
               "  .pfm  floats, +infinity for invalid (Middlebury)\n"
               "  .tif  the same floats, for image editors and GIS tools\n"
               "  .npy  floats for NumPy, NaN for invalid\n"
               "\n"
               "Examples:\n"
               "  stereo left.png right.png out.png --preview colour.png\n"
               "  stereo left.png right.png out.pfm --disparities 128 --window 11\n"
               "  stereo left.png right.png out.pfm --min-disparity -16 --disparities 80\n"
               "  stereo left.png right.png out.png --calib rig.yaml --cloud cloud.ply\n"
               "  stereo --side-by-side pair.jpg out.png\n"
               "  stereo photo.mpo out.pfm --rectify auto --depth-picture depth.png\n"
               "  stereo left.png right.png out.png --backend opencl --verify\n"
               "\n"
               "Exit status: 0 done, 1 failed, 2 wrong usage, 3 --verify found a difference.\n",
    .option_groups = GROUP_GENERAL | GROUP_MATCHING | GROUP_ONE_PAIR,
    .run = run,
};
