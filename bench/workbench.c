#include "workbench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    WARM_UP_MS = 60,
    MEASURE_MS = 60,
    MIN_RUNS = 5,
    MAX_RUNS = 2000
};

void require(stereo_status status, const stereo_error *error) {
    if (status) {
        fprintf(stderr, "%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

static void require_cl(workbench *self, const char *call, cl_int code) {
    gpu_check(&self->gpu, call, code);
    require(self->gpu.status, &self->gpu.error);
}

static size_t image_pixels(const stereo_image *view) {
    return (size_t)view->width * (size_t)view->height;
}

static size_t map_bytes(const workbench *self) {
    return image_pixels(self->views.left) * sizeof(int16_t);
}

static void write_buffer(workbench *self, cl_mem buffer, const void *data, size_t bytes) {
    require_cl(
        self, "clEnqueueWriteBuffer",
        clEnqueueWriteBuffer(self->gpu.queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL));
}

static cl_mem upload_view(workbench *self, const stereo_image *view) {
    cl_mem buffer = gpu_buffer(&self->gpu, image_pixels(view));
    write_buffer(self, buffer, view->pixels, image_pixels(view));
    return buffer;
}

void workbench_open(workbench *self, const char *left_path, const char *right_path) {
    *self = (workbench){.frame.size = sizeof self->frame};
    device target;
    stereo_error error;
    require(device_choose(NULL, &target, &error), &error);
    gpu_open(&self->gpu, &target, NULL);
    self->gpu.queue = gpu_extra_queue(&self->gpu, CL_QUEUE_PROFILING_ENABLE);
    self->views = grey_views_load(left_path, right_path);
    self->frame.left = upload_view(self, self->views.left);
    self->frame.right = upload_view(self, self->views.right);
    self->frame.disparity = gpu_buffer(&self->gpu, map_bytes(self));
    self->config = (stereo_config){.size = sizeof self->config,
                                   .width = self->views.left->width,
                                   .height = self->views.left->height,
                                   .output = STEREO_OUTPUT_FIXED16};
    self->expected = gpu_pinned(&self->gpu, map_bytes(self));
    self->actual = gpu_pinned(&self->gpu, map_bytes(self));
    require(self->gpu.status, &self->gpu.error);
    printf("%s, %dx%d\n", target.info.name, self->views.left->width, self->views.left->height);
}

void workbench_close(workbench *self) {
    gpu_close(&self->gpu);
    grey_views_free(&self->views);
}

stereo_matcher *workbench_matcher(workbench *self, const stereo_params *params,
                                  const char *variant_name) {
    stereo_config config = self->config;
    config.variant = variant_name;
    stereo_matcher *matcher = NULL;
    stereo_error error;
    require(stereo_opencl_matcher_create(&config, params, self->gpu.queue, &matcher, &error),
            &error);
    return matcher;
}

void run_matcher_job(void *job) {
    const matcher_job *self = job;
    stereo_error error;
    require(stereo_opencl_enqueue(self->matcher, &self->bench->frame, &error), &error);
    require_cl(self->bench, "clFinish", clFinish(self->bench->gpu.queue));
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median_of(double *values, int count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count / 2];
}

double median_ms(workbench *self, void (*run)(void *), void *job) {
    run(job);
    for (const double start = now_ms(); now_ms() - start < WARM_UP_MS;)
        run(job);
    memset(self->actual, 0x5a, map_bytes(self));
    write_buffer(self, self->frame.disparity, self->actual, map_bytes(self));

    double times[MAX_RUNS], total = 0;
    int count = 0;
    while (count < MIN_RUNS || (count < MAX_RUNS && total < MEASURE_MS)) {
        const double start = now_ms();
        run(job);
        total += times[count++] = now_ms() - start;
    }
    return median_of(times, count);
}

static void compute_expected(workbench *self, const stereo_params *params) {
    stereo_config config = self->config;
    config.backend = STEREO_BACKEND_REFERENCE;
    const stereo_frame frame = {.size = sizeof frame,
                                .left = self->views.left->pixels,
                                .right = self->views.right->pixels,
                                .disparity = self->expected};
    stereo_matcher *matcher = NULL;
    stereo_error error;
    require(stereo_matcher_create(&config, params, &matcher, &error), &error);
    require(stereo_match(matcher, &frame, &error), &error);
    stereo_matcher_destroy(matcher);
    self->expected_for = *params;
}

bool workbench_verify(workbench *self, const stereo_params *params) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): at worst the map is made again */
    if (memcmp(&self->expected_for, params, sizeof *params) != 0)
        compute_expected(self, params);
    require_cl(self, "clEnqueueReadBuffer",
               clEnqueueReadBuffer(self->gpu.queue, self->frame.disparity, CL_TRUE, 0,
                                   map_bytes(self), self->actual, 0, NULL, NULL));
    return memcmp(self->actual, self->expected, map_bytes(self)) == 0;
}
