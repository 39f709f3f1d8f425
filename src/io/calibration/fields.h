/* A calibration file as a flat table of named values, whatever its container. */
#ifndef STEREO_IO_CALIBRATION_FIELDS_H
#define STEREO_IO_CALIBRATION_FIELDS_H

#include <stdbool.h>

#include <stereo/stereo.h>

enum {
    MAX_FIELDS = 2048,
    MAX_FIELD_NUMBERS = 16,
    MAX_FIELD_NAME = 128,
    MAX_NESTING = 16,
    NO_ELEMENT = -1
};

/* Nested keys are joined, as in cam0.intrinsics. Nested lists are flattened. The `data` of a
 * matrix stands under the matrix's own name. */
typedef struct field {
    char name[MAX_FIELD_NAME];
    const char *key; /* the end of the name that look-ups compare */
    int element;     /* which mapping of a list of mappings holds it, or NO_ELEMENT */
    const char *path;
    int line;  /* 0 in a binary file */
    int count; /* of numbers; only the first MAX_FIELD_NUMBERS are kept */
    double numbers[MAX_FIELD_NUMBERS];
    char word[40];             /* the first thing in it that is not a number, if any */
    char text[MAX_FIELD_NAME]; /* its first value as written, such as a file's name */
    /* Two of its numbers look like one with a decimal comma, as in 0,28. */
    bool has_decimal_comma;
} field;

typedef struct field_list {
    const char *path;
    field *items; /* room for MAX_FIELDS */
    int count;
} field_list;

/* NULL if the table is full. */
field *add_field(field_list *list, const char *name, int line, stereo_error *cause);

void add_number(field *target, double number);

/* Takes numbers and words, between spaces, commas, semicolons, brackets or quotes. */
void add_values(field *target, const char *text);

/* Whether this comma stands between a whole number and digits that could be its fraction. */
bool is_decimal_comma(const char *text, const char *comma);

/* The name of a key within `parent`, which may be empty. */
void nest_name(const char *parent, const char *key, char name[MAX_FIELD_NAME]);

/* Makes look-ups ignore so many outer levels of each name, as in calibration.K1. */
void fields_unwrap(field_list *list, int levels);

/* Moves every key into `parent`. */
void fields_wrap(field_list *list, const char *parent);

/* Compares letters and digits only, in either case: camera_matrix_1 is cameraMatrix1. */
bool names_match(const char *first, const char *second);

#endif
