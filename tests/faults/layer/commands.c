/* What goes into queues: launches, transfers and waits. */
#include <string.h>
#include <unistd.h>

#include "calls.h"
#include "core/integer.h"

/* The parameters that end most enqueue calls. */
#define EVENTS cl_uint awaited_count, const cl_event *awaited, cl_event *event
#define PASS_EVENTS awaited_count, awaited, event

static bool next_download_is_wrong;
static long pending_us; /* the time that the model would take for the launches so far */

static cl_int enqueued(cl_int code, const cl_event *event) {
    layer.live_events += !code && event;
    return code;
}

static bool is_out_of_memory(void) {
    return layer.model.real_bytes && layer.buffer_bytes > layer.model.real_bytes;
}

static cl_int check_launch(size_t top, const size_t *global, size_t group) {
    const device_model *model = &layer.model;
    const size_t row = global[0] * global[2], items = row * global[1];
    const size_t busy_rows = min_u64(model->busy_rows - min_u64(top, model->busy_rows), global[1]);
    const long us = (long)(row / group * busy_rows) * model->group_us;
    if (model->launch_group && group > model->launch_group)
        return model->launch_error;
    if (is_out_of_memory())
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if ((model->max_events && layer.live_events > model->max_events) ||
        (model->max_items && items > model->max_items) || us > model->watchdog_ms * 1000L)
        return CL_OUT_OF_RESOURCES;
    pending_us += us;
    return CL_SUCCESS;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local, EVENTS) {
    MAY_FAIL();
    const cl_int code = check_launch(offset ? offset[1] : 0, global, local[0]);
    if (code)
        return refusal(code);
    if (layer.model.working_bytes && layer.buffer_bytes > layer.model.working_bytes)
        return enqueued(next->clEnqueueMarkerWithWaitList(queue, PASS_EVENTS), event);
    char name[64] = "";
    next->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    next_download_is_wrong |= layer.model.miscompiled && !strcmp(name, layer.model.miscompiled);
    layer.tally.launches++;
    layer.tally.cuts_along_x += offset && offset[0];
    layer.tally.cuts_along_y += offset && offset[1];
    return enqueued(
        next->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, PASS_EVENTS),
        event);
}

static void sleep_ms(void *milliseconds) {
    usleep(1000 * *(int *)milliseconds);
}

static void count_complete(void *unused) {
    (void)unused;
    layer.delayed_transfers--;
}

static cl_int before_transfer(cl_command_queue queue, size_t bytes) {
    MAY_FAIL();
    if (is_out_of_memory())
        return refusal(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    layer.tally.copied_bytes += bytes;
    if (!layer.transfer_delay_ms)
        return CL_SUCCESS;
    layer.delayed_transfers++;
    return next->clEnqueueNativeKernel(queue, sleep_ms, &layer.transfer_delay_ms, sizeof(int), 0,
                                       NULL, NULL, 0, NULL, NULL);
}

static cl_int after_transfer(cl_command_queue queue, cl_int code, const cl_event *event) {
    if (layer.transfer_delay_ms)
        next->clEnqueueNativeKernel(queue, count_complete, NULL, 0, 0, NULL, NULL, 0, NULL, NULL);
    return enqueued(code, event);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t bytes, const void *from, EVENTS) {
    cl_int code = before_transfer(queue, bytes);
    if (code)
        return code;
    code = next->clEnqueueWriteBuffer(queue, buffer, blocking, offset, bytes, from, PASS_EVENTS);
    return after_transfer(queue, code, event);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t bytes, void *to, EVENTS) {
    cl_int code = before_transfer(queue, bytes);
    if (code)
        return code;
    code = next->clEnqueueReadBuffer(queue, buffer, blocking || next_download_is_wrong, offset,
                                     bytes, to, PASS_EVENTS);
    if (next_download_is_wrong)
        ((char *)to)[bytes / 2] ^= 1;
    next_download_is_wrong = false;
    return after_transfer(queue, code, event);
}

#define RECTANGLE                                                                                  \
    const size_t *buffer_corner, const size_t *host_corner, const size_t *region,                  \
        size_t buffer_row, size_t buffer_slice, size_t host_row, size_t host_slice
#define PASS_RECTANGLE                                                                             \
    buffer_corner, host_corner, region, buffer_row, buffer_slice, host_row, host_slice

static cl_int write_rectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocking, RECTANGLE,
                              const void *from, EVENTS) {
    cl_int code = before_transfer(queue, region[0] * region[1]);
    if (code)
        return code;
    code =
        next->clEnqueueWriteBufferRect(queue, buffer, blocking, PASS_RECTANGLE, from, PASS_EVENTS);
    return after_transfer(queue, code, event);
}

static cl_int read_rectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocking, RECTANGLE,
                             void *to, EVENTS) {
    cl_int code = before_transfer(queue, region[0] * region[1]);
    if (code)
        return code;
    code = next->clEnqueueReadBufferRect(queue, buffer, blocking, PASS_RECTANGLE, to, PASS_EVENTS);
    return after_transfer(queue, code, event);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t bytes, EVENTS) {
    MAY_FAIL();
    return enqueued(
        next->clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, bytes, PASS_EVENTS),
        event);
}

static void *map(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                 size_t offset, size_t bytes, EVENTS, cl_int *code) {
    const cl_int failure = before_transfer(queue, 0);
    if (failure)
        return not_created(code, failure);
    void *mapping =
        next->clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, bytes, PASS_EVENTS, code);
    layer.live_mappings += mapping != NULL;
    after_transfer(queue, mapping ? CL_SUCCESS : CL_MAP_FAILURE, event);
    return mapping;
}

static cl_int unmap(cl_command_queue queue, cl_mem buffer, void *mapping, EVENTS) {
    MAY_FAIL();
    const cl_int code = next->clEnqueueUnmapMemObject(queue, buffer, mapping, PASS_EVENTS);
    layer.live_mappings -= !code;
    return enqueued(code, event);
}

static cl_int mark(cl_command_queue queue, cl_event *event) {
    MAY_FAIL();
    return enqueued(next->clEnqueueMarker(queue, event), event);
}

static cl_int flush(cl_command_queue queue) {
    MAY_FAIL();
    return next->clFlush(queue);
}

static void sleep_for_launches(void) {
    if (pending_us)
        usleep((useconds_t)pending_us);
    pending_us = 0;
}

/* A lost device runs nothing more, so let PoCL drain the queue before the call fails. */
static cl_int finish(cl_command_queue queue) {
    if (layer.keeps_failing)
        next->clFinish(queue);
    MAY_FAIL();
    sleep_for_launches();
    return next->clFinish(queue);
}

static cl_int wait_for_events(cl_uint count, const cl_event *events) {
    MAY_FAIL();
    sleep_for_launches();
    return next->clWaitForEvents(count, events);
}

void intercept_commands(cl_icd_dispatch *table) {
    table->clEnqueueNDRangeKernel = launch;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueWriteBufferRect = write_rectangle;
    table->clEnqueueReadBufferRect = read_rectangle;
    table->clEnqueueCopyBuffer = copy_buffer;
    table->clEnqueueMapBuffer = map;
    table->clEnqueueUnmapMemObject = unmap;
    table->clEnqueueMarker = mark;
    table->clFlush = flush;
    table->clFinish = finish;
    table->clWaitForEvents = wait_for_events;
}
