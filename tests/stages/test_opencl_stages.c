/* Every OpenCL stage equals the reference, for each variant. A plan runs whole, with its entries
 * fused, and then cut short after each stage, which leaves that stage nothing to fuse with. */
#include <stdlib.h>

#include "opencl/stages/sgm.h"
#include "stages/stage_check.h"
#include "support/rigs.h"
#include "support/variants.h"

typedef struct opencl_runner {
    gpu gpu;
    pipeline pipeline;
    const stereo_frame *frame;
    int height, next_step;
    gpu_planes planes;
    cl_mem copied; /* the buffer that `copy` holds */
    uint8_t *copy;
} opencl_runner;

static gpu_image upload(opencl_runner *self, const void *rows, size_t stride, size_t last_row) {
    const size_t bytes = stride * (self->height - 1) + last_row;
    return (gpu_image){rows ? gpu_filled_buffer(&self->gpu, rows, bytes) : NULL, stride};
}

static size_t bytes_in(cl_mem buffer) {
    size_t bytes = 0;
    assert_int_equal(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL), 0);
    return bytes;
}

static void download(opencl_runner *self, cl_mem buffer, void *to) {
    if (buffer)
        assert_int_equal(clEnqueueReadBuffer(self->gpu.queue, buffer, CL_TRUE, 0, bytes_in(buffer),
                                             to, 0, NULL, NULL),
                         CL_SUCCESS);
}

static void begin(void *runner, const stereo_frame *frame) {
    opencl_runner *self = runner;
    const view_shape views = self->pipeline.plan.views;
    const size_t width = views.transposed ? views.size.height : views.size.width;
    self->height = views.transposed ? views.size.width : views.size.height;
    self->frame = frame;
    self->next_step = 0;
    self->planes = pipeline_begin((gpu_frame){
        upload(self, frame->left, frame->left_stride, width),
        upload(self, frame->right, frame->right_stride, width),
        upload(self, frame->disparity, frame->disparity_stride, frame->disparity_stride),
        upload(self, frame->confidence, frame->confidence_stride, frame->confidence_stride),
        upload(self, frame->mask, frame->mask_stride, width)});
}

static int run(void *runner, int first) {
    opencl_runner *self = runner;
    const gpu_step *step = &self->pipeline.steps[self->next_step];
    assert_int_equal(step->first, first);
    pipeline_enqueue_step(&self->pipeline, self->next_step++, &self->planes);
    EXPECT_OK(self->gpu.status, self->gpu.error);
    download(self, self->planes.frame.map.buffer, self->frame->disparity);
    download(self, self->planes.frame.confidence.buffer, self->frame->confidence);
    self->copied = NULL;
    return step->last;
}

static const void *row_of(opencl_runner *self, gpu_image image, size_t y) {
    if (self->copied != image.buffer) {
        free(self->copy);
        self->copy = malloc(bytes_in(image.buffer));
        download(self, self->copied = image.buffer, self->copy);
    }
    return self->copy + y * image.stride;
}

static uint32_t byte_at(opencl_runner *self, gpu_image image, int x, int y) {
    return ((const uint8_t *)row_of(self, image, y))[x];
}

static uint32_t feature_at(opencl_runner *self, plane_place at) {
    const pipeline *stages = &self->pipeline;
    const gpu_gradients *gradients = &stages->gradients;
    if (stages->params->method == STEREO_METHOD_SAD)
        return byte_at(self, (gpu_image){gradients->planes, stages->pitch},
                       (at.view ? gradients->right_origin : gradients->left_origin) + at.x,
                       at.view * stages->size.height + at.y);
    if (stages->learned) {
        const int width = stages->size.width;
        const int last = stages->params->min_disparity + stages->params->disparities - 1;
        const uint32_t *row = row_of(self, (gpu_image){stages->learned, width * sizeof(cl_uint)},
                                     at.view * stages->size.height + at.y);
        return row[clamp_int(at.x - at.view * last, 0, width - 1)];
    }
    const sgm_state *sgm = stages->steps[self->next_step - 1].state;
    const int right = sgm->pitch + sgm->shape.padded_range;
    const gpu_image descriptors = {sgm->descriptors, (sgm->pitch + right) * sizeof(cl_uint)};
    const uint32_t *row = row_of(self, descriptors, at.y);
    return at.view ? row[right + at.x - (stages->params->disparities - 1)] : row[at.x];
}

