/* Printing text that may hold a user's file names. */
#ifndef STEREO_CLI_REPORT_TEXT_H
#define STEREO_CLI_REPORT_TEXT_H

#include <stdio.h>
#include <wchar.h>

/* Decodes the UTF-8 character that the text starts with. Returns its length, or 0 if it is
 * malformed. */
size_t decode_character(const char *text, wchar_t *character);

/* Writes the bytes of control characters, and those that are not UTF-8, as \xNN, so that a name
 * can neither command a terminal nor forge a line. The characters in `kept` are exempt. */
void put_escaped(const char *text, const char *kept, FILE *stream);

/* The same on stdout, with a backslash before whatever Markdown could take for markup. */
void put_markdown(const char *text);

/* A line of a summary on stdout: the label in its column, then the rest, escaped. */
void print_field(const char *label, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
