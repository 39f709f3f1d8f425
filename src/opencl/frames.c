/* A frame reaches the pipeline in one of two ways. On unified memory, kernels work on the caller's
 * pinned buffers in place. Otherwise it is copied through a slot; with more than one slot, uploads
 * and downloads have queues of their own, so that they overlap other frames' kernels. */
#include "opencl/frames.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/clock.h"
#include "geometry/rig.h"
#include "opencl/history.h"

enum {
    /* In pixels x disparities. No GPU's watchdog minds a smaller frame, and a device without one is
     * timed only for the sake of progress reports. */
    LEAST_TIMED_FOR_WATCHDOG = 1 << 21,
    LEAST_TIMED_FOR_PROGRESS = 1 << 27,
    SLOW_FRAME_MS = 200
};

typedef struct frame_slot {
    gpu_frame copies;
    cl_event done;
} frame_slot;

typedef struct frames {
    backend base;
    gpu *gpu;
    pipeline pipeline;
    progress watcher;
    bool times_next_frame;
    cl_command_queue uploads, downloads;
    int image_rows, map_rows;
    frame_slot slots[MAX_QUEUE_DEPTH];
} frames;

static double weight_of_frame(const frames *self, gpu_frame on) {
    gpu dry = gpu_dry_run(self->gpu);
    pipeline rehearsal = self->pipeline;
    rehearsal.gpu = &dry;
    pipeline_enqueue(&rehearsal, on);
    return dry.pace.weight_done;
}

static void run_pipeline(frames *self, gpu_frame on) {
    if (!self->times_next_frame) {
        pipeline_enqueue(&self->pipeline, on);
        return;
    }
    const double start = now_ms();
    self->gpu->pace = (pacing){true, self->watcher, 0, weight_of_frame(self, on)};
    pipeline_enqueue(&self->pipeline, on);
    self->gpu->pace.timed = false;
    self->times_next_frame =
        self->gpu->status || (self->watcher.report && now_ms() - start > SLOW_FRAME_MS);
}

static const size_t corner[3] = {0, 0, 0};

static void upload(frames *self, gpu_image to, const void *from, size_t stride, int rows) {
    const size_t region[] = {to.stride, rows, 1};
    if (self->gpu->status)
        return;
    gpu_check(self->gpu, "uploading an image",
              stride == to.stride
                  ? clEnqueueWriteBuffer(self->uploads, to.buffer, CL_FALSE, 0, stride * rows, from,
                                         0, NULL, NULL)
                  : clEnqueueWriteBufferRect(self->uploads, to.buffer, CL_FALSE, corner, corner,
                                             region, to.stride, 0, stride, 0, from, 0, NULL, NULL));
}

/* Starts once `matched` is complete, if there is such an event. */
static void download(frames *self, gpu_image from, void *to, size_t stride, cl_event matched,
                     cl_event *done) {
    const size_t region[] = {from.stride, self->map_rows, 1};
    const cl_event *awaited = matched ? &matched : NULL;
    if (self->gpu->status)
        return;
    gpu_check(self->gpu, "downloading the map",
              stride == from.stride
                  ? clEnqueueReadBuffer(self->downloads, from.buffer, CL_FALSE, 0,
                                        stride * self->map_rows, to, !!matched, awaited, done)
                  : clEnqueueReadBufferRect(self->downloads, from.buffer, CL_FALSE, corner, corner,
                                            region, from.stride, 0, stride, 0, to, !!matched,
                                            awaited, done));
}

/* An event for all that the queue holds now. */
static cl_event mark(gpu *target, cl_command_queue queue) {
    cl_event reached = NULL;
    if (!target->status)
        gpu_check(target, "clEnqueueMarker", clEnqueueMarker(queue, &reached));
    return reached;
}

/* What a command in `to` must wait for, to follow all that `from` holds now; NULL if nothing. */
static cl_event hand_over(gpu *target, cl_command_queue from, cl_command_queue to) {
    cl_event reached = from == to ? NULL : mark(target, from);
    if (reached)
        gpu_check(target, "clFlush", clFlush(from));
    return reached;
}

static void release_event(cl_event event) {
    if (event)
        clReleaseEvent(event);
}

