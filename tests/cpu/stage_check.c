#include "cpu/stage_check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DIRT = 0x5a
};

static void *allocate(size_t bytes) {
    void *block = malloc(bytes);
    if (!block)
        abort();
    return memset(block, DIRT, bytes);
}

static size_t pixels_of(test_pair pair) {
    return (size_t)pair.width * pair.height;
}

stage_check stage_check_open(test_pair pair, const stereo_params *params) {
    const size_t stride = (pair.width + pair.left_stride % 3) * sizeof(float);
    return (stage_check){.pair = pair,
                         .params = *params,
                         .frame = {.left = pair.left,
                                   .right = pair.right,
                                   .left_stride = pair.left_stride,
                                   .right_stride = pair.right_stride,
                                   .disparity = allocate(stride * pair.height),
                                   .disparity_stride = stride,
                                   .confidence = allocate((pair.width + 1) * (size_t)pair.height),
                                   .confidence_stride = pair.width + 1}};
}

void stage_check_close(stage_check *self) {
    for (int i = 0; i < MAX_CPU_STAGES; i++)
        free(self->expected[i]);
    free(self->frame.disparity);
    free(self->frame.confidence);
}

void create_pipeline(const stage_check *self, stereo_config config, const cpu_kernels *kernels,
                     cpu_pipeline *pipeline) {
    config.width = self->pair.width;
    config.height = self->pair.height;
    config.confidence = self->params.fill || self->params.align_rows;
    if (!cpu_pipeline_create(pipeline, &config, &self->params, kernels))
        abort();
}

/* The parameters with which the reference stops after that stage. */
static stereo_params params_up_to(const cpu_pipeline *pipeline, int stage) {
    stereo_params params = pipeline->params;
    for (int later = stage + 1; later < pipeline->stage_count; later++) {
        if (pipeline->stages[later] == &CPU_LR_CHECK)
            params.lr_tolerance = -1;
        if (pipeline->stages[later] == &CPU_SPECKLE)
            params.speckle_size = 0;
        if (pipeline->stages[later] == &CPU_MEDIAN)
            params.fill = 0;
    }
    return params;
}

static const int16_t *expected_map(stage_check *self, const cpu_pipeline *pipeline, int stage) {
    if (self->expected[stage])
        return self->expected[stage];
    const stereo_params params = params_up_to(pipeline, stage);
    const stereo_config config = {
        .width = self->pair.width, .height = self->pair.height, .output = STEREO_OUTPUT_FIXED16};
    stereo_frame frame = self->frame;
    frame.disparity = self->expected[stage] = allocate(pixels_of(self->pair) * sizeof(int16_t));
    frame.disparity_stride = config.width * sizeof(int16_t);
    frame.confidence = NULL;
    backend *reference = NULL;
    if (reference_backend_create(&config, &params, &reference, NULL) ||
        reference->submit(reference, 0, &frame, NULL))
        abort();
    reference->destroy(reference);
    return frame.disparity;
}

static bool are_same(const void *actual, const void *expected, size_t bytes, size_t stride) {
    for (size_t i = 0; i < bytes; i++)
        if (((const char *)actual)[i] != ((const char *)expected)[i]) {
            printf("byte %zu of row %zu differs\n", i % stride, i / stride);
            return false;
        }
    return true;
}

static bool view_is_exact(const cpu_pipeline *pipeline, grey_image image, padded_image filtered,
                          bool mirrored) {
    const int width = pipeline->size.width;
    const size_t pixels = (size_t)width * pipeline->size.height;
    uint8_t *expected = allocate(pixels), *actual = allocate(pixels);
    reference_prefilter(pipeline->size, image.pixels, image.stride, pipeline->params.prefilter_cap,
                        expected);
    for (size_t i = 0; i < pixels; i++)
        actual[i] = filtered.pixels[i / width * filtered.stride +
                                    (mirrored ? width - 1 - i % width : i % width)];
    const bool same = are_same(actual, expected, pixels, width);
    free(actual);
    free(expected);
    return same;
}

static uint32_t descriptor_at(census_planes planes, int column, int y) {
    const int bits = CENSUS_BITS / planes.count;
    uint32_t descriptor = 0;
    for (int plane = 0; plane < planes.count; plane++)
        descriptor |= (uint32_t)planes_of_row(planes, y)[plane * planes.stride + column]
                      << plane * bits;
    return __builtin_bswap32(descriptor);
}

/* Entry i of a row belongs to column first + i * direction. */
static bool descriptors_are_exact(extent size, grey_image image, census_planes planes, int count,
                                  int first, int direction) {
    const size_t pixels = (size_t)size.width * size.height, row_bytes = count * sizeof(uint32_t);
    uint8_t *gradients = allocate(pixels);
    uint32_t *all = allocate(pixels * sizeof *all);
    uint32_t *expected = allocate(row_bytes * size.height),
             *actual = allocate(row_bytes * size.height);
    reference_census(size, image, gradients, all);
    for (int y = 0; y < size.height; y++)
        for (int i = 0; i < count; i++) {
            const int x = clamp_int(first + i * direction, 0, size.width - 1);
            expected[y * count + i] = all[y * size.width + x];
            actual[y * count + i] = descriptor_at(planes, i, y);
        }
    const bool same = are_same(actual, expected, row_bytes * size.height, row_bytes);
    free(actual), free(expected), free(all), free(gradients);
    return same;
}

