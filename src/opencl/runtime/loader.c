#include "opencl/runtime/loader.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#include <stereo/opencl.h>

#include <CL/cl_ext.h>

#include "core/error.h"

#ifndef STEREO_OPENCL_LIBRARY
#define STEREO_OPENCL_LIBRARY "libOpenCL.so.1"
#endif

/* Parameters that several functions share, and the same as arguments. */
#define REPLY size_t room, void *value, size_t *bytes
#define REPLY_ room, value, bytes
#define EVENTS cl_uint awaited_count, const cl_event *awaited, cl_event *event
#define EVENTS_ awaited_count, awaited, event
#define TRANSFER cl_command_queue queue, cl_mem buffer, cl_bool blocking
#define TRANSFER_ queue, buffer, blocking
#define RECTANGLE                                                                                  \
    const size_t *buffer_origin, const size_t *host_origin, const size_t *region,                  \
        size_t buffer_row, size_t buffer_slice, size_t host_row, size_t host_slice
#define RECTANGLE_                                                                                 \
    buffer_origin, host_origin, region, buffer_row, buffer_slice, host_row, host_slice

/* CALL returns a status; CREATE returns an object, and its status in `code`. All are in OpenCL 1.1,
 * where old Mali drivers stop. The compiler checks each against its declaration in CL/cl.h. */
// clang-format off
#define OPENCL_FUNCTIONS(CALL, CREATE)                                                             \
    CALL(clGetPlatformIDs, (cl_uint room, cl_platform_id *ids, cl_uint *count), (room, ids, count))\
    CALL(clGetPlatformInfo, (cl_platform_id id, cl_platform_info what, REPLY), (id, what, REPLY_)) \
    CALL(clGetDeviceIDs,                                                                           \
         (cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *ids, cl_uint *count),\
         (id, type, room, ids, count))                                                             \
    CALL(clGetDeviceInfo, (cl_device_id id, cl_device_info what, REPLY), (id, what, REPLY_))       \
    CREATE(cl_context, clCreateContext,                                                            \
           (const cl_context_properties *properties, cl_uint count, const cl_device_id *ids,       \
            void (*notify)(const char *, const void *, size_t, void *), void *user, cl_int *code), \
           (properties, count, ids, notify, user, code))                                           \
    CALL(clRetainContext, (cl_context context), (context))                                         \
    CALL(clReleaseContext, (cl_context context), (context))                                        \
    CREATE(cl_command_queue, clCreateCommandQueue,                                                 \
           (cl_context context, cl_device_id id, cl_command_queue_properties flags, cl_int *code), \
           (context, id, flags, code))                                                             \
    CALL(clGetCommandQueueInfo, (cl_command_queue queue, cl_command_queue_info what, REPLY),       \
         (queue, what, REPLY_))                                                                    \
    CALL(clRetainCommandQueue, (cl_command_queue queue), (queue))                                  \
    CALL(clReleaseCommandQueue, (cl_command_queue queue), (queue))                                 \
    CALL(clFlush, (cl_command_queue queue), (queue))                                               \
    CALL(clFinish, (cl_command_queue queue), (queue))                                              \
    CREATE(cl_mem, clCreateBuffer,                                                                 \
           (cl_context context, cl_mem_flags flags, size_t bytes, void *host, cl_int *code),       \
           (context, flags, bytes, host, code))                                                    \
    CALL(clGetMemObjectInfo, (cl_mem buffer, cl_mem_info what, REPLY), (buffer, what, REPLY_))     \
    CALL(clReleaseMemObject, (cl_mem buffer), (buffer))                                            \
    CREATE(cl_program, clCreateProgramWithSource,                                                  \
           (cl_context context, cl_uint count, const char **texts, const size_t *lengths,          \
            cl_int *code),                                                                         \
           (context, count, texts, lengths, code))                                                 \
    CREATE(cl_program, clCreateProgramWithBinary,                                                  \
           (cl_context context, cl_uint count, const cl_device_id *ids, const size_t *lengths,     \
            const unsigned char **binaries, cl_int *statuses, cl_int *code),                       \
           (context, count, ids, lengths, binaries, statuses, code))                               \
    CALL(clBuildProgram,                                                                           \
         (cl_program program, cl_uint count, const cl_device_id *ids, const char *options,         \
          void (*notify)(cl_program, void *), void *user),                                         \
         (program, count, ids, options, notify, user))                                             \
    CALL(clGetProgramInfo, (cl_program program, cl_program_info what, REPLY),                      \
         (program, what, REPLY_))                                                                  \
    CALL(clGetProgramBuildInfo,                                                                    \
         (cl_program program, cl_device_id id, cl_program_build_info what, REPLY),                 \
         (program, id, what, REPLY_))                                                              \
    CALL(clReleaseProgram, (cl_program program), (program))                                        \
    CREATE(cl_kernel, clCreateKernel, (cl_program program, const char *name, cl_int *code),        \
           (program, name, code))                                                                  \
    CALL(clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t bytes, const void *value),       \
         (kernel, index, bytes, value))                                                            \
    CALL(clGetKernelWorkGroupInfo,                                                                 \
         (cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info what, REPLY),               \
         (kernel, id, what, REPLY_))                                                               \
    CALL(clReleaseKernel, (cl_kernel kernel), (kernel))                                            \
    CALL(clEnqueueNDRangeKernel,                                                                   \
         (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,      \
          const size_t *global, const size_t *local, EVENTS),                                      \
         (queue, kernel, dimensions, offset, global, local, EVENTS_))                              \
    CALL(clEnqueueReadBuffer, (TRANSFER, size_t offset, size_t bytes, void *to, EVENTS),           \
         (TRANSFER_, offset, bytes, to, EVENTS_))                                                  \
    CALL(clEnqueueWriteBuffer, (TRANSFER, size_t offset, size_t bytes, const void *from, EVENTS),  \
         (TRANSFER_, offset, bytes, from, EVENTS_))                                                \
    CALL(clEnqueueReadBufferRect, (TRANSFER, RECTANGLE, void *to, EVENTS),                         \
         (TRANSFER_, RECTANGLE_, to, EVENTS_))                                                     \
    CALL(clEnqueueWriteBufferRect, (TRANSFER, RECTANGLE, const void *from, EVENTS),                \
         (TRANSFER_, RECTANGLE_, from, EVENTS_))                                                   \
    CALL(clEnqueueCopyBuffer,                                                                      \
         (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,    \
          size_t bytes, EVENTS),                                                                   \
         (queue, from, to, from_offset, to_offset, bytes, EVENTS_))                                \
    CREATE(void *, clEnqueueMapBuffer,                                                             \
           (TRANSFER, cl_map_flags flags, size_t offset, size_t bytes, EVENTS, cl_int *code),      \
           (TRANSFER_, flags, offset, bytes, EVENTS_, code))                                       \
    CALL(clEnqueueUnmapMemObject, (cl_command_queue queue, cl_mem buffer, void *mapping, EVENTS),  \
         (queue, buffer, mapping, EVENTS_))                                                        \
    CALL(clEnqueueMarker, (cl_command_queue queue, cl_event *event), (queue, event))               \
    CALL(clWaitForEvents, (cl_uint count, const cl_event *events), (count, events))                \
    CALL(clReleaseEvent, (cl_event event), (event))
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and parameter lists
#define CALL_POINTER(name, ...) __typeof__(name) *name;
#define CREATE_POINTER(type, name, ...) CALL_POINTER(name, )

