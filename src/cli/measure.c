#include "cli/measure.h"

#include <stdlib.h>
#include <string.h>

#include <stereo/opencl.h>

#include "core/clock.h"
#include "core/error.h"

enum {
    WARM_UP_MS = 100, /* a GPU takes this long to raise its clocks */
    BUDGET_MS = 300,
    MIN_RUNS = 5, /* made even past the budget, until the hard limit */
    HARD_LIMIT_MS = 1500,
    MAX_RUNS = 2000,
    DIRT = 0x5a /* fills the output before the timed runs, so that a pixel left out shows */
};

typedef struct timed_job {
    stereo_matcher *matcher;
    size_t image_bytes, map_bytes;
    stereo_frame frame;
    cl_command_queue queue;
    stereo_opencl_frame resident;
    stereo_error *error;
} timed_job;

typedef stereo_status (*job_step)(timed_job *job);

/* One way through the matcher. `fetch` leaves the output in frame.disparity. */
typedef struct timed_path {
    job_step run, dirty, fetch;
} timed_path;

static stereo_status check_cl(const timed_job *job, cl_int code, const char *call) {
    if (code == CL_SUCCESS)
        return STEREO_OK;
    return FAIL(job->error, STEREO_ERROR_DEVICE,
                "%s failed with OpenCL error %d; try a smaller --size or another --device", call,
                code);
}

static stereo_status run_host(timed_job *job) {
    return stereo_match(job->matcher, &job->frame, job->error);
}

static stereo_status dirty_host(timed_job *job) {
    memset(job->frame.disparity, DIRT, job->map_bytes);
    return STEREO_OK;
}

static stereo_status run_resident(timed_job *job) {
    stereo_status status = stereo_opencl_enqueue(job->matcher, &job->resident, job->error);
    return status != STEREO_OK ? status : check_cl(job, clFinish(job->queue), "clFinish");
}

static stereo_status upload(timed_job *job, cl_mem buffer, const void *data, size_t bytes) {
    cl_int code = clEnqueueWriteBuffer(job->queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL);
    return check_cl(job, code, "clEnqueueWriteBuffer");
}

static stereo_status dirty_resident(timed_job *job) {
    dirty_host(job);
    return upload(job, job->resident.disparity, job->frame.disparity, job->map_bytes);
}

static stereo_status fetch_resident(timed_job *job) {
    cl_int code = clEnqueueReadBuffer(job->queue, job->resident.disparity, CL_TRUE, 0,
                                      job->map_bytes, job->frame.disparity, 0, NULL, NULL);
    return check_cl(job, code, "clEnqueueReadBuffer");
}

static const timed_path HOST_PATH = {run_host, dirty_host, NULL};
static const timed_path RESIDENT_PATH = {run_resident, dirty_resident, fetch_resident};

static int compare_times(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static stereo_status warm_up(timed_job *job, job_step run) {
    double start = now_ms();
    stereo_status status = run(job);
    if (now_ms() - start > HARD_LIMIT_MS)
        return status;
    /* The first run may have been spent compiling, with the device idle. */
    for (start = now_ms(); status == STEREO_OK && now_ms() - start < WARM_UP_MS;)
        status = run(job);
    return status;
}

static stereo_status time_runs(timed_job *job, job_step run, timing *result) {
    double times[MAX_RUNS], spent = 0;
    int runs = 0;
    do {
        double start = now_ms();
        stereo_status status = run(job);
        times[runs] = now_ms() - start;
        if (status != STEREO_OK)
            return status;
        spent += times[runs++];
    } while (runs < MAX_RUNS && spent < (runs < MIN_RUNS ? HARD_LIMIT_MS : BUDGET_MS));
    qsort(times, (size_t)runs, sizeof *times, compare_times);
    *result = (timing){.median_ms = (times[(runs - 1) / 2] + times[runs / 2]) / 2, .runs = runs};
    return STEREO_OK;
}

static stereo_status time_path(timed_job *job, const timed_path *path,
                               const disparity_map *reference, timing *result) {
    stereo_status status = warm_up(job, path->run);
    if (status == STEREO_OK)
        status = path->dirty(job);
    if (status == STEREO_OK)
        status = time_runs(job, path->run, result);
    if (status == STEREO_OK && path->fetch)
        status = path->fetch(job);
    if (status == STEREO_OK)
        result->difference =
            compare_with_reference(&(disparity_map){.values = job->frame.disparity}, reference);
    return status;
}

static stereo_status make_host_frame(timed_job *job, const image_pair *pair) {
    void *left, *right;
    stereo_status status = stereo_matcher_buffer(job->matcher, job->image_bytes, &left, job->error);
    if (status == STEREO_OK)
        status = stereo_matcher_buffer(job->matcher, job->image_bytes, &right, job->error);
    if (status != STEREO_OK)
        return status;
    job->frame.left = memcpy(left, pair->left.grey, job->image_bytes);
    job->frame.right = memcpy(right, pair->right.grey, job->image_bytes);
    return stereo_matcher_buffer(job->matcher, job->map_bytes, &job->frame.disparity, job->error);
}

static stereo_status make_device_buffer(timed_job *job, const void *data, size_t bytes,
                                        cl_mem *buffer) {
    cl_context context;
    cl_int code =
        clGetCommandQueueInfo(job->queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (code != CL_SUCCESS)
        return check_cl(job, code, "clGetCommandQueueInfo");
    *buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    return code == CL_SUCCESS ? upload(job, *buffer, data, bytes)
                              : check_cl(job, code, "clCreateBuffer");
}

static stereo_status time_resident(timed_job *job, const disparity_map *reference, timing *result) {
    cl_mem *buffers[] = {&job->resident.left, &job->resident.right, &job->resident.disparity};
    const void *contents[] = {job->frame.left, job->frame.right, job->frame.disparity};
    const size_t bytes[] = {job->image_bytes, job->image_bytes, job->map_bytes};
    stereo_status status = STEREO_OK;
    for (int i = 0; status == STEREO_OK && i < 3; i++)
        status = make_device_buffer(job, contents[i], bytes[i], buffers[i]);
    if (status == STEREO_OK)
        status = time_path(job, &RESIDENT_PATH, reference, result);
    clFinish(job->queue);
    for (int i = 0; i < 3; i++)
        if (*buffers[i])
            clReleaseMemObject(*buffers[i]);
    return status;
}

stereo_status measure(stereo_matcher *matcher, const image_pair *pair,
                      const disparity_map *reference, measurement *result, stereo_error *error) {
    timed_job job = {.matcher = matcher,
                     .image_bytes = image_pixels(&pair->left),
                     .map_bytes = image_pixels(&pair->left) * sizeof(int16_t),
                     .frame = {.size = sizeof job.frame},
                     .queue = stereo_opencl_queue(matcher),
                     .resident = {.size = sizeof job.resident},
                     .error = error};
    stereo_status status = make_host_frame(&job, pair);
    if (status == STEREO_OK)
        status = time_path(&job, &HOST_PATH, reference, &result->host);
    if (status != STEREO_OK)
        return status;
    result->resident = result->host;
    return job.queue ? time_resident(&job, reference, &result->resident) : STEREO_OK;
}
