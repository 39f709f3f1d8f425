#include "io/calibration/field_reader.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/error.h"

static int word_length(const char *words) {
    return (int)strcspn(words, " ");
}

static const char *next_word(const char *words) {
    words += word_length(words);
    return words + (*words == ' ');
}

/* The first of the names in the first of the forms. */
static void compose(const char *forms, const char *names, char key[MAX_FIELD_NAME]) {
    const char *after = strchr(forms, '*') + 1;
    snprintf(key, MAX_FIELD_NAME, "%.*s%.*s%.*s", (int)(after - 1 - forms), forms,
             word_length(names), names, word_length(after), after);
}

static bool same_values(const field *first, const field *second) {
    bool same = first->count == second->count && strcmp(first->word, second->word) == 0;
    for (int i = 0; i < MAX_FIELD_NUMBERS; i++)
        same = same && first->numbers[i] == second->numbers[i];
    return same;
}

static const field *find_key(field_reader reader, const char *key) {
    const field *found = NULL;
    for (const field_list *file = reader.files; file < reader.files + reader.file_count; file++) {
        for (const field *item = file->items; item < file->items + file->count; item++) {
            if ((reader.element != NO_ELEMENT && item->element != reader.element) ||
                !names_match(item->key, key))
                continue;
            if (found && !same_values(found, item))
                reject_field(reader, item, "appears a second time, with another value; keep one");
            found = item;
        }
    }
    return found;
}

const field *find_field(field_reader reader, const char *names) {
    const field *found = NULL;
    for (; *names && !found; names = next_word(names)) {
        for (const char *form = reader.forms; *form && !found; form = next_word(form)) {
            char key[MAX_FIELD_NAME];
            compose(form, names, key);
            found = find_key(reader, key);
        }
    }
    return found;
}

static void report_missing(field_reader reader, const char *names) {
    if (reader.outcome->failed)
        return;
    char key[MAX_FIELD_NAME];
    compose(reader.forms, names, key);
    stereo_error paths = {""};
    for (size_t i = 0, length = 0; i < (size_t)reader.file_count; i++) {
        snprintf(paths.message + length, sizeof paths.message - length, "%s%s", i ? " and " : "",
                 reader.files[i].path);
        length = strlen(paths.message);
    }
    reader.outcome->failed = true;
    describe_failure(reader.outcome->error,
                     "the key %s is missing from %s; add it, or give each of the rig's files with "
                     "--calib",
                     key, paths.message);
}

/* The number of values that a matrix says it has, or else the number that it has. */
static double declared_count(field_reader reader, const field *matrix) {
    double count = 1;
    for (const char *side = ".rows .cols"; *side; side = next_word(side)) {
        char key[2 * MAX_FIELD_NAME];
        snprintf(key, sizeof key, "%s%.*s", matrix->key, word_length(side), side);
        const field *length = find_key(reader, key);
        if (!length || length->count != 1)
            return matrix->count;
        count *= length->numbers[0];
    }
    return count;
}

const field *require_field(field_reader reader, const char *names) {
    const field *found = find_field(reader, names);
    if (!found)
        report_missing(reader, names);
    return reader.outcome->failed ? NULL : found;
}

const field *require_numbers(field_reader reader, const char *names) {
    const field *found = require_field(reader, names);
    if (!found)
        return NULL;
    if (*found->word)
        reject_field(reader, found, "holds '%s', where plain numbers such as -0.25 belong",
                     found->word);
    else if (declared_count(reader, found) != found->count)
        reject_field(reader, found,
                     "has %d values, not the %g of its rows and cols; look for decimal commas",
                     found->count, declared_count(reader, found));
    return reader.outcome->failed ? NULL : found;
}

void read_numbers(field_reader reader, const char *names, int count, double *values) {
    const field *found = require_numbers(reader, names);
    if (found && found->count == count)
        memcpy(values, found->numbers, (size_t)count * sizeof *values);
    else if (found)
        reject_field(reader, found, "has %d values and needs %d%s", found->count, count,
                     found->count > count ? "; look for decimal commas" : "");
}

double read_number(field_reader reader, const char *names) {
    double number = 0;
    read_numbers(reader, names, 1, &number);
    return number;
}

double read_number_or(field_reader reader, const char *names, double fallback) {
    return find_field(reader, names) ? read_number(reader, names) : fallback;
}

void read_each(field_reader reader, const char *keys, int required, double *values) {
    for (int i = 0; *keys; keys = next_word(keys), i++) {
        char key[MAX_FIELD_NAME];
        compose("*", keys, key);
        values[i] = i < required ? read_number(reader, key) : read_number_or(reader, key, 0);
    }
}

bool word_is_one_of(const field *item, const char *words) {
    for (; *words; words = next_word(words)) {
        char word[MAX_FIELD_NAME];
        compose("*", words, word);
        if (names_match(item->word, word))
            return true;
    }
    return false;
}

void reject_field(field_reader reader, const field *item, const char *format, ...) {
    if (reader.outcome->failed)
        return;
    char problem[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    reader.outcome->failed = true;
    char place[24] = "";
    if (item->line)
        snprintf(place, sizeof place, ", line %d", item->line);
    describe_failure(reader.outcome->error, "%s%s: %s %s", item->path, place, item->name, problem);
}
