/* Runs the census and semi-global matching once, on one thread, for neon_model.py to trace. With
 * `verify`, it compares them with the reference instead, which would swamp a trace.
 *
 * usage: sgm_frame WIDTH HEIGHT DISPARITIES [verify] */
#include <stdlib.h>
#include <string.h>

#include "stages/cpu_runner.h"

static int matching_stages(const plan *stages) {
    int count = 0;
    while (stages->stages[count].writes & (PLANE_FEATURES | PLANE_COST))
        count++;
    return count;
}

static void run_once(stage_runner runner, test_pair pair, int count) {
    const stereo_frame frame = {.left = pair.left,
                                .right = pair.right,
                                .left_stride = pair.left_stride,
                                .right_stride = pair.right_stride};
    runner.begin(runner.self, &frame);
    for (int i = 0; i < count; i++)
        runner.run(runner.self, i);
}

static bool is_exact(stage_runner runner, test_pair pair, const stereo_params *params, int count) {
    stage_check subject = stage_check_open(pair, (stereo_config){0}, params);
    const bool exact = stages_are_exact(&subject, runner, count);
    stage_check_close(&subject);
    return exact;
}

int main(int argc, char **argv) {
    const bool verifies = argc == 5 && strcmp(argv[4], "verify") == 0;
    if (argc != 4 && !verifies)
        return 2;
    const extent size = {(int)strtol(argv[1], NULL, 10), (int)strtol(argv[2], NULL, 10)};
    const stereo_params params =
        preset_params(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, (int)strtol(argv[3], NULL, 10));
    rng random = rng_for(1);
    const test_pair pair = make_pair(&random, size.width, size.height, SCENERY_SURFACES, &params);
    const plan stages = plan_make((view_shape){.size = size}, &(stereo_config){0}, &params);
    cpu_pipeline pipeline;
    const stage_runner runner = cpu_runner(&pipeline, &stages, cpu_kernels_at(0), 1);
    bool differs = false;
    if (verifies)
        differs = !is_exact(runner, pair, &params, matching_stages(&stages));
    else
        run_once(runner, pair, matching_stages(&stages));
    cpu_pipeline_destroy(&pipeline);
    free_pair(pair);
    return differs;
}