static bool census_is_exact(const cpu_pipeline *pipeline) {
    const extent size = pipeline->size;
    const stereo_params *params = &pipeline->params;
    return descriptors_are_exact(size, left_view(pipeline), pipeline->sgm.left, size.width, 0, 1) &&
           descriptors_are_exact(size, right_view(pipeline), pipeline->sgm.candidates,
                                 size.width - 1 + params->disparities,
                                 size.width - 1 - params->min_disparity, -1);
}

/* The medians of the votes would hide a wrong one. */
static bool votes_are_exact(test_pair pair, const cpu_pipeline *pipeline) {
    const probe_grid probes = probe_grid_for(pair.width, pair.height);
    uint8_t *strips = allocate(probe_strip_bytes(pair.width));
    row_alignment expected = {0};
    for (int row = 0; row < probes.rows; row++)
        reference_align_vote(&REFERENCE_PROBING, pipeline->size, &pipeline->params,
                             left_view(pipeline), (grey_image){pair.right, pair.right_stride}, row,
                             strips, &expected);
    free(strips);
    return are_same(pipeline->alignment.votes, expected.votes, sizeof expected.votes,
                    sizeof expected.votes[0]);
}

static bool confidence_is_exact(const stage_check *self, const cpu_pipeline *pipeline) {
    const size_t stride = self->frame.confidence_stride, bytes = stride * self->pair.height;
    const dense_maps maps = {pipeline->map.disparity, pipeline->current};
    uint8_t *expected = allocate(bytes);
    for (int y = 0; y < self->pair.height; y++)
        reference_confidence_row(pipeline->size, maps, y, expected + y * stride);
    const bool same = are_same(self->frame.confidence, expected, bytes, stride);
    free(expected);
    return same;
}

/* Between the rows too. */
static bool output_is_exact(const stage_check *self, const cpu_pipeline *pipeline) {
    const size_t stride = self->frame.disparity_stride, bytes = stride * self->pair.height;
    void *expected = allocate(bytes);
    reference_output(pipeline->size, pipeline->current, pipeline->output, expected, stride);
    const bool same = are_same(self->frame.disparity, expected, bytes, stride);
    free(expected);
    return same;
}

static bool stage_is_exact(stage_check *self, const cpu_pipeline *pipeline, int stage) {
    const test_pair pair = self->pair;
    if (pipeline->stages[stage] == &CPU_PREFILTER)
        return view_is_exact(pipeline, left_view(pipeline), pipeline->left, false) &&
               view_is_exact(pipeline, right_view(pipeline), pipeline->mirrored_right, true);
    if (pipeline->stages[stage] == &CPU_CENSUS)
        return census_is_exact(pipeline);
    if (pipeline->stages[stage] == &CPU_ALIGN)
        return votes_are_exact(pair, pipeline);
    if (pipeline->stages[stage] == &CPU_FILL) /* the reference shows it only after the median */
        return true;
    if (pipeline->stages[stage] == &CPU_CONFIDENCE)
        return confidence_is_exact(self, pipeline);
    if (pipeline->stages[stage] == &CPU_OUTPUT)
        return output_is_exact(self, pipeline);
    return are_same(pipeline->current, expected_map(self, pipeline, stage),
                    pixels_of(pair) * sizeof(int16_t), pair.width * sizeof(int16_t));
}

static void print_case(const cpu_pipeline *pipeline, int stage) {
    const stereo_params *params = &pipeline->params;
    printf("  in %s (%s, %d threads) at %dx%d: method %d, %d disparities from %d, window %d, cap "
           "%d, subpixel %d, uniqueness %d, lr %d, speckle %d within %d, penalties %d and %d\n",
           pipeline->stages[stage]->name, pipeline->kernels->name, pipeline->threads,
           pipeline->size.width, pipeline->size.height, params->method, params->disparities,
           params->min_disparity, params->window, params->prefilter_cap, params->subpixel,
           params->uniqueness, params->lr_tolerance, params->speckle_size, params->speckle_range,
           params->p1, params->p2);
}

bool stages_are_exact(stage_check *self, cpu_pipeline *pipeline) {
    stereo_frame swapped = self->frame;
    swapped.left = self->frame.right, swapped.left_stride = self->frame.right_stride;
    swapped.right = self->frame.left, swapped.right_stride = self->frame.left_stride;
    cpu_pipeline_run(pipeline, &swapped);

    memset(self->frame.disparity, DIRT, self->frame.disparity_stride * self->pair.height);
    memset(self->frame.confidence, DIRT, self->frame.confidence_stride * self->pair.height);
    cpu_pipeline_begin(pipeline, &self->frame);
    for (int stage = 0; stage < pipeline->stage_count; stage++) {
        pipeline->stages[stage]->run(pipeline);
        if (!stage_is_exact(self, pipeline, stage)) {
            print_case(pipeline, stage);
            return false;
        }
    }
    return true;
}
