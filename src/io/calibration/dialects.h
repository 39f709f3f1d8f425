/* The calibration formats: how each is recognised, and what its keys mean. */
#ifndef STEREO_IO_CALIBRATION_DIALECTS_H
#define STEREO_IO_CALIBRATION_DIALECTS_H

#include "io/calibration/calibration_file.h"
#include "io/calibration/field_reader.h"

typedef struct dialect {
    const char *name;
    const char *forms, *telltales; /* any of these keys gives it away */
    bool file_per_camera;
    double metres_per_unit; /* 0 if it has no fixed unit */
    void (*read)(field_reader reader, const calibration_request *request, calibration_file *result);
} dialect;

/* NULL if the file is in none. */
const dialect *dialect_of(field_reader file);

#endif
