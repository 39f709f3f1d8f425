#include "io/calibration/fields.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "core/error.h"
#include "io/path.h"

#define SEPARATORS " \n,;[]\""
#define NO_MEMORY "there is not enough memory"

enum {
    MAX_NESTING = 16,
    NO_BREAK_SPACE = 0xa0, /* comes with text from web pages */
    NO_BREAK_LEAD = 0xc2   /* before it, in UTF-8 */
};

typedef struct scanner {
    field_list *list;
    stereo_error *cause;
    const char *text; /* of a YAML file */
} scanner;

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

static bool add_field(scanner *self, const char *name, int line, field **added) {
    if (self->list->count == MAX_FIELDS)
        return FAIL(self->cause, false, "it has over %d keys; keep only the calibration in it",
                    MAX_FIELDS);
    *added = &self->list->items[self->list->count++];
    **added = (field){.path = self->list->path, .line = line};
    snprintf((*added)->name, sizeof(*added)->name, "%s", name);
    return true;
}

/* Whether this comma stands between a whole number and digits that could be its fraction. Zeros
 * alone read the same either way, and 1e-7 is how some programs write a number of its own. */
static bool is_decimal_comma(const char *text, const char *comma) {
    const char *whole = comma, *fraction = comma + 1;
    while (whole > text && isdigit((unsigned char)whole[-1]))
        whole--;
    const char *start = whole - (whole > text && whole[-1] == '-');
    const size_t digits = strspn(fraction, "0123456789");
    const char after = (char)tolower((unsigned char)fraction[digits]);
    return whole < comma && (start == text || strchr(SEPARATORS, start[-1])) &&
           strspn(fraction, "0") < digits && after != '.' && (after != 'e' || digits > 1);
}

static void add_values(field *target, const char *text) {
    for (const char *comma = text; (comma = strchr(comma, ',')); comma++)
        target->has_decimal_comma |= is_decimal_comma(text, comma);
    while (*(text += strspn(text, SEPARATORS))) {
        const size_t length = strcspn(text, SEPARATORS);
        char *end;
        const double number = strtod(text, &end);
        if (end != text + length || !isfinite(number)) {
            if (!*target->word)
                snprintf(target->word, sizeof target->word, "%.*s", (int)length, text);
        } else if (target->count++ < MAX_FIELD_NUMBERS) {
            target->numbers[target->count - 1] = number;
        }
        text += length;
    }
}

/* ---- key=value lines ---- */

static bool has_assignments(const char *text) {
    for (const char *key = text; (key = strcasestr(key, "cam")); key++)
        if (isdigit((unsigned char)key[3]) && key[4 + strspn(key + 4, " ")] == '=' &&
            (key == text || key[-1] == '\n' || key[-1] == ' '))
            return true;
    return false;
}

static bool scan_assignments(scanner *self, char *text) {
    field *current = NULL;
    for (int line = 1; text; line++) {
        char *value = strsep(&text, "\n");
        value[strcspn(value, "#")] = '\0';
        const bool continues = current && !strchr(value, '=');
        if (!continues) {
            const char *key = strsep(&value, "=");
            if (!value)
                continue;
            if (!add_field(self, key + strspn(key, " "), line, &current))
                return false;
        }
        add_values(current, value);
        /* Only a matrix that is still open goes on in the next line. */
        if (strchr(value, ']') || (!continues && !strchr(value, '[')))
            current = NULL;
    }
    return true;
}

/* ---- YAML ---- */

/* An open mapping or list. */
typedef struct level {
    bool is_mapping, has_key;
    char name[MAX_FIELD_NAME], child[MAX_FIELD_NAME]; /* its own, and that of the value to come */
    field *values;                                    /* where a list's numbers go */
} level;

static void take_key(level *mapping, const char *key) {
    const bool same = *mapping->name && strcmp(key, "data") == 0;
    snprintf(mapping->child, sizeof mapping->child, "%.39s%s%.39s", mapping->name,
             same || !*mapping->name ? "" : ".", same ? "" : key);
    mapping->has_key = true;
}

