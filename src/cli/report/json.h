/* Flat JSON objects, one a line. */
#ifndef STEREO_CLI_REPORT_JSON_H
#define STEREO_CLI_REPORT_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Start from a zeroed one, add at least one member, and end it. */
typedef struct json_object {
    FILE *file; /* NULL: stdout */
    bool has_members;
} json_object;

/* Bytes that are not UTF-8 become U+FFFD. NULL becomes null. */
void json_string(json_object *object, const char *key, const char *text);
void json_integer(json_object *object, const char *key, int64_t value);
/* A value that is not finite becomes null. */
void json_number(json_object *object, const char *key, double value);
/* The same with 12 digits, as for a time. */
void json_exact_number(json_object *object, const char *key, double value);
/* Of finite values, with digits enough for a rotation. */
void json_numbers(json_object *object, const char *key, const double *values, int count);
void json_boolean(json_object *object, const char *key, bool value);
void json_end(json_object *object);

#endif
