#include <stereo/timing.h>

#include <stdlib.h>
#include <string.h>

#include "api/arguments.h"
#include "api/matcher.h"
#include "core/clock.h"
#include "core/difference.h"
#include "core/error.h"
#include "geometry/rig.h"
#include "opencl/runtime/status.h"

enum {
    WARM_UP_MS = 100, /* a GPU takes this long to raise its clocks */
    BUDGET_MS = 300,
    MIN_RUNS = 5, /* made even past the budget, until the hard limit */
    HARD_LIMIT_MS = 1500,
    MAX_DEFAULT_RUNS = 2000,
    MAX_WANTED_RUNS = 1000000,
    POISON = 0x5a /* fills the outputs before the timed runs, so that an unwritten pixel shows */
};

enum {
    LEFT,
    RIGHT,
    DISPARITY,
    CONFIDENCE,
    MAX_PLANES
};

/* Packed planes. Those on the device exist for a resident job only. */
typedef struct timed_job {
    stereo_matcher *matcher;
    cl_command_queue queue; /* NULL unless resident */
    int planes;
    size_t bytes[MAX_PLANES];
    void *host[MAX_PLANES];
    cl_mem device[MAX_PLANES];
    stereo_error *error;
} timed_job;

static stereo_status check_call(const timed_job *job, const char *call, cl_int code) {
    return code ? opencl_failure(job->error, call, code) : STEREO_OK;
}

