#include "cli/report/json.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#define LAST_CHARACTER 0x10ffff

static void put_key(json_object *object, const char *key) {
    printf("%s\"%s\": ", object->has_members ? ", " : "{", key);
    object->has_members = true;
}

/* The length of the well-formed character that starts here, or 0. The locale is UTF-8. */
static size_t character_length(const char *text) {
    wchar_t character;
    size_t length = mbrtowc(&character, text, strnlen(text, MB_LEN_MAX), &(mbstate_t){0});
    return length <= MB_LEN_MAX && character <= LAST_CHARACTER ? length : 0;
}

void json_string(json_object *object, const char *key, const char *text) {
    put_key(object, key);
    if (!text) {
        fputs("null", stdout);
        return;
    }
    putchar('"');
    for (const char *next = text; *next;) {
        size_t length = character_length(next);
        if (length == 0)
            fputs("\\ufffd", stdout);
        else if ((unsigned char)*next < ' ')
            printf("\\u%04x", *next);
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

void json_boolean(json_object *object, const char *key, bool value) {
    put_key(object, key);
    fputs(value ? "true" : "false", stdout);
}

void json_end(json_object *object) {
    puts("}");
    object->has_members = false;
}