static void match_copies(frames *self, frame_slot *slot, const stereo_frame *frame) {
    gpu *target = self->gpu;
    upload(self, slot->copies.left, frame->left, frame->left_stride, self->image_rows);
    upload(self, slot->copies.right, frame->right, frame->right_stride, self->image_rows);
    gpu_frame copies = slot->copies;
    if (frame->mask)
        upload(self, copies.mask, frame->mask, frame->mask_stride, self->map_rows);
    else
        copies.mask.buffer = NULL;
    cl_event uploaded = target->awaited = hand_over(target, self->uploads, target->queue);
    run_pipeline(self, copies);
    target->awaited = NULL;
    cl_event matched = hand_over(target, target->queue, self->downloads);
    if (frame->confidence)
        download(self, slot->copies.confidence, frame->confidence, frame->confidence_stride,
                 matched, NULL);
    download(self, slot->copies.map, frame->disparity, frame->disparity_stride, matched,
             &slot->done);
    release_event(uploaded);
    release_event(matched);
}

/* A buffer that held more than the plane could be in the caller's hands meanwhile. */
static gpu_image lendable(const frames *self, const void *plane, size_t stride, int rows) {
    return (gpu_image){gpu_lendable(self->gpu, plane, (uint64_t)stride * rows), stride};
}

/* Returns false, having done nothing, unless every plane is a pinned buffer. */
static bool match_in_place(frames *self, frame_slot *slot, const stereo_frame *frame) {
    const gpu_frame own = {
        lendable(self, frame->left, frame->left_stride, self->image_rows),
        lendable(self, frame->right, frame->right_stride, self->image_rows),
        lendable(self, frame->disparity, frame->disparity_stride, self->map_rows),
        lendable(self, frame->confidence, frame->confidence_stride, self->map_rows),
        lendable(self, frame->mask, frame->mask_stride, self->map_rows)};
    if (!own.left.buffer || !own.right.buffer || !own.map.buffer ||
        (frame->confidence && !own.confidence.buffer) || (frame->mask && !own.mask.buffer))
        return false;
    gpu_lend(self->gpu, own.left.buffer);
    gpu_lend(self->gpu, own.right.buffer);
    gpu_lend(self->gpu, own.map.buffer);
    if (frame->confidence)
        gpu_lend(self->gpu, own.confidence.buffer);
    if (frame->mask)
        gpu_lend(self->gpu, own.mask.buffer);
    run_pipeline(self, own);
    gpu_reclaim(self->gpu);
    slot->done = mark(self->gpu, self->gpu->queue);
    return true;
}

/* Frees the slot. After a failure, the device may still be using the caller's memory. */
static stereo_status retire(frames *self, frame_slot *slot, stereo_error *error) {
    if (self->gpu->status) {
        gpu_reclaim(self->gpu);
        gpu_drain(self->gpu);
    }
    release_event(slot->done);
    slot->done = NULL;
    return gpu_report(self->gpu, error);
}

static stereo_status submit(backend *base, int index, const stereo_frame *frame,
                            stereo_error *error) {
    frames *self = (frames *)base;
    frame_slot *slot = &self->slots[index];
    if (!self->gpu->device.info.unified_memory || !match_in_place(self, slot, frame))
        match_copies(self, slot, frame);
    if (!gpu_check(self->gpu, "clFlush", clFlush(self->downloads)))
        return retire(self, slot, error);
    gpu_history_advance(&self->pipeline.history);
    return STEREO_OK;
}

static stereo_status wait(backend *base, int index, stereo_error *error) {
    frames *self = (frames *)base;
    frame_slot *slot = &self->slots[index];
    if (slot->done && !gpu_check(self->gpu, "clWaitForEvents", clWaitForEvents(1, &slot->done)))
        gpu_history_load(&self->pipeline, NULL); /* the frame may have written half of it */
    return retire(self, slot, error);
}

stereo_status frames_enqueue(backend *base, const stereo_opencl_frame *frame, stereo_error *error) {
    frames *self = (frames *)base;
    run_pipeline(self, (gpu_frame){{frame->left, frame->left_stride},
                                   {frame->right, frame->right_stride},
                                   {frame->disparity, frame->disparity_stride},
                                   {frame->confidence, frame->confidence_stride},
                                   {frame->mask, frame->mask_stride}});
    if (!self->gpu->status)
        gpu_history_advance(&self->pipeline.history);
    return gpu_report(self->gpu, error);
}

