#include "report/json.h"

#include <inttypes.h>
#include <math.h>
#include <wctype.h>

#include "report/text.h"

static FILE *file_of(const json_object *object) {
    return object->file ? object->file : stdout;
}

static void put_key(json_object *object, const char *key) {
    fprintf(file_of(object), "%s\"%s\": ", object->has_members ? ", " : "{", key);
    object->has_members = true;
}

void json_string(json_object *object, const char *key, const char *text) {
    put_key(object, key);
    if (!text) {
        fputs("null", file_of(object));
        return;
    }
    putc('"', file_of(object));
    for (const char *next = text; *next;) {
        wchar_t character;
        size_t length = decode_character(next, &character);
        if (length == 0)
            fputs("\\ufffd", file_of(object));
        else if (iswcntrl((wint_t)character))
            fprintf(file_of(object), "\\u%04x", (unsigned)character);
        else if (*next == '"' || *next == '\\')
            fprintf(file_of(object), "\\%c", *next);
        else
            fwrite(next, 1, length, file_of(object));
        next += length ? length : 1;
    }
    putc('"', file_of(object));
}

void json_integer(json_object *object, const char *key, int64_t value) {
    put_key(object, key);
    fprintf(file_of(object), "%" PRId64, value);
}

static void put_number(json_object *object, const char *key, int digits, double value) {
    put_key(object, key);
    if (isfinite(value))
        fprintf(file_of(object), "%.*g", digits, value);
    else
        fputs("null", file_of(object));
}

void json_number(json_object *object, const char *key, double value) {
    put_number(object, key, 6, value);
}

void json_exact_number(json_object *object, const char *key, double value) {
    put_number(object, key, 12, value);
}

void json_numbers(json_object *object, const char *key, const double *values, int count) {
    put_key(object, key);
    for (int i = 0; i < count; i++)
        fprintf(file_of(object), "%s%.10g", i ? ", " : "[", values[i]);
    putc(']', file_of(object));
}

void json_boolean(json_object *object, const char *key, bool value) {
    put_key(object, key);
    fputs(value ? "true" : "false", file_of(object));
}

void json_end(json_object *object) {
    fputs("}\n", file_of(object));
    object->has_members = false;
}
