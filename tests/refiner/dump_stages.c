/* dump_stages WIDTH HEIGHT MIN_DISPARITY DISPARITIES < two grey images
 *
 * Runs the reference with the refiner, and writes both views' descriptors, the measured and the
 * filled map, and the refined map with its confidence. */
#include <stdio.h>
#include <stdlib.h>

#include "reference/reference.h"

static void dump(const reference *stages, const void *plane, size_t pixel_bytes) {
    fwrite(plane, pixel_bytes, (size_t)pixels_in(stages->size), stdout);
}

static void run_and_dump(reference *stages, const stereo_frame *frame) {
    reference_begin(stages, frame);
    int index = 0;
    while (stages->plan.stages[index].kind != STAGE_REFINE)
        reference_run_stage(stages, index++);
    dump(stages, stages->descriptors[0], sizeof(uint32_t));
    dump(stages, stages->descriptors[1], sizeof(uint32_t));
    dump(stages, stages->measured.disparity, sizeof(int16_t));
    dump(stages, stages->map, sizeof(int16_t));
    reference_run_stage(stages, index);
    dump(stages, stages->map, sizeof(int16_t));
    dump(stages, stages->confidence, 1);
}

static int number(const char *text) {
    return (int)strtol(text, NULL, 10);
}

int main(int argc, char **argv) {
    stereo_params params = {.size = sizeof params};
    if (argc != 5 || stereo_params_preset(&params, STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, NULL))
        return EXIT_FAILURE;
    const extent size = {number(argv[1]), number(argv[2])};
    params.min_disparity = number(argv[3]);
    params.disparities = number(argv[4]);
    params.refine = 1;

    reference stages = {.plan =
                            plan_make((view_shape){.size = size}, &(stereo_config){0}, &params)};
    const size_t pixels = (size_t)pixels_in(size);
    uint8_t *images = arena_take(&stages.memory, 2, pixels);
    const bool ready = reference_create(&stages) && fread(images, pixels, 2, stdin) == 2;
    if (ready)
        run_and_dump(&stages, &(stereo_frame){.left = images,
                                              .left_stride = size.width,
                                              .right = images + pixels,
                                              .right_stride = size.width});
    reference_destroy(&stages);
    return ready ? EXIT_SUCCESS : EXIT_FAILURE;
}
