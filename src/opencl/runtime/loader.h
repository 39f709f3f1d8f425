/* Loads the OpenCL library at run time, so that programs start on a machine without one.
 *
 * loader.c defines the cl* functions that libstereo calls, as hidden symbols that forward to that
 * library. To call another function, add it to the list there. */
#ifndef STEREO_OPENCL_RUNTIME_LOADER_H
#define STEREO_OPENCL_RUNTIME_LOADER_H

#include <stereo/stereo.h>

/* Only the first call tries. After a failure, every cl* function fails too. */
stereo_status opencl_load(stereo_error *error);

#endif
