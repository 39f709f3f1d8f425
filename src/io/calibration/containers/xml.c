/* XML as OpenCV's FileStorage writes it, through expat. The root element has no part in names. */
#include <expat.h>
#include <stdlib.h>
#include <string.h>

#include "io/calibration/containers/containers.h"

typedef struct level {
    char name[MAX_FIELD_NAME];
    field *values; /* NULL until it has some */
} level;

typedef struct scanner {
    XML_Parser parser;
    field_list *list;
    stereo_error *cause;
    bool refused;
    level levels[MAX_NESTING];
    int depth;
    char *content; /* since the last tag; without entities, it is no longer than the file */
    size_t length;
    int line; /* of the last opening tag */
} scanner;

static void refuse(scanner *self) {
    self->refused = true;
    XML_StopParser(self->parser, XML_FALSE);
}

static void take_values(scanner *self, level *owner, const char *text) {
    if (!owner->values)
        owner->values = add_field(self->list, owner->name, self->line, self->cause);
    if (owner->values)
        add_values(owner->values, text);
    else
        refuse(self);
}

static void on_start(void *user, const char *tag, const char **attributes) {
    scanner *self = user;
    if (self->depth + 1 == MAX_NESTING) {
        fail_for_nesting(self->cause);
        refuse(self);
        return;
    }
    const level *parent = &self->levels[self->depth++];
    level child = {0};
    if (strcmp(tag, "_") == 0) /* an item of a list */
        child = *parent;
    else if (self->depth > 1)
        nest_name(parent->name, tag, child.name);
    self->levels[self->depth] = child;
    self->length = 0;
    self->line = (int)XML_GetCurrentLineNumber(self->parser);
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], "type_id") == 0 && strcmp(attributes[1], "binary") == 0)
            take_values(self, &self->levels[self->depth], "base64");
}

static void on_content(void *user, const char *text, int length) {
    scanner *self = user;
    memcpy(self->content + self->length, text, (size_t)length);
    self->length += (size_t)length;
}

static void on_end(void *user, const char *tag) {
    scanner *self = user;
    if (self->refused)
        return;
    level *closed = &self->levels[self->depth--];
    self->content[self->length] = '\0';
    self->length = 0;
    const char *text = self->content + strspn(self->content, " \n");
    if (*text)
        take_values(self, closed, text);
    if (strcmp(tag, "_") == 0)
        closed[-1].values = closed->values;
}

static void on_doctype(void *user, const char *name, const char *system_id, const char *public_id,
                       int has_declarations) {
    (void)name, (void)system_id, (void)public_id;
    scanner *self = user;
    if (!has_declarations)
        return;
    describe_failure(self->cause, "its XML declares entities or types, which can expand without "
                                  "limit; remove its DOCTYPE, or save it again with OpenCV");
    refuse(self);
}

bool scan_xml(const char *text, field_list *list, stereo_error *cause) {
    const size_t length = strlen(text);
    scanner self = {XML_ParserCreate("US-ASCII"), list, cause, .content = malloc(length + 1)};
    bool done = (self.parser && self.content) || FAIL(cause, false, CAUSE_NO_MEMORY);
    if (done) {
        XML_SetUserData(self.parser, &self);
        XML_SetElementHandler(self.parser, on_start, on_end);
        XML_SetCharacterDataHandler(self.parser, on_content);
        XML_SetStartDoctypeDeclHandler(self.parser, on_doctype);
        done = XML_Parse(self.parser, text, (int)length, XML_TRUE) == XML_STATUS_OK;
        if (!done && !self.refused)
            describe_failure(
                cause, "line %lu is not valid XML (%s); look there for stray characters or a cut",
                (unsigned long)XML_GetCurrentLineNumber(self.parser),
                XML_ErrorString(XML_GetErrorCode(self.parser)));
    }
    XML_ParserFree(self.parser);
    free(self.content);
    return done;
}