static uint32_t sample(void *runner, plane_place at) {
    opencl_runner *self = runner;
    switch (at.plane) {
    case PLANE_LEFT:
        return byte_at(self, self->planes.left, at.x, at.y);
    case PLANE_RIGHT:
        return byte_at(self, self->planes.right, at.x, at.y);
    case PLANE_FEATURES:
        return feature_at(self, at);
    case PLANE_CONFIDENCE:
        return byte_at(self, self->planes.confidence, at.x, at.y);
    default:
        return ((const int16_t *)row_of(self, self->planes.map, at.y))[at.x];
    }
}

static unsigned stages_seen_alone;

static void check_first_stages(opencl_runner *self, const stage_check *check, int count) {
    const variant *kernels = NULL;
    assert_int_equal(variant_choose(&self->gpu.device, variant_config().variant, &kernels, NULL),
                     0);
    plan cut = check->plan;
    cut.count = count;
    assert_true(pipeline_build(&self->pipeline, &self->gpu, kernels, &cut));
    EXPECT_OK(self->gpu.status, self->gpu.error);
    const stage_runner runner = {kernels->name, self, PLANE_COST, begin, run, sample};
    assert_true(stages_are_exact(check, runner, count));
    for (int i = 0; i < self->pipeline.step_count; i++)
        if (self->pipeline.steps[i].first == self->pipeline.steps[i].last)
            stages_seen_alone |= 1u << cut.stages[self->pipeline.steps[i].first].kind;
    pipeline_destroy(&self->pipeline);
    gpu_clear(&self->gpu);
}

static void check_pair(opencl_runner *self, rng *random, const stereo_params *params, int round) {
    const int width = rng_between(random, 1, 100), height = rng_between(random, 1, 45);
    const test_pair pair = make_pair(random, width, height, SCENERY_MISALIGNED, params);
    stereo_rig *rig = round % 2 ? random_rig(random, width, height) : NULL;
    const stereo_config config = {.rig = rig,
                                  .output = rng_between(random, 0, 1),
                                  .confidence = round % 3 != 2,
                                  .mask = round % 7 < 3};
    stage_check check = stage_check_open(pair, config, params);
    int matching = 0;
    while (!(check.plan.stages[matching].writes & PLANE_COST))
        matching++;
    for (int count = matching + 1; count <= check.plan.count; count++)
        check_first_stages(self, &check, count);
    stage_check_close(&check);
    stereo_rig_destroy(rig);
    free_pair(pair);
}

static void each_stage_equals_the_reference(void **state) {
    (void)state;
    device target;
    opencl_runner self = {0};
    assert_int_equal(device_choose(NULL, &target, NULL), STEREO_OK);
    gpu_open(&self.gpu, &target, NULL);
    stages_seen_alone = 0;
    rng random = rng_for(1);
    for (int round = 0; round < test_rounds(24); round++) {
        stereo_params params = round < 12
                                   ? preset_params(STEREO_METHOD_SAD, STEREO_PRESET_DENSE, 64)
                                   : preset_params(STEREO_METHOD_SGM, STEREO_PRESET_DENSE, 64);
        vary_thresholds(&random, &params);
        vary_penalties(&random, &params);
        params.fill = round % 4 < 2;
        params.min_confidence = round % 5 < 2 ? rng_between(&random, 1, 255) : 0;
        params.temporal = round % 5 == 1;
        params.refine = round == 20 || round == 21;
        if (round == 5 || round == 7) /* so that the later filters have entries of their own */
            params.lr_tolerance = -1;
        if (round == 5)
            params.min_texture = params.range_check = 0;
        check_pair(&self, &random, &params, round);
    }
    gpu_close(&self.gpu);
    free(self.copy);
    /* These two are always one entry, but each has its own plane to compare. */
    stages_seen_alone |= 1u << STAGE_CENSUS | 1u << STAGE_SGM;
    assert_int_equal(stages_seen_alone, (1u << STAGE_KINDS) - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_stage_equals_the_reference)};
    return run_for_each_variant(tests, COUNT_OF(tests));
}