/* Written once, by load. The library is never closed, since drivers keep threads running. */
static struct {
    OPENCL_FUNCTIONS(CALL_POINTER, CREATE_POINTER)
    bool loaded;
    pid_t process;
    stereo_error failure;
} library;

#define FIND_CALL(name, ...) found = found && (library.name = dlsym(handle, #name));
#define FIND_CREATE(type, name, ...) FIND_CALL(name, )

static bool find_functions(void *handle) {
    bool found = true;
    OPENCL_FUNCTIONS(FIND_CALL, FIND_CREATE)
    return found;
}

/* A library that the program links comes first, because the program's queues belong to it. */
static void load(void) {
    library.process = getpid();
    if ((library.loaded = find_functions(RTLD_DEFAULT)))
        return;
    const char *named = secure_getenv("STEREO_OPENCL_LIBRARY");
    void *handle = dlopen(named && *named ? named : STEREO_OPENCL_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (!(library.loaded = handle && find_functions(handle)))
        describe_failure(&library.failure,
                         "cannot load the OpenCL library (%s); install ocl-icd-libopencl1 and "
                         "your GPU's driver, or set STEREO_OPENCL_LIBRARY to the driver's library, "
                         "such as libmali.so",
                         dlerror());
}

static bool is_loaded(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return library.loaded;
}

stereo_status opencl_load(stereo_error *error) {
    if (!is_loaded())
        return FAIL(error, STEREO_ERROR_NO_DEVICE, "%s", library.failure.message);
    return library.process == getpid() ? STEREO_OK
                                       : FAIL(error, STEREO_ERROR_NO_DEVICE, OPENCL_AFTER_FORK);
}

static void *not_created(cl_int *code) {
    if (code)
        *code = CL_PLATFORM_NOT_FOUND_KHR;
    return NULL;
}

/* An alias, so that the parameters need not have the long names of CL/cl.h. */
#define FORWARD(type, name, parameters, arguments, failure)                                        \
    static type forward_##name parameters {                                                        \
        return !is_loaded() ? failure : library.name arguments;                                    \
    }                                                                                              \
    __typeof__(name) name __attribute__((alias("forward_" #name)));
#define FORWARD_CALL(...) FORWARD(cl_int, __VA_ARGS__, CL_PLATFORM_NOT_FOUND_KHR)
#define FORWARD_CREATE(...) FORWARD(__VA_ARGS__, not_created(code))
// NOLINTEND(bugprone-macro-parentheses)

OPENCL_FUNCTIONS(FORWARD_CALL, FORWARD_CREATE)
