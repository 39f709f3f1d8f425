/* Runs the census and semi-global matching once, on one thread, for neon_model.py to trace.
 *
 * usage: sgm_frame WIDTH HEIGHT DISPARITIES */
#include <stdlib.h>

#include "stages/cpu_runner.h"

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    const extent size = {(int)strtol(argv[1], NULL, 10), (int)strtol(argv[2], NULL, 10)};
    const stereo_params params =
        preset_params(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, (int)strtol(argv[3], NULL, 10));
    rng random = rng_for(1);
    const test_pair pair = make_pair(&random, size.width, size.height, SCENERY_SURFACES, &params);
    const plan stages = plan_make((view_shape){.size = size}, &(stereo_config){0}, &params);
    cpu_pipeline pipeline;
    cpu_runner(&pipeline, &stages, cpu_kernels_at(0), 1);
    cpu_pipeline_begin(&pipeline, &(stereo_frame){.left = pair.left,
                                                  .right = pair.right,
                                                  .left_stride = pair.left_stride,
                                                  .right_stride = pair.right_stride});
    for (int i = 0; stages.stages[i].writes & (PLANE_FEATURES | PLANE_COST); i++)
        cpu_pipeline_run_stage(&pipeline, i);
    cpu_pipeline_destroy(&pipeline);
    free_pair(pair);
    return 0;
}
