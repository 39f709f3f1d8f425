#include "opencl/runtime/gpu.h"

#include <stdlib.h>

#include "opencl/runtime/gpu_object.h"
#include "opencl/runtime/status.h"

static shortage shortage_of(stereo_status status, cl_int code) {
    if (code == CL_OUT_OF_RESOURCES || code == CL_INVALID_WORK_GROUP_SIZE ||
        code == CL_INVALID_WORK_ITEM_SIZE)
        return SHORT_OF_RESOURCES;
    return status == STEREO_ERROR_MEMORY ? SHORT_OF_MEMORY : SHORT_OF_NOTHING;
}

bool gpu_check(gpu *self, const char *call, cl_int code) {
    if (code != CL_SUCCESS && !self->status) {
        self->status = opencl_failure(&self->error, call, code);
        self->shortage = shortage_of(self->status, code);
    }
    return !self->status;
}

bool gpu_check_memory(gpu *self, const char *call, cl_int code) {
    if (!self->status && !gpu_check(self, call, code) && self->shortage) {
        self->status = STEREO_ERROR_MEMORY;
        self->shortage = SHORT_OF_MEMORY;
    }
    return !self->status;
}

stereo_status gpu_report(gpu *self, stereo_error *error) {
    const stereo_status status = self->status;
    self->status = STEREO_OK;
    return status ? FAIL(error, status, "%s: %s", self->device.info.name, self->error.message)
                  : STEREO_OK;
}

gpu gpu_dry_run(const gpu *self) {
    return (gpu){.device = self->device, .status = STEREO_ERROR_CANCELLED};
}

gpu_object *gpu_new_object(gpu *self, lifetime life) {
    if (self->status)
        return NULL;
    gpu_object *object = calloc(1, sizeof *object);
    if (!object) {
        self->status = out_of_memory(&self->error);
        return NULL;
    }
    object->life = life;
    object->older = self->objects;
    return self->objects = object;
}

static cl_command_queue new_queue(gpu *self, lifetime life,
                                  cl_command_queue_properties properties) {
    gpu_object *object = gpu_new_object(self, life);
    if (!object)
        return NULL;
    cl_int code = CL_SUCCESS;
    object->queue = clCreateCommandQueue(self->context, self->device.id, properties, &code);
    gpu_check(self, "clCreateCommandQueue", code);
    return object->queue;
}

cl_command_queue gpu_extra_queue(gpu *self, cl_command_queue_properties properties) {
    return new_queue(self, LIVES_FOR_ATTEMPT, properties);
}

static void adopt_queue(gpu *self, cl_command_queue queue) {
    cl_context context = NULL;
    const cl_int code =
        clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (!gpu_check(self, "clGetCommandQueueInfo", code) ||
        !gpu_check(self, "clRetainContext", clRetainContext(context)))
        return;
    self->context = context;
    gpu_object *object = gpu_new_object(self, LIVES_UNTIL_CLOSED);
    if (object && gpu_check(self, "clRetainCommandQueue", clRetainCommandQueue(queue)))
        self->queue = object->queue = queue;
}

void gpu_open(gpu *self, const device *target, cl_command_queue queue) {
    *self = (gpu){.device = *target};
    if (queue) {
        adopt_queue(self, queue);
        return;
    }
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)target->platform, 0};
    cl_int code = CL_SUCCESS;
    self->context = clCreateContext(properties, 1, &target->id, NULL, NULL, &code);
    gpu_check(self, "clCreateContext", code);
    self->queue = new_queue(self, LIVES_UNTIL_CLOSED, 0);
}

static bool finish(gpu *self, cl_command_queue queue) {
    const cl_int code = clFinish(queue);
    gpu_check(self, "clFinish", code);
    return code == CL_SUCCESS;
}

void gpu_drain(gpu *self) {
    for (const gpu_object *object = self->objects; object; object = object->older)
        /* A wait that failed proves nothing, and host memory is about to be freed. */
        if (object->queue && !finish(self, object->queue))
            finish(self, object->queue);
}

static void release(gpu_object *object) {
    if (object->kernel)
        clReleaseKernel(object->kernel);
    if (object->program)
        clReleaseProgram(object->program);
    if (object->buffer)
        clReleaseMemObject(object->buffer);
    if (object->queue)
        clReleaseCommandQueue(object->queue);
    free(object);
}

void gpu_release(gpu *self, unsigned lives) {
    gpu_drain(self);
    for (gpu_object **link = &self->objects, *object; (object = *link);)
        if (object->life & lives) {
            *link = object->older;
            release(object);
        } else {
            link = &object->older;
        }
}

void gpu_clear(gpu *self) {
    gpu_release(self, LIVES_FOR_ATTEMPT);
    self->buffer_bytes = self->largest_buffer_bytes = 0;
    self->largest_group = 0;
}

void gpu_close(gpu *self) {
    gpu_drain(self);
    for (const gpu_object *object = self->objects; object; object = object->older)
        if (object->mapping && !object->lent)
            clEnqueueUnmapMemObject(self->queue, object->buffer, object->mapping, 0, NULL, NULL);
    gpu_release(self, ~0u);
    if (self->context)
        clReleaseContext(self->context);
}
