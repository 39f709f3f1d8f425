#include "report/json.h"

#include <inttypes.h>
#include <math.h>
#include <wctype.h>

#include "report/text.h"

static void put_key(json_object *object, const char *key) {
    printf("%s\"%s\": ", object->has_members ? ", " : "{", key);
    object->has_members = true;
}

void json_string(json_object *object, const char *key, const char *text) {
    put_key(object, key);
    if (!text) {
        fputs("null", stdout);
        return;
    }
    putchar('"');
    for (const char *next = text; *next;) {
        wchar_t character;
        size_t length = decode_character(next, &character);
        if (length == 0)
            fputs("\\ufffd", stdout);
        else if (iswcntrl((wint_t)character))
            printf("\\u%04x", (unsigned)character);
        else if (*next == '"' || *next == '\\')
            printf("\\%c", *next);
        else
            fwrite(next, 1, length, stdout);
        next += length ? length : 1;
    }
    putchar('"');
}

void json_integer(json_object *object, const char *key, int64_t value) {
    put_key(object, key);
    printf("%" PRId64, value);
}

void json_number(json_object *object, const char *key, double value) {
    put_key(object, key);
    if (isfinite(value))
        printf("%.6g", value);
    else
        fputs("null", stdout);
}

void json_numbers(json_object *object, const char *key, const double *values, int count) {
    put_key(object, key);
    for (int i = 0; i < count; i++)
        printf("%s%.10g", i ? ", " : "[", values[i]);
    putchar(']');
}

void json_boolean(json_object *object, const char *key, bool value) {
    put_key(object, key);
    fputs(value ? "true" : "false", stdout);
}

void json_end(json_object *object) {
    puts("}");
    object->has_members = false;
}
