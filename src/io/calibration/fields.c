#include "io/calibration/fields.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"

#define SEPARATORS " \n,;[]\""

static const char *next_alphanumeric(const char *text) {
    while (*text && !isalnum((unsigned char)*text))
        text++;
    return text;
}

bool names_match(const char *first, const char *second) {
    for (;; first++, second++) {
        first = next_alphanumeric(first);
        second = next_alphanumeric(second);
        if (!*first || !*second ||
            tolower((unsigned char)*first) != tolower((unsigned char)*second))
            return !*first && !*second;
    }
}

field *add_field(field_list *list, const char *name, int line, stereo_error *cause) {
    if (list->count == MAX_FIELDS)
        return FAIL(cause, NULL, "it has over %d keys; keep only the calibration in it",
                    MAX_FIELDS);
    field *added = &list->items[list->count++];
    *added = (field){.key = added->name, .element = NO_ELEMENT, .path = list->path, .line = line};
    snprintf(added->name, sizeof added->name, "%s", name);
    return added;
}

void add_number(field *target, double number) {
    if (target->count < MAX_FIELD_NUMBERS)
        target->numbers[target->count] = number;
    target->count++;
}

/* Zeros alone read the same either way, and 1e-7 is how some programs write a number of its own. */
bool is_decimal_comma(const char *text, const char *comma) {
    const char *whole = comma, *fraction = comma + 1;
    while (whole > text && isdigit((unsigned char)whole[-1]))
        whole--;
    const char *start = whole - (whole > text && whole[-1] == '-');
    const size_t digits = strspn(fraction, "0123456789");
    const char after = (char)tolower((unsigned char)fraction[digits]);
    return whole < comma && (start == text || strchr(SEPARATORS, start[-1])) &&
           strspn(fraction, "0") < digits && after != '.' && (after != 'e' || digits > 1);
}

void add_values(field *target, const char *text) {
    if (!*target->text)
        snprintf(target->text, sizeof target->text, "%s", text);
    for (const char *comma = text; (comma = strchr(comma, ',')); comma++)
        target->has_decimal_comma |= is_decimal_comma(text, comma);
    while (*(text += strspn(text, SEPARATORS))) {
        const size_t length = strcspn(text, SEPARATORS);
        char *end;
        const double number = strtod(text, &end);
        if (end != text + length || !isfinite(number)) {
            if (!*target->word)
                snprintf(target->word, sizeof target->word, "%.*s", (int)length, text);
        } else {
            add_number(target, number);
        }
        text += length;
    }
}

void nest_name(const char *parent, const char *key, char name[MAX_FIELD_NAME]) {
    const bool same = *parent && strcmp(key, "data") == 0;
    snprintf(name, MAX_FIELD_NAME, "%.79s%s%.47s", parent, same || !*parent ? "" : ".",
             same ? "" : key);
}

void fields_unwrap(field_list *list, int levels) {
    for (field *item = list->items; item < list->items + list->count; item++) {
        item->key = item->name;
        const char *end;
        for (int level = 0; level < levels && (end = strpbrk(item->key, "./")); level++)
            item->key = end + 1;
    }
}

void fields_wrap(field_list *list, const char *parent) {
    for (field *item = list->items; item < list->items + list->count; item++) {
        char name[MAX_FIELD_NAME];
        nest_name(parent, item->key, name);
        item->key = memcpy(item->name, name, sizeof name);
    }
}
