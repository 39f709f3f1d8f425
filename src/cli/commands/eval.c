/* stereo eval: scores a disparity map, or a folder of them, against the truth. */
#include "commands/command.h"
#include "commands/data_set.h"
#include "commands/evaluation.h"

static exit_status run(const options *given, int operand_count, const char *const *operands) {
    if (operand_count != 2)
        return STOP(EXIT_USAGE,
                    "eval takes 2 file names, ESTIMATE and TRUTH, or 2 folders, but got %d",
                    operand_count);
    if (is_folder(operands[0]) && is_folder(operands[1]))
        return evaluate_folders(given, operands[0], operands[1]);
    evaluation job = {.estimate.path = operands[0], .truth.path = operands[1]};
    const exit_status status = evaluate(given, 0, &job);
    if (status != EXIT_DONE)
        return status;
    if (given->json)
        print_score_json(NULL, &job);
    else
        print_score_summary(&job);
    return EXIT_DONE;
}

const command EVAL_COMMAND = {
    .name = "eval",
    .operands = "ESTIMATE TRUTH",
    .purpose = "score a map against the truth",
    .details = "The maps are PFM, .npy, float TIFF, or scaled PNG or PGM with 0 for invalid.\n"
               "Two folders give a table of scenes. The second holds maps of the same names, or\n"
               "is a Middlebury, ETH3D or KITTI download.\n"
               "bad-N is an error over N pixels, and D1 one over both 3 pixels and 5%.\n"
               "  wrong         of all scored pixels, holes apart (Middlebury's bad)\n"
               "  with holes    holes count as wrong (Middlebury's totbad)\n"
               "  among valid   holes are left out\n"
               "  holes filled  from the background, as KITTI ranks\n"
               "\n"
               "Examples:\n"
               "  stereo eval out.pfm disp0GT.pfm --mask mask0nocc.png\n"
               "  stereo eval out.png disp_occ_0/000000_10.png --error-picture errors.png\n"
               "  stereo eval results MiddEval3/trainingQ\n"
               "  stereo eval out.pfm truedisp.pgm --truth-scale 16\n",
    .option_groups = GROUP_GENERAL | GROUP_EVAL,
    .run = run,
};
