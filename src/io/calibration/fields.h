/* A calibration file as a flat list of named values, whatever its syntax: YAML (with OpenCV's
 * matrices), KITTI's `key: numbers` lines, or Middlebury's `key=value` lines. */
#ifndef STEREO_IO_CALIBRATION_FIELDS_H
#define STEREO_IO_CALIBRATION_FIELDS_H

#include <stdbool.h>

#include <stereo/stereo.h>

enum {
    MAX_CALIBRATION_BYTES = 4 << 20,
    MAX_FIELDS = 2048,
    MAX_FIELD_NUMBERS = 16,
    MAX_FIELD_NAME = 80
};

/* Nested keys are joined, as in cam0.intrinsics. Nested lists are flattened. The `data` of a
 * matrix stands under the matrix's own name. */
typedef struct field {
    char name[MAX_FIELD_NAME];
    const char *path;
    int line;
    int count; /* of numbers; only the first MAX_FIELD_NUMBERS are kept */
    double numbers[MAX_FIELD_NUMBERS];
    char word[40]; /* the first thing in it that is not a number, if any */
    /* Two of its numbers look like one with a decimal comma, as in 0,28. */
    bool has_decimal_comma;
} field;

typedef struct field_list {
    const char *path;
    field *items;
    int count;
} field_list;

/* Reads a file or pipe. Free list->items whatever the result. */
stereo_status fields_read(const char *path, field_list *list, stereo_error *error);

/* Compares letters and digits only, in either case: camera_matrix_1 is cameraMatrix1. */
bool names_match(const char *first, const char *second);

#endif
