/* Looks values up in calibration files, and names what is missing or wrong.
 * The first failure sticks, so a run of look-ups needs one check at its end. */
#ifndef STEREO_IO_CALIBRATION_FIELD_READER_H
#define STEREO_IO_CALIBRATION_FIELD_READER_H

#include "io/calibration/fields.h"

typedef struct read_outcome {
    bool failed;
    stereo_error *error;
} read_outcome;

/* A look-up takes a key's names, separated by spaces and with the usual one first. Each is tried
 * in each of the forms, in place of the star: "K" in "cam0.* *1" is cam0.K or K1. */
typedef struct field_reader {
    const field_list *files;
    int file_count;
    const char *forms;
    int element; /* looks only in this mapping of a list, unless it is NO_ELEMENT */
    read_outcome *outcome;
} field_reader;

static inline field_reader with_forms(field_reader reader, const char *forms) {
    reader.forms = forms;
    return reader;
}

static inline field_reader in_file(field_reader reader, int file) {
    reader.files += file;
    reader.file_count = 1;
    return reader;
}

static inline field_reader in_element(field_reader reader, int element) {
    reader.element = element;
    return reader;
}

/* NULL if absent. A key that appears twice with different values is a failure. */
const field *find_field(field_reader reader, const char *names);

/* NULL after a failure. */
const field *require_field(field_reader reader, const char *names);

/* A field of nothing but numbers, or NULL after a failure. */
const field *require_numbers(field_reader reader, const char *names);

/* Leaves `values` alone on failure. */
void read_numbers(field_reader reader, const char *names, int count, double *values);

/* 0 after a failure. */
double read_number(field_reader reader, const char *names);

double read_number_or(field_reader reader, const char *names, double fallback);

/* Reads one number for each of the keys, which are separated by spaces. Those after the first
 * `required` are 0 if absent. */
void read_each(field_reader reader, const char *keys, int required, double *values);

/* Whether the field's word is among these, which are separated by spaces. */
bool word_is_one_of(const field *item, const char *words);

/* Fails with the file, line and name of a field that the reader found, and then this text. */
void reject_field(field_reader reader, const field *item, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
