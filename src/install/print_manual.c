/* Prints the manual page stereo(1) from the tables that --help shows. */
#include <stdio.h>
#include <string.h>

#include "commands/command.h"

/* Escapes what roff would take for a request, an escape or typography. */
static void put_text(const char *text, size_t length) {
    fputs("\\&", stdout);
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\\' || text[i] == '\'')
            fputs(text[i] == '\\' ? "\\e" : "\\(aq", stdout);
        else
            printf("%s%c", text[i] == '-' ? "\\" : "", text[i]);
    }
}

static void put_in_font(char font, const char *text) {
    printf("\\f%c", font);
    put_text(text, strlen(text));
    fputs("\\fR", stdout);
}

static void put_usage(const command *shown) {
    printf(".TP\n\\fBstereo%s%s\\fR [\\fIoptions\\fR] ", shown->name ? " " : "",
           shown->name ? shown->name : "");
    put_in_font('I', shown->operands);
    putchar('\n');
    put_in_font('R', shown->purpose);
    putchar('\n');
}

/* The details keep their line breaks, which lay out tables and examples. */
static void put_details(const command *shown) {
    printf(".SS stereo %s\n.nf\n", shown->name ? shown->name : shown->operands);
    for (const char *line = shown->details; *line;) {
        size_t length = strcspn(line, "\n");
        put_text(line, length);
        putchar('\n');
        line += length + (line[length] == '\n');
    }
    puts(".fi");
}

static void put_option(const option_spec *spec) {
    if (spec->heading)
        printf(".SS %s\n", spec->heading);
    fputs(".TP\n\\fB\\-\\-", stdout);
    put_in_font('B', spec->name);
    putchar(' ');
    put_in_font('I', spec->placeholder);
    putchar('\n');
    put_in_font('R', spec->help);
    const char *separator = "\n.br\nFor: ";
    for (const command *const *entry = COMMANDS; *entry; entry++) {
        if (spec->groups & (*entry)->option_groups) {
            printf("%s%s", separator, (*entry)->name ? (*entry)->name : "one pair");
            separator = ", ";
        }
    }
    putchar('\n');
}

int main(void) {
    printf(".TH STEREO 1 \"\" \"stereo %s\"\n.nh\n.ad l\n", stereo_version());
    puts(".SH NAME\nstereo \\- turn a left and a right image into a disparity map\n.SH SYNOPSIS");
    for (const command *const *entry = COMMANDS; *entry; entry++)
        put_usage(*entry);
    puts(".SH DESCRIPTION\n"
         "Disparity is x in the left image minus x in the right, in pixels, for the left view.\n"
         "The parameters alone decide it: every back end and device gives the same bytes.");
    for (const command *const *entry = COMMANDS; *entry; entry++)
        put_details(*entry);
    puts(".SH OPTIONS");
    for (const option_spec *spec = option_table(); spec->name; spec++)
        put_option(spec);
    puts(".SH SEE ALSO\nThe pages and examples in \\fIshare/doc/stereo\\fR under the prefix.");
    return fflush(stdout) != 0;
}
