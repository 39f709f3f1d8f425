/* OpenCL's error codes, as the library's. */
#ifndef STEREO_OPENCL_RUNTIME_STATUS_H
#define STEREO_OPENCL_RUNTIME_STATUS_H

#include <stereo/opencl.h>

/* Reports that `call` returned `code`. Never returns STEREO_OK. */
stereo_status opencl_failure(stereo_error *error, const char *call, cl_int code);

#endif