static stereo_status load_history(backend *base, const uint8_t *from, stereo_error *error) {
    frames *self = (frames *)base;
    gpu_history_load(&self->pipeline, from);
    return gpu_report(self->gpu, error);
}

static stereo_status save_history(backend *base, int first_row, uint8_t *to, stereo_error *error) {
    frames *self = (frames *)base;
    gpu_history_save(&self->pipeline, first_row, to);
    return gpu_report(self->gpu, error);
}

static void destroy(backend *base) {
    frames *self = (frames *)base;
    for (int i = 0; i < MAX_QUEUE_DEPTH; i++)
        release_event(self->slots[i].done);
    pipeline_destroy(&self->pipeline);
    free(self);
}

static gpu_image packed_image(frames *self, size_t stride, int rows) {
    return (gpu_image){gpu_buffer(self->gpu, (uint64_t)stride * rows), stride};
}

static bool is_worth_timing(const gpu *target, const stereo_config *config,
                            const stereo_params *params) {
    const uint64_t cells = (uint64_t)config->width * config->height * params->disparities;
    return target->device.has_watchdog ? cells >= LEAST_TIMED_FOR_WATCHDOG
                                       : cells >= LEAST_TIMED_FOR_PROGRESS && config->progress;
}

/* The pipeline comes last, because it may take whatever memory is left. */
static bool build(frames *self, gpu *target, const variant *kernels, const stereo_config *config,
                  const stereo_params *params) {
    const stereo_config map = shape_of_results(config);
    *self = (frames){.base = {.submit = submit,
                              .wait = wait,
                              .load_history = load_history,
                              .save_history = save_history,
                              .destroy = destroy},
                     .gpu = target,
                     .watcher = progress_of(config),
                     .times_next_frame = is_worth_timing(target, config, params),
                     .image_rows = config->height,
                     .map_rows = map.height};
    target->memory_limit = config->memory_limit;
    const bool overlap = config->queue_depth > 1 && !target->device.info.unified_memory;
    self->uploads = overlap ? gpu_extra_queue(target, 0) : target->queue;
    self->downloads = overlap ? gpu_extra_queue(target, 0) : target->queue;
    for (int i = 0; i < config->queue_depth; i++) {
        gpu_frame *copies = &self->slots[i].copies;
        copies->left = packed_image(self, config->width, config->height);
        copies->right = packed_image(self, config->width, config->height);
        copies->map =
            packed_image(self, map.width * output_sample_bytes(config->output), map.height);
        if (config->confidence)
            copies->confidence = packed_image(self, map.width, map.height);
        if (config->mask)
            copies->mask = packed_image(self, map.width, map.height);
    }
    const plan stages = plan_make(shape_of_views(config), config, params);
    return pipeline_build(&self->pipeline, target, kernels, &stages);
}

uint64_t frames_measure(gpu *target, const variant *kernels, const stereo_config *config,
                        const stereo_params *params) {
    gpu dry = gpu_dry_run(target);
    frames measured;
    build(&measured, &dry, kernels, config, params);
    pipeline_destroy(&measured.pipeline);
    const bool fits = dry.buffer_bytes <= dry.device.info.global_memory &&
                      dry.largest_buffer_bytes <= gpu_largest_buffer(&dry);
    return fits ? dry.buffer_bytes : BEYOND_DEVICE;
}

stereo_status frames_create(gpu *target, const variant *kernels, const stereo_config *config,
                            const stereo_params *params, backend **created, stereo_error *error) {
    frames *self = malloc(sizeof *self);
    if (!self)
        return out_of_memory(error);
    const stereo_status status = build(self, target, kernels, config, params)
                                     ? gpu_report(target, error)
                                     : out_of_memory(error);
    if (status) {
        destroy(&self->base);
        return status;
    }
    stereo_matcher_info *info = &self->base.info;
    *info = (stereo_matcher_info){.backend = STEREO_BACKEND_OPENCL,
                                  .device_bytes = self->gpu->buffer_bytes,
                                  .max_work_group = self->gpu->largest_group};
    snprintf(info->device, sizeof info->device, "%s", self->gpu->device.info.name);
    snprintf(info->variant, sizeof info->variant, "%s", kernels->name);
    *created = &self->base;
    return STEREO_OK;
}
