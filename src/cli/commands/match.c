/* The main job: stereo LEFT RIGHT OUT. */
#include <signal.h>

#include "cli/commands/command.h"
#include "cli/commands/job.h"
#include "cli/report/progress.h"

static int show_progress(void *user, double done) {
    (void)user;
    progress_draw(done, "matching");
    return 0;
}

static exit_status run(const options *given, int operand_count, const char *const *operands) {
    int inputs = given->side_by_side ? 1 : 2;
    if (operand_count != inputs + 1)
        return STOP(EXIT_USAGE,
                    "expected %d file names but got %d; "
                    "usage: stereo [options] LEFT RIGHT OUT, or --side-by-side PAIR OUT; "
                    "stereo --help has examples",
                    inputs + 1, operand_count);
    signal(SIGPIPE, SIG_IGN); /* which would leave temporary files behind */
    match_job job = {.given = given,
                     .diagnoses = given_or(given->diagnose, true),
                     .files = job_files_named(given, operands)};
    exit_status status = setup_from_options(given, &job.setup);
    if (status == EXIT_DONE)
        status = check_outputs(&job.files);
    if (progress_is_visible())
        job.setup.config.progress = show_progress;
    camera_shelf shelf = CAMERA_SHELF_INITIALIZER;
    job.setup.shelf = &shelf;
    if (status == EXIT_DONE)
        status = job_run(&job);
    progress_erase();
    if (status == EXIT_DONE)
        (given->json ? job_print_json : job_print_summary)(&job);
    camera_shelf_empty(&shelf);
    return status == EXIT_DONE ? report_difference(&job.difference) : status;
}

const command MATCH_COMMAND = {
    .operands = "LEFT RIGHT OUT",
    .purpose = "match a pair",
    .details =
        "LEFT and RIGHT are PNG, JPEG, TIFF, BMP, PGM or PPM. OUT is the left view's disparity:\n"
        "  .png  16-bit, disparity x 256, 0 for invalid (KITTI); dark in a viewer\n"
        "  .pfm  floats, +infinity for invalid (Middlebury)\n"
        "  .tif  the same floats, for image editors and GIS tools\n"
        "\n"
        "Examples:\n"
        "  stereo left.png right.png out.png --preview colour.png\n"
        "  stereo left.png right.png out.pfm --disparities 128 --window 11\n"
        "  stereo left.png right.png out.pfm --min-disparity -16 --disparities 80\n"
        "  stereo left.png right.png out.png --calib rig.yaml --cloud cloud.ply\n"
        "  stereo --side-by-side pair.jpg out.png\n"
        "  stereo left.png right.png out.png --backend opencl --verify\n"
        "\n"
        "Exit status: 0 done, 1 failed, 2 wrong usage, 3 --verify found a difference.\n",
    .option_groups = GROUP_GENERAL | GROUP_MATCHING | GROUP_ONE_PAIR,
    .run = run,
};