/* Handles the start of a scalar, list or mapping. `levels` has room for one more. */
static bool take_node(scanner *self, const yaml_event_t *event, level *levels, int *depth) {
    level *parent = &levels[*depth];
    const bool is_mapping = event->type == YAML_MAPPING_START_EVENT;
    const char *scalar = event->type == YAML_SCALAR_EVENT  ? (char *)event->data.scalar.value
                         : event->type == YAML_ALIAS_EVENT ? "*alias"
                                                           : NULL;
    if (scalar && parent->is_mapping && !parent->has_key) {
        take_key(parent, scalar);
        return true;
    }
    parent->has_key = false;
    field *values = parent->values;
    if (!values && !is_mapping &&
        !add_field(self, parent->child, (int)event->start_mark.line + 1, &values))
        return false;
    if (scalar) {
        const char *tag = event->type == YAML_SCALAR_EVENT ? (char *)event->data.scalar.tag : NULL;
        add_values(values, tag && strstr(tag, "binary") ? "base64" : scalar);
        const char *next =
            self->text + event->end_mark.index; /* a list's commas are in no scalar */
        values->has_decimal_comma |= *next == ',' && is_decimal_comma(self->text, next);
        return true;
    }
    if (++*depth == MAX_NESTING)
        return FAIL(self->cause, false, "it nests over %d deep; keep only the calibration in it",
                    MAX_NESTING - 1);
    level *child = &levels[*depth];
    *child = (level){.is_mapping = is_mapping, .values = is_mapping ? NULL : values};
    memcpy(child->name, parent->child, sizeof child->name);
    memcpy(child->child, parent->child, sizeof child->child);
    return true;
}

static bool scan_events(scanner *self, yaml_parser_t *parser) {
    level levels[MAX_NESTING] = {0};
    for (int depth = 0;;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return FAIL(self->cause, false,
                        "line %zu is not valid YAML (%s); look there and above for stray "
                        "characters, a cut, or tabs among the spaces that indent",
                        parser->problem_mark.line + 1,
                        parser->problem ? parser->problem : NO_MEMORY);
        const yaml_event_type_t type = event.type;
        bool taken = true;
        if (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT)
            depth--;
        else if (type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT ||
                 type == YAML_SCALAR_EVENT || type == YAML_ALIAS_EVENT)
            taken = take_node(self, &event, levels, &depth);
        yaml_event_delete(&event);
        if (!taken || type == YAML_STREAM_END_EVENT)
            return taken;
    }
}

static bool scan_yaml(scanner *self, char *text) {
    /* OpenCV's version line is not valid YAML, so it becomes a comment. */
    for (char *version = text; (version = strstr(version, "%YAML")); version++)
        *version = '#';
    self->text = text;
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return FAIL(self->cause, false, NO_MEMORY);
    yaml_parser_set_input_string(&parser, (unsigned char *)text, strlen(text));
    const bool done = scan_events(self, &parser);
    yaml_parser_delete(&parser);
    return done;
}

/* ---- The file ---- */

/* Keys and numbers are ASCII, so the encoding of the rest does not matter. Drops a byte order mark
 * and UTF-16's zero bytes, and leaves printable ASCII and newlines. */
static void reduce_to_ascii(char *text, size_t length) {
    char *kept = text;
    unsigned char previous = 0;
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)text[i];
        if (!byte || byte == NO_BREAK_LEAD || (byte > 0x7f && kept == text))
            continue;
        if (byte == '\r' || (byte == '\n' && previous != '\r'))
            *kept++ = '\n';
        else if (byte != '\n')
            *kept++ = (char)(byte == '\t' || byte == NO_BREAK_SPACE ? ' '
                             : byte < ' ' || byte > '~'             ? '~'
                                                                    : byte);
        previous = byte;
    }
    *kept = '\0';
}

static bool scan_file(scanner *self, FILE *file, char *text) {
    const size_t length = fread(text, 1, MAX_CALIBRATION_BYTES + 1, file);
    if (ferror(file))
        return FAIL(self->cause, false, "%s; name a file that can be read", strerror(errno));
    if (length > MAX_CALIBRATION_BYTES)
        return FAIL(self->cause, false, "it is over %d MiB; save the matrices without the maps",
                    MAX_CALIBRATION_BYTES >> 20);
    reduce_to_ascii(text, length);
    if (*text == '<')
        return FAIL(self->cause, false, "it is XML; have OpenCV save it as .yml instead");
    return has_assignments(text) ? scan_assignments(self, text) : scan_yaml(self, text);
}

stereo_status fields_read(const char *path, field_list *list, stereo_error *error) {
    *list = (field_list){.path = path};
    FILE *file;
    stereo_status status = open_input(path, &file, error);
    if (status)
        return status;
    stereo_error cause;
    scanner self = {.list = list, .cause = &cause};
    char *text = malloc(MAX_CALIBRATION_BYTES + 1);
    list->items = malloc(MAX_FIELDS * sizeof *list->items);
    if (!text || !list->items)
        status = out_of_memory(error);
    else if (!scan_file(&self, file, text))
        status = FAIL(error, STEREO_ERROR_READ, "cannot read %s as a calibration: %s", path,
                      cause.message);
    free(text);
    fclose(file);
    return status;
}