static stereo_status allocate_plane(timed_job *job, int plane) {
    const size_t bytes = job->bytes[plane];
    if (!job->queue)
        return stereo_matcher_buffer(job->matcher, bytes, &job->host[plane], job->error);
    if (!(job->host[plane] = malloc(bytes)))
        return out_of_memory(job->error);
    cl_context context = NULL;
    cl_int code =
        clGetCommandQueueInfo(job->queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (code)
        return check_call(job, "clGetCommandQueueInfo", code);
    job->device[plane] = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    return check_call(job, "clCreateBuffer", code);
}

static void release_resident_planes(timed_job *job) {
    clFinish(job->queue);
    for (int plane = 0; plane < job->planes; plane++) {
        if (job->device[plane])
            clReleaseMemObject(job->device[plane]);
        free(job->host[plane]);
    }
}

static stereo_status upload(const timed_job *job, int plane) {
    if (!job->queue)
        return STEREO_OK;
    return check_call(job, "clEnqueueWriteBuffer",
                      clEnqueueWriteBuffer(job->queue, job->device[plane], CL_TRUE, 0,
                                           job->bytes[plane], job->host[plane], 0, NULL, NULL));
}

static stereo_status download(const timed_job *job, int plane) {
    if (!job->queue)
        return STEREO_OK;
    return check_call(job, "clEnqueueReadBuffer",
                      clEnqueueReadBuffer(job->queue, job->device[plane], CL_TRUE, 0,
                                          job->bytes[plane], job->host[plane], 0, NULL, NULL));
}

static stereo_status load_image(const timed_job *job, int plane, const char *image, size_t stride) {
    const stereo_config *config = &job->matcher->config;
    const size_t width = config->width;
    for (int y = 0; y < config->height; y++)
        memcpy((char *)job->host[plane] + y * width, image + y * stride, width);
    return upload(job, plane);
}

static stereo_status prepare(timed_job *job, const stereo_frame *frame) {
    stereo_status status = STEREO_OK;
    for (int plane = 0; plane < job->planes && !status; plane++)
        status = allocate_plane(job, plane);
    if (!status)
        status = load_image(job, LEFT, frame->left, frame->left_stride);
    return status ? status : load_image(job, RIGHT, frame->right, frame->right_stride);
}

static stereo_frame host_frame(const timed_job *job) {
    return (stereo_frame){.size = sizeof(stereo_frame),
                          .left = job->host[LEFT],
                          .right = job->host[RIGHT],
                          .disparity = job->host[DISPARITY],
                          .confidence = job->host[CONFIDENCE]};
}

/* Each run is a first frame, as the expected result was. */
static stereo_status run_once(const timed_job *job) {
    stereo_status status = stereo_matcher_reset(job->matcher, job->error);
    if (status)
        return status;
    if (!job->queue) {
        const stereo_frame frame = host_frame(job);
        return stereo_match(job->matcher, &frame, job->error);
    }
    const stereo_opencl_frame frame = {.size = sizeof frame,
                                       .left = job->device[LEFT],
                                       .right = job->device[RIGHT],
                                       .disparity = job->device[DISPARITY],
                                       .confidence = job->device[CONFIDENCE]};
    status = stereo_opencl_enqueue(job->matcher, &frame, job->error);
    return status ? status : check_call(job, "clFinish", clFinish(job->queue));
}

static stereo_status warm_up(const timed_job *job) {
    double start = now_ms();
    stereo_status status = run_once(job);
    if (now_ms() - start > HARD_LIMIT_MS)
        return status;
    /* The first run may have been spent compiling, with the device idle. */
    for (start = now_ms(); !status && now_ms() - start < WARM_UP_MS;)
        status = run_once(job);
    return status;
}

static int compare_times(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Interpolates between the two nearest of the sorted times. */
static double quantile(const double *times, int count, double share) {
    const double rank = share * (count - 1);
    const int below = (int)rank, above = below + (below < rank);
    return times[below] + (rank - below) * (times[above] - times[below]);
}

static void summarise(double *times, int count, stereo_timing *timing) {
    qsort(times, count, sizeof *times, compare_times);
    timing->runs = count;
    timing->fastest_ms = times[0];
    timing->lower_quartile_ms = quantile(times, count, 0.25);
    timing->median_ms = quantile(times, count, 0.5);
    timing->upper_quartile_ms = quantile(times, count, 0.75);
    timing->slowest_ms = times[count - 1];
}

static stereo_status time_runs(const timed_job *job, stereo_timing *timing) {
    const int most = timing->wanted_runs ? timing->wanted_runs : MAX_DEFAULT_RUNS;
    double *times = malloc(most * sizeof *times), spent = 0;
    if (!times)
        return out_of_memory(job->error);
    stereo_status status;
    int runs = 0;
    do {
        const double start = now_ms();
        status = run_once(job);
        spent += times[runs++] = now_ms() - start;
    } while (!status && runs < most &&
             (timing->wanted_runs || spent < (runs < MIN_RUNS ? HARD_LIMIT_MS : BUDGET_MS)));
    summarise(times, runs, timing);
    free(times);
    return status;
}

/* Leaves the last timed run's outputs in the host planes. */
static stereo_status measure(const timed_job *job, stereo_timing *timing) {
    stereo_status status = warm_up(job);
    for (int plane = DISPARITY; plane < job->planes && !status; plane++) {
        memset(job->host[plane], POISON, job->bytes[plane]);
        status = upload(job, plane);
    }
    if (!status)
        status = time_runs(job, timing);
    for (int plane = DISPARITY; plane < job->planes && !status; plane++)
        status = download(job, plane);
    return status;
}

stereo_status stereo_matcher_time(stereo_matcher *matcher, const stereo_frame *given_frame,
                                  stereo_timing *given_timing, stereo_difference *difference,
                                  stereo_error *error) {
    stereo_status status = matcher_check(matcher, error);
    if (status)
        return status;
    if (matcher->config.input_bits != 8)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "timing needs a matcher for 8-bit images");
    const stereo_config *config = &matcher->config;
    stereo_frame expected;
    stereo_timing timing;
    if (accept_frame(config, given_frame, &expected, error) ||
        accept_struct("stereo_timing", given_timing, &timing, sizeof timing, error) ||
        check_range("resident", timing.resident, 0, 1, error) ||
        check_range("the number of runs", timing.wanted_runs, 0, MAX_WANTED_RUNS, error) ||
        check_struct("stereo_difference", difference, error))
        return STEREO_ERROR_ARGUMENT;
    if (matcher->in_flight)
        return FAIL(error, STEREO_ERROR_QUEUE, "frames are in flight; stereo_wait for them first");

    const stereo_config map = shape_of_results(config);
    const size_t pixels = (size_t)config->width * config->height;
    const size_t map_pixels = (size_t)map.width * map.height;
    timed_job job = {
        .matcher = matcher,
        .queue = timing.resident ? stereo_opencl_queue(matcher) : NULL,
        .planes = config->confidence ? MAX_PLANES : CONFIDENCE,
        .bytes = {pixels, pixels, map_pixels * output_sample_bytes(config->output), map_pixels},
        .error = error};
    status = prepare(&job, &expected);
    if (!status)
        status = measure(&job, &timing);
    if (!status) {
        const stereo_frame found = host_frame(&job);
        const stereo_difference compared = frames_difference(&map, &found, &expected);
        return_struct(&compared, sizeof compared, difference);
        return_struct(&timing, sizeof timing, given_timing);
    }
    if (job.queue)
        release_resident_planes(&job);
    return status;
}
