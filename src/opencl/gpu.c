#include "opencl/gpu.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "opencl/sources.h"
#include "opencl/status.h"

enum {
    MAX_SOURCES = 16
};

/* One handle is set, or none if its making failed. */
struct gpu_object {
    gpu_object *older;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem buffer;
    void *mapping; /* of buffer */
};

bool gpu_check(gpu *self, const char *call, cl_int code) {
    if (code != CL_SUCCESS && !self->status)
        self->status = opencl_failure(&self->error, call, code);
    return !self->status;
}

stereo_status gpu_report(gpu *self, stereo_error *error) {
    const stereo_status status = self->status;
    self->status = STEREO_OK;
    return status ? FAIL(error, status, "%s: %s", self->device.info.name, self->error.message)
                  : STEREO_OK;
}

/* A record for an object about to be made; NULL after a failure. */
static gpu_object *new_object(gpu *self) {
    if (self->status)
        return NULL;
    gpu_object *object = calloc(1, sizeof *object);
    if (!object) {
        self->status = FAIL(&self->error, STEREO_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    object->older = self->objects;
    return self->objects = object;
}

cl_command_queue gpu_extra_queue(gpu *self, cl_command_queue_properties properties) {
    gpu_object *object = new_object(self);
    if (!object)
        return NULL;
    cl_int code = CL_SUCCESS;
    object->queue = clCreateCommandQueue(self->context, self->device.id, properties, &code);
    gpu_check(self, "clCreateCommandQueue", code);
    return object->queue;
}

static void adopt_queue(gpu *self, cl_command_queue queue) {
    cl_context context = NULL;
    const cl_int code =
        clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (!gpu_check(self, "clGetCommandQueueInfo", code) ||
        !gpu_check(self, "clRetainContext", clRetainContext(context)))
        return;
    self->context = context;
    gpu_object *object = new_object(self);
    if (object && gpu_check(self, "clRetainCommandQueue", clRetainCommandQueue(queue)))
        self->queue = object->queue = queue;
}

void gpu_open(gpu *self, const device *target, const variant *chosen, cl_command_queue queue) {
    *self = (gpu){.device = *target, .variant = chosen};
    if (queue) {
        adopt_queue(self, queue);
        return;
    }
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)target->platform, 0};
    cl_int code = CL_SUCCESS;
    self->context = clCreateContext(properties, 1, &target->id, NULL, NULL, &code);
    gpu_check(self, "clCreateContext", code);
    self->queue = gpu_extra_queue(self, 0);
}

void gpu_drain(gpu *self) {
    for (const gpu_object *object = self->objects; object; object = object->older)
        if (object->queue)
            gpu_check(self, "clFinish", clFinish(object->queue));
}

