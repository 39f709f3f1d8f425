/* Moves frames between the host and the pipeline. With more than one slot, uploads and downloads
 * have queues of their own, so that they overlap other frames' kernels. */
#include "opencl/backend.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/error.h"
#include "opencl/pipeline.h"

typedef struct frame_slot {
    gpu_image left, right, out;
    cl_event downloaded;
} frame_slot;

typedef struct opencl_backend {
    backend base;
    gpu gpu;
    pipeline pipeline;
    cl_command_queue uploads, downloads;
    int height;
    frame_slot slots[MAX_QUEUE_DEPTH];
} opencl_backend;

static const size_t corner[3] = {0, 0, 0};

static void upload(opencl_backend *self, gpu_image to, const void *from, size_t stride) {
    const size_t region[] = {to.stride, self->height, 1};
    if (self->gpu.status)
        return;
    gpu_check(&self->gpu, "uploading an image",
              stride == to.stride
                  ? clEnqueueWriteBuffer(self->uploads, to.buffer, CL_FALSE, 0,
                                         stride * self->height, from, 0, NULL, NULL)
                  : clEnqueueWriteBufferRect(self->uploads, to.buffer, CL_FALSE, corner, corner,
                                             region, to.stride, 0, stride, 0, from, 0, NULL, NULL));
}

/* Starts once `matched` is complete, if there is such an event. */
static void download(opencl_backend *self, gpu_image from, void *to, size_t stride,
                     cl_event matched, cl_event *done) {
    const size_t region[] = {from.stride, self->height, 1};
    const cl_event *awaited = matched ? &matched : NULL;
    if (self->gpu.status)
        return;
    gpu_check(&self->gpu, "downloading the map",
              stride == from.stride
                  ? clEnqueueReadBuffer(self->downloads, from.buffer, CL_FALSE, 0,
                                        stride * self->height, to, !!matched, awaited, done)
                  : clEnqueueReadBufferRect(self->downloads, from.buffer, CL_FALSE, corner, corner,
                                            region, from.stride, 0, stride, 0, to, !!matched,
                                            awaited, done));
}

/* What a command in `to` must wait for, to follow all that `from` holds now; NULL if nothing. */
static cl_event hand_over(gpu *target, cl_command_queue from, cl_command_queue to) {
    cl_event reached = NULL;
    if (from != to && !target->status &&
        gpu_check(target, "clEnqueueMarker", clEnqueueMarker(from, &reached)))
        gpu_check(target, "clFlush", clFlush(from));
    return reached;
}

static void release_event(cl_event event) {
    if (event)
        clReleaseEvent(event);
}

/* Frees the slot. After a failure, the device may still be using the caller's memory. */
static stereo_status retire(opencl_backend *self, frame_slot *slot, stereo_error *error) {
    if (self->gpu.status)
        gpu_drain(&self->gpu);
    release_event(slot->downloaded);
    slot->downloaded = NULL;
    return gpu_report(&self->gpu, error);
}

static stereo_status submit(backend *base, int index, const stereo_frame *frame,
                            stereo_error *error) {
    opencl_backend *self = (opencl_backend *)base;
    frame_slot *slot = &self->slots[index];
    upload(self, slot->left, frame->left, frame->left_stride);
    upload(self, slot->right, frame->right, frame->right_stride);
    cl_event uploaded = hand_over(&self->gpu, self->uploads, self->gpu.queue);
    self->gpu.awaited = uploaded;
    pipeline_enqueue(&self->pipeline, slot->left, slot->right, slot->out);
    self->gpu.awaited = NULL;
    cl_event matched = hand_over(&self->gpu, self->gpu.queue, self->downloads);
    download(self, slot->out, frame->disparity, frame->disparity_stride, matched,
             &slot->downloaded);
    release_event(uploaded);
    release_event(matched);
    return gpu_check(&self->gpu, "clFlush", clFlush(self->downloads)) ? STEREO_OK
                                                                      : retire(self, slot, error);
}

static stereo_status wait(backend *base, int index, stereo_error *error) {
    opencl_backend *self = (opencl_backend *)base;
    frame_slot *slot = &self->slots[index];
    gpu_check(&self->gpu, "clWaitForEvents", clWaitForEvents(1, &slot->downloaded));
    return retire(self, slot, error);
}

static stereo_status host_buffer(backend *base, size_t bytes, void **buffer, stereo_error *error) {
    gpu *target = opencl_backend_gpu(base);
    *buffer = gpu_pinned(target, bytes);
    return gpu_report(target, error);
}

static void destroy(backend *base) {
    opencl_backend *self = (opencl_backend *)base;
    for (int i = 0; i < MAX_QUEUE_DEPTH; i++)
        retire(self, &self->slots[i], NULL);
    gpu_close(&self->gpu);
    free(self);
}

static gpu_image packed_image(opencl_backend *self, size_t stride) {
    return (gpu_image){gpu_buffer(&self->gpu, (uint64_t)stride * self->height), stride};
}

static void make_slots(opencl_backend *self, const stereo_config *config) {
    const bool overlap = config->queue_depth > 1;
    self->uploads = overlap ? gpu_extra_queue(&self->gpu, 0) : self->gpu.queue;
    self->downloads = overlap ? gpu_extra_queue(&self->gpu, 0) : self->gpu.queue;
    for (int i = 0; i < config->queue_depth; i++) {
        frame_slot *slot = &self->slots[i];
        slot->left = packed_image(self, config->width);
        slot->right = packed_image(self, config->width);
        slot->out = packed_image(self, config->width * output_sample_bytes(config->output));
    }
}

stereo_status opencl_backend_create(const stereo_config *config, const stereo_params *params,
                                    const device *target, cl_command_queue queue, backend **created,
                                    stereo_error *error) {
    const variant *chosen = NULL;
    stereo_status status = variant_choose(target, config->variant, &chosen, error);
    if (status)
        return status;
    opencl_backend *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL(error, STEREO_ERROR_MEMORY, "out of memory");
    self->base = (backend){submit, wait, host_buffer, destroy, {.backend = STEREO_BACKEND_OPENCL}};
    self->height = config->height;
    gpu_open(&self->gpu, target, chosen, queue);
    self->gpu.memory_limit = config->memory_limit;
    make_slots(self, config);
    pipeline_build(&self->pipeline, &self->gpu, config, params);
    status = gpu_report(&self->gpu, error);
    if (status) {
        destroy(&self->base);
        return status;
    }
    stereo_matcher_info *info = &self->base.info;
    snprintf(info->device, sizeof info->device, "%s", target->info.name);
    snprintf(info->variant, sizeof info->variant, "%s", chosen->name);
    info->device_bytes = self->gpu.buffer_bytes;
    *created = &self->base;
    return STEREO_OK;
}

gpu *opencl_backend_gpu(backend *base) {
    return &((opencl_backend *)base)->gpu;
}

stereo_status opencl_backend_enqueue(backend *base, const stereo_opencl_frame *frame,
                                     stereo_error *error) {
    opencl_backend *self = (opencl_backend *)base;
    pipeline_enqueue(&self->pipeline, (gpu_image){frame->left, frame->left_stride},
                     (gpu_image){frame->right, frame->right_stride},
                     (gpu_image){frame->disparity, frame->disparity_stride});
    return gpu_report(&self->gpu, error);
}
