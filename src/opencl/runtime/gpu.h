/* A device in use: its context and queue, and every object made on it.
 *
 * The first failure sticks, and later calls do nothing, so a run of calls needs one check at its
 * end. Closing releases whatever was made, however far the run came.
 *
 * What stages can count on, and must keep to:
 * - They may be built many times: to measure their memory, in which case every handle is NULL, and
 *   again after a failure, with lower limits in device.info. Shapes must follow from those limits.
 * - A long launch is cut along x and y with global offsets. Kernels therefore find their place by
 *   get_global_id and GROUP_X, not by get_group_id, get_num_groups or get_global_size. */
#ifndef STEREO_OPENCL_RUNTIME_GPU_H
#define STEREO_OPENCL_RUNTIME_GPU_H

#include "core/integer.h"
#include "core/progress.h"
#include "opencl/runtime/device.h"

typedef struct gpu_object gpu_object;

/* Takes ownership of a launch's event. */
typedef void gpu_observer(void *user, const char *kernel, cl_event launch);

/* Told of each program that is asked for, also in a dry run. */
typedef void gpu_program_observer(void *user, const char *const *texts, int count,
                                  const char *options);

/* What a failure was short of, which says what to try next. */
typedef enum shortage {
    SHORT_OF_NOTHING,
    SHORT_OF_MEMORY,
    SHORT_OF_RESOURCES /* registers or local memory; on some drivers, anything */
} shortage;

/* How the launches of the frame in hand are watched (launch.c). */
typedef struct pacing {
    bool timed; /* each piece is waited for, timed and reported */
    progress watcher;
    double weight_done, weight_in_all;
} pacing;

typedef struct gpu {
    device device;
    cl_context context;
    cl_command_queue queue;
    gpu_object *objects;

    bool inline_ptx;       /* for the programs that are asked for next */
    const char *cache_dir; /* for compiled programs; may be NULL */
    bool distrusts_cache;
    bool sealed;           /* see gpu_seal */
    uint64_t memory_limit; /* for buffer_bytes; 0: none but the device's */
    uint64_t buffer_bytes, largest_buffer_bytes;
    int largest_group;
    pacing pace;

    stereo_status status;
    stereo_error error;
    shortage shortage;
    int group_limit; /* of a kernel that failed because it needs larger groups; else 0 */

    cl_event awaited;       /* by the next launch, if set: PoCL lacks clEnqueueWaitForEvents */
    gpu_observer *observer; /* for profiling; usually NULL */
    gpu_program_observer *program_observer; /* for offline compilers; usually NULL */
    void *observer_user;
} gpu;

/* Works on `queue` if there is one, and otherwise makes a context and a queue. */
void gpu_open(gpu *self, const device *target, cl_command_queue queue);

/* Drains the queues first. */
void gpu_close(gpu *self);

/* Drains the queues, and releases the working buffers and extra queues, to start afresh. */
void gpu_clear(gpu *self);

/* A copy on which nothing is made or launched, but buffers and launches are still counted. */
gpu gpu_dry_run(const gpu *self);

/* Records a call's result. Returns whether all is well so far. */
bool gpu_check(gpu *self, const char *call, cl_int code);

/* Hands over the failure, if any, and clears it. */
stereo_status gpu_report(gpu *self, stereo_error *error);

/* Waits for everything enqueued, also after a failure. */
void gpu_drain(gpu *self);

cl_command_queue gpu_extra_queue(gpu *self, cl_command_queue_properties properties);

/* ---- Memory ---- */

cl_mem gpu_buffer(gpu *self, uint64_t bytes);

cl_mem gpu_filled_buffer(gpu *self, const void *contents, size_t bytes);

typedef struct gpu_place {
    cl_mem buffer;
    size_t offset;
} gpu_place;

void gpu_copy(gpu *self, gpu_place from, gpu_place to, size_t bytes);

/* What further buffers may take in all. A stage that cannot make do with it takes the least it can
 * all the same, and does not fail: that is how the least limit that would work is found. */
uint64_t gpu_bytes_left(const gpu *self);

/* The limit for a single buffer. */
uint64_t gpu_largest_buffer(const gpu *self);

/* Host memory that the device can reach directly. */
void *gpu_pinned(gpu *self, size_t bytes);

/* The buffer behind gpu_pinned memory, if kernels can work on it in place, it starts at `memory`
 * and it has at most `bytes`. */
cl_mem gpu_lendable(const gpu *self, const void *memory, uint64_t bytes);

/* Takes such a buffer from the host, for the commands that follow. */
void gpu_lend(gpu *self, cl_mem buffer);

/* Enqueues the return of all that are lent, also after a failure. */
void gpu_reclaim(gpu *self);

/* ---- Programs and kernels: each is made once, however often it is asked for ---- */

/* Builds common.cl followed by `sources`, a list that ends with NULL. */
cl_program gpu_program(gpu *self, const char *const *sources, const char *defines, ...)
    __attribute__((format(printf, 3, 4)));

/* The programs and kernels that are asked for between these two calls are the tested ones. After
 * the second, asking for any other fails, even if it has been built. */
void gpu_begin_test(gpu *self);
void gpu_seal(gpu *self);

/* Writes the programs built from source to the cache. */
void gpu_save_programs(gpu *self);

/* If any program came from the cache, releases them all, to be built from source from now on. */
bool gpu_drop_cached_programs(gpu *self);

typedef struct kernel {
    gpu_object *object;
    const char *name;
    int group;  /* work-items in a group, all along x */
    int weight; /* a launch's share of the progress that is reported; 1 unless it is changed */
} kernel;

/* If the device's or the kernel's own limit is below `group`, a kernel that takes any size gets
 * that limit. One with reqd_work_group_size fails, and the next attempt is made within the limit.
 */
kernel gpu_kernel(gpu *self, cl_program program, const char *name, int group);

/* ---- Launches ---- */

typedef struct kernel_argument {
    size_t bytes;
    const void *value;
} kernel_argument;

#define INT_ARG(value) ((kernel_argument){sizeof(cl_int), &(cl_int){(cl_int)(value)}})
#define MEM_ARG(value) ((kernel_argument){sizeof(cl_mem), &(cl_mem){value}})

/* Work-items along each axis. x is rounded up to whole groups. */
typedef struct grid {
    size_t x, y, z;
} grid;

void gpu_launch(gpu *self, kernel launched, grid items, const kernel_argument *arguments,
                size_t count);

#define GPU_LAUNCH(self, launched, items, ...)                                                     \
    do {                                                                                           \
        const kernel_argument arguments_[] = {__VA_ARGS__};                                        \
        gpu_launch(self, launched, items, arguments_, COUNT_OF(arguments_));                       \
    } while (0)

#endif