void gpu_close(gpu *self) {
    gpu_drain(self);
    for (const gpu_object *object = self->objects; object; object = object->older)
        if (object->mapping)
            clEnqueueUnmapMemObject(self->queue, object->buffer, object->mapping, 0, NULL, NULL);
    gpu_drain(self);
    while (self->objects) {
        gpu_object *object = self->objects;
        self->objects = object->older;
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
    if (self->context)
        clReleaseContext(self->context);
}

uint64_t gpu_bytes_left(const gpu *self) {
    const uint64_t total = self->device.info.global_memory;
    const uint64_t budget = self->memory_limit ? min_u64(self->memory_limit, total) : total;
    return budget - min_u64(self->buffer_bytes, budget);
}

uint64_t gpu_largest_buffer(const gpu *self) {
    return min_u64(self->device.info.max_allocation, SIZE_MAX);
}

static gpu_object *new_buffer(gpu *self, cl_mem_flags flags, uint64_t bytes) {
    if (!self->status && bytes > gpu_largest_buffer(self))
        self->status = FAIL(&self->error, STEREO_ERROR_MEMORY,
                            "a buffer of %llu bytes is more than the device allows",
                            (unsigned long long)bytes);
    gpu_object *object = new_object(self);
    if (!object)
        return NULL;
    cl_int code = CL_SUCCESS;
    object->buffer = clCreateBuffer(self->context, flags, (size_t)bytes, NULL, &code);
    return gpu_check(self, "clCreateBuffer", code) ? object : NULL;
}

cl_mem gpu_buffer(gpu *self, uint64_t bytes) {
    const gpu_object *object = new_buffer(self, CL_MEM_READ_WRITE, bytes);
    self->buffer_bytes += bytes;
    return object ? object->buffer : NULL;
}

void *gpu_pinned(gpu *self, size_t bytes) {
    gpu_object *object = new_buffer(self, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes);
    if (!object)
        return NULL;
    cl_int code = CL_SUCCESS;
    object->mapping =
        clEnqueueMapBuffer(self->queue, object->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                           bytes, 0, NULL, NULL, &code);
    gpu_check(self, "clEnqueueMapBuffer", code);
    return object->mapping;
}

static void append_build_log(gpu *self, cl_program program) {
    size_t bytes = 0;
    if (clGetProgramBuildInfo(program, self->device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes))
        return;
    char *log = calloc(bytes + 1, 1);
    if (log &&
        !clGetProgramBuildInfo(program, self->device.id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL)) {
        const size_t used = strlen(self->error.message);
        snprintf(self->error.message + used, sizeof self->error.message - used, "; build log:\n%s",
                 log);
    }
    free(log);
}

cl_program gpu_program(gpu *self, const char *const *sources, const char *defines, ...) {
    gpu_object *object = new_object(self);
    if (!object)
        return NULL;
    const char *texts[MAX_SOURCES] = {cl_source_common};
    cl_uint count = 1;
    while (*sources && count < MAX_SOURCES)
        texts[count++] = *sources++;
    cl_int code = CL_SUCCESS;
    object->program = clCreateProgramWithSource(self->context, count, texts, NULL, &code);
    if (!gpu_check(self, "clCreateProgramWithSource", code))
        return NULL;

    char options[512];
    const int used = snprintf(options, sizeof options, "-w -DNVIDIA=%d ",
                              self->variant->inline_ptx ? self->device.nvidia_capability : 0);
    va_list arguments;
    va_start(arguments, defines);
    vsnprintf(options + used, sizeof options - used, defines, arguments);
    va_end(arguments);
    code = clBuildProgram(object->program, 1, &self->device.id, options, NULL, NULL);
    if (!gpu_check(self, "clBuildProgram", code))
        append_build_log(self, object->program);
    return object->program;
}

kernel gpu_kernel(gpu *self, cl_program program, const char *name, int group) {
    kernel made = {.name = name, .group = group};
    gpu_object *object = new_object(self);
    if (!object)
        return made;
    cl_int code = CL_SUCCESS;
    made.handle = object->kernel = clCreateKernel(program, name, &code);
    if (!gpu_check(self, "clCreateKernel", code))
        return made;
    size_t limit = 0;
    code = clGetKernelWorkGroupInfo(made.handle, self->device.id, CL_KERNEL_WORK_GROUP_SIZE,
                                    sizeof limit, &limit, NULL);
    if (gpu_check(self, "clGetKernelWorkGroupInfo", code) && limit < (size_t)group)
        made.group = (int)limit;
    return made;
}

void gpu_launch(gpu *self, kernel launched, grid items, const kernel_argument *arguments,
                size_t count) {
    for (cl_uint i = 0; i < count && !self->status; i++)
        gpu_check(self, "clSetKernelArg",
                  clSetKernelArg(launched.handle, i, arguments[i].bytes, arguments[i].value));
    if (self->status)
        return;
    const size_t group = launched.group;
    const size_t local[] = {group, 1, 1};
    const size_t global[] = {(items.x + group - 1) / group * group, items.y, items.z};
    cl_event event = NULL;
    const cl_int code = clEnqueueNDRangeKernel(
        self->queue, launched.handle, 3, NULL, global, local, !!self->awaited,
        self->awaited ? &self->awaited : NULL, self->observer ? &event : NULL);
    self->awaited = NULL;
    if (gpu_check(self, launched.name, code) && self->observer)
        self->observer(self->observer_user, launched.name, event);
}
