#include "cli/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void put_key(json_object *object, const char *key) {
    printf("%s\"%s\": ", object->has_members ? ", " : "{", key);
    object->has_members = true;
}

/* The length of the well-formed UTF-8 character that starts here, or 0. */
static int character_length(const unsigned char *text) {
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xc2 || text[0] > 0xf4)
        return 0;
    /* The second byte rules out overlong forms, surrogates and what lies beyond U+10FFFF. */
    int lowest = text[0] == 0xe0 ? 0xa0 : text[0] == 0xf0 ? 0x90 : 0x80;
    int highest = text[0] == 0xed ? 0x9f : text[0] == 0xf4 ? 0x8f : 0xbf;
    if (text[1] < lowest || text[1] > highest)
        return 0;
    int length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    for (int i = 2; i < length; i++)
        if ((text[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

void json_string(json_object *object, const char *key, const char *text) {
    put_key(object, key);
    if (!text) {
        fputs("null", stdout);
        return;
    }
    putchar('"');
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        int length = character_length(next);
        if (length == 0)
            fputs("\\ufffd", stdout);
        else if (*next < ' ')
            printf("\\u%04x", *next);
        else if (*next == '"' || *next == '\\')
            printf("\\%c", *next);
        else
            fwrite(next, 1, (size_t)length, stdout);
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
