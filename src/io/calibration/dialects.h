/* The calibration formats: how each is recognised, and what its keys mean. */
#ifndef STEREO_IO_CALIBRATION_DIALECTS_H
#define STEREO_IO_CALIBRATION_DIALECTS_H

#include <stereo/io.h>

#include "io/calibration/field_reader.h"

/* What a dialect finds in a rig's files. */
typedef struct calibration_file {
    stereo_calibration values;
    stereo_calibration_info info;
    bool has_size;
    bool lens_unclear; /* four coefficients, which both lens models can have */
} calibration_file;

typedef struct dialect {
    const char *name;
    const char *forms, *signature_keys; /* any of these keys identifies it */
    bool file_per_camera;
    double metres_per_unit; /* 0 if it has no fixed unit */
    void (*read)(field_reader reader, const stereo_calibration_request *request,
                 calibration_file *result);
} dialect;

/* NULL if the file is in none. */
const dialect *dialect_of(field_reader file);

#endif
