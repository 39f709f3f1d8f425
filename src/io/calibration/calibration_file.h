/* Reading a rig's calibration from the files that other programs write. */
#ifndef STEREO_IO_CALIBRATION_CALIBRATION_FILE_H
#define STEREO_IO_CALIBRATION_CALIBRATION_FILE_H

#include <stdbool.h>

#include <stereo/geometry.h>

typedef struct calibration_request {
    const char *paths[2];   /* in either order; the second may be NULL */
    int width, height;      /* of the images */
    double metres_per_unit; /* 0: as the format has it */
    int first_camera;       /* where the files have more than two; negative: the usual pair */
    bool fisheye;           /* for files that do not name their lens model */
} calibration_request;

typedef struct calibration_file {
    stereo_calibration values; /* lengths are in metres if has_unit */
    const char *format;
    int first_camera; /* in formats that number their cameras, else -1 */
    bool has_unit, has_size;
    bool size_differs;  /* the only member to read after a failure */
    bool lens_unclear;  /* four coefficients, which both lens models can have */
    bool order_unclear; /* the files came right camera first, and so may the images */
} calibration_file;

bool calibration_read(const calibration_request *request, calibration_file *result,
                      stereo_error *error);

#endif
