/* Loads the OpenCL library at run time, so that programs start on a machine without one.
 *
 * loader.c defines the cl* functions that libstereo calls, as hidden symbols that forward to that
 * library. To call another function, add it to the list there. */
#ifndef STEREO_OPENCL_RUNTIME_LOADER_H
#define STEREO_OPENCL_RUNTIME_LOADER_H

#include <stereo/stereo.h>

#define OPENCL_AFTER_FORK                                                                          \
    "OpenCL was in use before fork, and a child cannot share its driver; make a matcher for the "  \
    "CPU here, or start the process afresh, as Python's \"spawn\" does"

/* Only the first call tries. After a failure, every cl* function fails too. A child of fork is
 * refused if its parent had loaded the library. */
stereo_status opencl_load(stereo_error *error);

#endif
