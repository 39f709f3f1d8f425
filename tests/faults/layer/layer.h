/* An OpenCL layer that emulates a small device on PoCL, fails or delays calls, and counts them.
 * The ICD loader takes it from OPENCL_LAYERS. A test that also links it controls it through
 * `layer`; for any other program, STEREO_LAYER_DEVICE names a model. It is not thread-safe. */
#ifndef STEREO_TESTS_LAYER_H
#define STEREO_TESTS_LAYER_H

#include <stdatomic.h>
#include <stdbool.h>

#include <stereo/opencl.h>

#define LAYER_API __attribute__((visibility("default")))

/* Zero leaves a field as PoCL has it, or a fault switched off. */
typedef struct device_model {
    const char *key, *name, *version;
    cl_uint vendor_id;
    cl_device_local_mem_type local_type;
    cl_uint units[2]; /* of each of its devices; a second needs POCL_DEVICES="pthread pthread" */
    size_t max_group, kernel_group;
    cl_ulong local_bytes, max_allocation, global_bytes;
    const char *language; /* an option for the compiler */

    size_t launch_group; /* larger groups fail with launch_error */
    cl_int launch_error;
    bool discrete;               /* its memory is not the host's */
    cl_ulong kernel_local_bytes; /* a kernel that needs more cannot be created */
    cl_ulong real_bytes;         /* with more in buffers, commands fail; creating them does not */
    cl_ulong working_bytes;      /* with more in buffers, launches succeed but do nothing */
    int max_events;              /* with more unreleased, launches fail */
    const char *unbuildable;     /* programs with this in their options fail to build */
    const char *miscompiled;     /* after a launch of this kernel, the next download is wrong */
    size_t max_items;            /* larger launches fail */
    int group_us, watchdog_ms;   /* what a work-group takes, and what a launch may */
    size_t busy_rows;            /* groups further along y take no time */
} device_model;

typedef struct layer_state {
    bool loaded;
    device_model model;

    long calls;
    long failing_call; /* counted from 1 */
    bool keeps_failing;
    bool skips_arguments; /* of a kernel's clSetKernelArg calls, only the first counts */
    cl_int failure;
    int transfer_delay_ms;

    int live_objects, live_events, live_mappings;
    cl_ulong buffer_bytes;
    atomic_int delayed_transfers; /* not yet complete */

    struct layer_tally {
        int refusals; /* by the model's limits and faults */
        int source_programs, binary_programs;
        int launches, cuts_along_x, cuts_along_y;
        cl_ulong copied_bytes, peak_buffer_bytes;
    } tally;
} layer_state;

LAYER_API extern layer_state layer;

/* t628, g610, gc7000l or beignet. Any other key gives plain PoCL. */
LAYER_API device_model layer_model(const char *key);

#endif
