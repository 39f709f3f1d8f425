/* The gpu's record of what it has made. Only for the files that implement gpu.h. */
#ifndef STEREO_OPENCL_RUNTIME_GPU_OBJECT_H
#define STEREO_OPENCL_RUNTIME_GPU_OBJECT_H

#include "opencl/runtime/gpu.h"

typedef enum lifetime {
    LIVES_FOR_ATTEMPT = 1, /* working buffers and extra queues */
    LIVES_AS_CODE = 2,     /* programs and kernels, which later attempts use again */
    LIVES_UNTIL_CLOSED = 4
} lifetime;

/* In work-groups a millisecond; 0 until it has been seen. */
typedef struct kernel_speed {
    double best;
    double worst, second_worst; /* among the pieces that took long */
} kernel_speed;

/* One handle is set, or none if its making failed. */
struct gpu_object {
    gpu_object *older;
    lifetime life;
    uint64_t key; /* finds a program or kernel again; 0 unless it is usable */
    bool tested;  /* a program or kernel that the latest self-test asked for */

    cl_command_queue queue;

    cl_program program;
    bool cached;

    cl_kernel kernel;
    kernel_speed speed;

    cl_mem buffer;
    void *mapping;
    size_t mapped_bytes;
    bool lendable, lent;
};

/* A record for an object about to be made; NULL after a failure. */
gpu_object *gpu_new_object(gpu *self, lifetime life);

/* gpu_check for calls that can run short of nothing but memory. */
bool gpu_check_memory(gpu *self, const char *call, cl_int code);

/* `lives` is a set of lifetimes. Drains the queues first. */
void gpu_release(gpu *self, unsigned lives);

#endif
