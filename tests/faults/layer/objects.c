/* Making, counting and releasing objects. */
#include <stdio.h>
#include <string.h>

#include "calls.h"
#include "core/integer.h"

static void *counted(void *object) {
    layer.live_objects += object != NULL;
    return object;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *user, cl_int *code) {
    MAY_FAIL_TO_CREATE(code);
    return counted(next->clCreateContext(properties, count, devices, notify, user, code));
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *code) {
    MAY_FAIL_TO_CREATE(code);
    return counted(next->clCreateCommandQueue(context, device, properties, code));
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                            cl_int *code) {
    MAY_FAIL_TO_CREATE(code);
    if (layer.model.max_allocation && bytes > layer.model.max_allocation)
        return not_created(code, refusal(CL_INVALID_BUFFER_SIZE));
    cl_mem buffer = next->clCreateBuffer(context, flags, bytes, host, code);
    layer.buffer_bytes += buffer ? bytes : 0;
    layer.tally.peak_buffer_bytes = max_u64(layer.tally.peak_buffer_bytes, layer.buffer_bytes);
    return counted(buffer);
}

static cl_program create_from_source(cl_context context, cl_uint count, const char **texts,
                                     const size_t *lengths, cl_int *code) {
    MAY_FAIL_TO_CREATE(code);
    layer.tally.source_programs++;
    return counted(next->clCreateProgramWithSource(context, count, texts, lengths, code));
}

static cl_program create_from_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *code) {
    MAY_FAIL_TO_CREATE(code);
    layer.tally.binary_programs++;
    return counted(next->clCreateProgramWithBinary(context, count, devices, lengths, binaries,
                                                   statuses, code));
}

/* Redefining a built-in makes the real compiler fail, with a real log. */
static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *user) {
    MAY_FAIL();
    const device_model *model = &layer.model;
    const bool breaks = model->unbuildable && strstr(options, model->unbuildable);
    char all[1024];
    snprintf(all, sizeof all, "%s %s %s", options, model->language ? model->language : "",
             breaks ? "-Dget_global_id=unbuildable." : "");
    layer.tally.refusals += breaks;
    return next->clBuildProgram(program, count, devices, all, notify, user);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *code) {
    MAY_FAIL_TO_CREATE(code);
    cl_kernel kernel = next->clCreateKernel(program, name, code);
    cl_ulong local_bytes = 0;
    if (kernel && layer.model.name)
        next->clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                                       &local_bytes, NULL);
    if (local_bytes <=
        (layer.model.kernel_local_bytes ? layer.model.kernel_local_bytes : layer.model.local_bytes))
        return counted(kernel);
    next->clReleaseKernel(kernel);
    return not_created(code, refusal(CL_OUT_OF_RESOURCES));
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t bytes, const void *value) {
    if (!index || !layer.skips_arguments)
        MAY_FAIL();
    return next->clSetKernelArg(kernel, index, bytes, value);
}

#define DEFINE_RETAIN(call, type)                                                                  \
    static cl_int on_##call(type object) {                                                         \
        MAY_FAIL();                                                                                \
        return next->call(counted(object));                                                        \
    }

/* A failing release still frees the object, since a caller cannot retry it. */
#define DEFINE_RELEASE(call, type, count)                                                          \
    static cl_int on_##call(type object) {                                                         \
        const cl_int code = next->call(object);                                                    \
        layer.count--;                                                                             \
        MAY_FAIL();                                                                                \
        return code;                                                                               \
    }

DEFINE_RETAIN(clRetainContext, cl_context)
DEFINE_RETAIN(clRetainCommandQueue, cl_command_queue)
DEFINE_RELEASE(clReleaseContext, cl_context, live_objects)
DEFINE_RELEASE(clReleaseCommandQueue, cl_command_queue, live_objects)
DEFINE_RELEASE(clReleaseProgram, cl_program, live_objects)
DEFINE_RELEASE(clReleaseKernel, cl_kernel, live_objects)
DEFINE_RELEASE(clReleaseMemObject, cl_mem, live_objects)
DEFINE_RELEASE(clReleaseEvent, cl_event, live_events)

static cl_int release_buffer(cl_mem buffer) {
    size_t bytes = 0;
    next->clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    layer.buffer_bytes -= bytes;
    return on_clReleaseMemObject(buffer);
}

void intercept_objects(cl_icd_dispatch *table) {
    table->clCreateContext = create_context;
    table->clCreateCommandQueue = create_queue;
    table->clCreateBuffer = create_buffer;
    table->clCreateProgramWithSource = create_from_source;
    table->clCreateProgramWithBinary = create_from_binary;
    table->clBuildProgram = build_program;
    table->clCreateKernel = create_kernel;
    table->clSetKernelArg = set_argument;
    table->clRetainContext = on_clRetainContext;
    table->clRetainCommandQueue = on_clRetainCommandQueue;
    table->clReleaseContext = on_clReleaseContext;
    table->clReleaseCommandQueue = on_clReleaseCommandQueue;
    table->clReleaseProgram = on_clReleaseProgram;
    table->clReleaseKernel = on_clReleaseKernel;
    table->clReleaseMemObject = release_buffer;
    table->clReleaseEvent = on_clReleaseEvent;
}
