/* The gpu's buffers: working memory, and pinned memory that the host shares. */
#include <inttypes.h>

#include "opencl/runtime/gpu_object.h"

uint64_t gpu_bytes_left(const gpu *self) {
    /* Unified memory is the system's own, and Linux ends the process that fills it. */
    const stereo_device_info *limits = &self->device.info;
    const uint64_t total = limits->global_memory / (limits->unified_memory ? 2 : 1);
    const uint64_t budget = self->memory_limit ? min_u64(self->memory_limit, total) : total;
    return budget - min_u64(self->buffer_bytes, budget);
}

uint64_t gpu_largest_buffer(const gpu *self) {
    return min_u64(self->device.info.max_allocation, SIZE_MAX);
}

static gpu_object *new_buffer(gpu *self, lifetime life, cl_mem_flags flags, uint64_t bytes) {
    if (!self->status && bytes > gpu_largest_buffer(self))
        self->status = FAIL(&self->error, STEREO_ERROR_MEMORY,
                            "a buffer of %" PRIu64 " bytes is more than the device allows", bytes);
    gpu_object *object = gpu_new_object(self, life);
    if (!object)
        return NULL;
    cl_int code = CL_SUCCESS;
    object->buffer = clCreateBuffer(self->context, flags, (size_t)bytes, NULL, &code);
    return gpu_check_memory(self, "clCreateBuffer", code) ? object : NULL;
}

cl_mem gpu_buffer(gpu *self, uint64_t bytes) {
    static const char zero = 0;
    self->buffer_bytes += bytes;
    self->largest_buffer_bytes = max_u64(self->largest_buffer_bytes, bytes);
    const gpu_object *object = new_buffer(self, LIVES_FOR_ATTEMPT, CL_MEM_READ_WRITE, bytes);
    if (!object)
        return NULL;
    /* Drivers allocate at first use, which is too late to plan again. */
    gpu_check_memory(
        self, "allocating a buffer",
        clEnqueueWriteBuffer(self->queue, object->buffer, CL_TRUE, 0, 1, &zero, 0, NULL, NULL));
    return object->buffer;
}

cl_mem gpu_filled_buffer(gpu *self, const void *contents, size_t bytes) {
    cl_mem buffer = gpu_buffer(self, bytes);
    if (!self->status)
        gpu_check_memory(
            self, "filling a buffer",
            clEnqueueWriteBuffer(self->queue, buffer, CL_TRUE, 0, bytes, contents, 0, NULL, NULL));
    return buffer;
}

void gpu_copy(gpu *self, gpu_place from, gpu_place to, size_t bytes) {
    if (!self->status)
        gpu_check(self, "clEnqueueCopyBuffer",
                  clEnqueueCopyBuffer(self->queue, from.buffer, to.buffer, from.offset, to.offset,
                                      bytes, 0, NULL, NULL));
}

/* Returns whether the memory is where it was. */
static bool map(gpu *self, gpu_object *object, cl_bool blocking) {
    cl_int code = CL_SUCCESS;
    void *before = object->mapping;
    void *mapping =
        clEnqueueMapBuffer(self->queue, object->buffer, blocking, CL_MAP_READ | CL_MAP_WRITE, 0,
                           object->mapped_bytes, 0, NULL, NULL, &code);
    gpu_check_memory(self, "clEnqueueMapBuffer", code);
    if (code == CL_SUCCESS) {
        object->mapping = mapping;
        object->lent = false;
    }
    return object->mapping == before;
}

static void unmap(gpu *self, gpu_object *object) {
    if (!self->status && !object->lent)
        object->lent = gpu_check(
            self, "clEnqueueUnmapMemObject",
            clEnqueueUnmapMemObject(self->queue, object->buffer, object->mapping, 0, NULL, NULL));
}

void *gpu_pinned(gpu *self, size_t bytes) {
    gpu_object *object =
        new_buffer(self, LIVES_UNTIL_CLOSED, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes);
    if (!object)
        return NULL;
    object->mapped_bytes = bytes;
    map(self, object, CL_TRUE);
    if (!object->mapping) { /* the device is short, so it needs the room back now */
        clReleaseMemObject(object->buffer);
        object->buffer = NULL;
        return NULL;
    }
    /* OpenCL does not promise that a buffer is mapped to the same address each time. */
    if (self->device.info.unified_memory) {
        unmap(self, object);
        object->lendable = object->lent && map(self, object, CL_TRUE);
    }
    return self->status ? NULL : object->mapping;
}

cl_mem gpu_lendable(const gpu *self, const void *memory, uint64_t bytes) {
    for (const gpu_object *object = self->objects; object; object = object->older)
        if (object->lendable && object->mapping == memory && object->mapped_bytes <= bytes)
            return object->buffer;
    return NULL;
}

void gpu_lend(gpu *self, cl_mem buffer) {
    for (gpu_object *object = self->objects; object; object = object->older)
        if (object->buffer == buffer)
            unmap(self, object);
}

void gpu_reclaim(gpu *self) {
    for (gpu_object *object = self->objects; object; object = object->older)
        if (object->lendable && object->lent && !map(self, object, CL_FALSE) && !self->status)
            self->status = FAIL(&self->error, STEREO_ERROR_DEVICE,
                                "the driver moved a buffer from stereo_matcher_buffer; use "
                                "memory of your own instead");
}
