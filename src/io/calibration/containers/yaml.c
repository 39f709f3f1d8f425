/* YAML, and with it JSON and KITTI's `key: numbers` lines, through libyaml. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "io/calibration/containers/containers.h"

typedef struct scanner {
    field_list *list;
    stereo_error *cause;
    const char *text;
} scanner;

/* An open mapping or list. */
typedef struct level {
    bool is_mapping, has_key;
    char name[MAX_FIELD_NAME], child[MAX_FIELD_NAME]; /* its own, and that of the value to come */
    int element;                                      /* of the fields within it */
    int mappings;  /* so far, in a list and the lists within it */
    field *values; /* where a list's numbers go */
} level;

/* Numbers a mapping in a list. Everything within it keeps that number. */
static int next_element(level *parent) {
    if (parent->element != NO_ELEMENT || !parent->values)
        return parent->element;
    while (parent[-1].values)
        parent--;
    return parent->mappings++;
}

/* Handles the start of a scalar, list or mapping. `levels` has room for one more. */
static bool take_node(scanner *self, const yaml_event_t *event, level *levels, int *depth) {
    level *parent = &levels[*depth];
    const bool is_mapping = event->type == YAML_MAPPING_START_EVENT;
    const char *scalar = event->type == YAML_SCALAR_EVENT  ? (char *)event->data.scalar.value
                         : event->type == YAML_ALIAS_EVENT ? "*alias"
                                                           : NULL;
    if (scalar && parent->is_mapping && !parent->has_key) {
        nest_name(parent->name, scalar, parent->child);
        parent->has_key = true;
        return true;
    }
    parent->has_key = false;
    field *values = parent->values;
    if (!values && !is_mapping) {
        values = add_field(self->list, parent->child, (int)event->start_mark.line + 1, self->cause);
        if (!values)
            return false;
        values->element = parent->element;
    }
    if (scalar) {
        const char *tag = event->type == YAML_SCALAR_EVENT ? (char *)event->data.scalar.tag : NULL;
        add_values(values, tag && strstr(tag, "binary") ? "base64" : scalar);
        const char *next =
            self->text + event->end_mark.index; /* a list's commas are in no scalar */
        values->has_decimal_comma |= *next == ',' && is_decimal_comma(self->text, next);
        return true;
    }
    if (++*depth == MAX_NESTING)
        return fail_for_nesting(self->cause);
    level *child = &levels[*depth];
    *child = (level){.is_mapping = is_mapping,
                     .element = is_mapping ? next_element(parent) : parent->element,
                     .values = is_mapping ? NULL : values};
    memcpy(child->name, parent->child, sizeof child->name);
    memcpy(child->child, parent->child, sizeof child->child);
    return true;
}

static bool scan_events(scanner *self, yaml_parser_t *parser) {
    level levels[MAX_NESTING] = {{.element = NO_ELEMENT}};
    for (int depth = 0;;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return FAIL(self->cause, false,
                        "line %zu is not valid YAML or JSON (%s); look there and above for stray "
                        "characters, a cut, or tabs among the spaces that indent",
                        parser->problem_mark.line + 1,
                        parser->problem ? parser->problem : CAUSE_NO_MEMORY);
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

/* ---- What OpenCV reads beyond the standard ---- */

/* The length of a // or block comment that starts here, or 0. */
static size_t comment_length(const char *text, bool in_braces) {
    if (strncmp(text, "//", 2) == 0)
        return strcspn(text, "\n");
    if (!in_braces || strncmp(text, "/*", 2) != 0)
        return 0;
    const char *end = strstr(text + 2, "*/");
    return end ? (size_t)(end + 2 - text) : strlen(text);
}

/* Blanks comments in place, so that lines keep their numbers. */
static void blank_comments(char *text) {
    bool quoted = false;
    int braces = 0;
    for (char *at = text; *at; at++) {
        quoted = *at != '\n' && quoted != (*at == '"');
        if (quoted)
            continue;
        braces += (*at == '{') - (*at == '}');
        if (at > text && !strchr(" \n,[]{}", at[-1]) &&
            !(braces > 0 && isdigit((unsigned char)at[-1])))
            continue;
        const bool to_line_end = *at == '#' || strncmp(at, "%YAML", 5) == 0;
        const size_t length = to_line_end ? strcspn(at, "\n") : comment_length(at, braces > 0);
        for (size_t i = 0; i < length; i++)
            at[i] = at[i] == '\n' ? '\n' : ' ';
    }
}

/* Copies the text, with a space after the colon of keys like Key:3 and data:[. */
static void space_keys(const char *text, char *spaced) {
    bool in_key = true;
    int braces = 0;
    for (const char *at = text; (*spaced++ = *at); at++) {
        braces += (*at == '{') - (*at == '}');
        if (*at == ':' && in_key && !strchr(" \n/\\:", at[1]))
            *spaced++ = ' ';
        if (*at == '\n' || *at == '{' || (*at == ',' && braces > 0))
            in_key = true;
        else if (*at == ' ')
            in_key &= at == text || strchr(" \n{,", at[-1]);
        else
            in_key &= isalnum((unsigned char)*at) || *at == '_' || *at == '.';
    }
}

/* JSON writes a character beyond 16 bits as two surrogates, which YAML forbids. No key has one, so
 * \ud83d may as well be \u083d. */
static void replace_surrogates(char *text) {
    for (char *escape = text; (escape = strcasestr(escape, "\\ud")); escape++)
        if (strspn(escape + 3, "0123456789abcdefABCDEF") >= 3)
            escape[2] = '0';
}

bool scan_yaml(char *text, field_list *list, stereo_error *cause) {
    char *standard = malloc(2 * strlen(text) + 1);
    yaml_parser_t parser;
    if (!standard || !yaml_parser_initialize(&parser)) {
        free(standard);
        return FAIL(cause, false, CAUSE_NO_MEMORY);
    }
    blank_comments(text);
    replace_surrogates(text);
    space_keys(text, standard);
    yaml_parser_set_input_string(&parser, (unsigned char *)standard, strlen(standard));
    const bool done = scan_events(&(scanner){list, cause, standard}, &parser);
    yaml_parser_delete(&parser);
    free(standard);
    return done;
}
