/* Parses and explains command-line options from one table. */
#ifndef STEREO_CLI_OPTIONS_OPTION_PARSER_H
#define STEREO_CLI_OPTIONS_OPTION_PARSER_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "options/parameter_options.h"

/* The value of an OPTION_INTEGER that was not given. Options of other kinds stay zero. */
#define UNSET INT_MIN

#define MAX_OPTIONS (MAX_PARAMETERS + 64)
#define MAX_ALIASES 64 /* in all */
#define MAX_OPERANDS 8
#define MAX_TEXTS 64

/* Each kind names the type of its field. */
typedef enum option_kind {
    OPTION_FLAG,      /* bool */
    OPTION_PARAMETER, /* setting_list, which all the parameters share */
    OPTION_INTEGER,   /* int: one of the keywords, or a number in the range if there is one */
    OPTION_TEXT,      /* const char * */
    OPTION_TEXTS,     /* text_list: may be given several times */
    OPTION_NUMBER,    /* double, above 0 */
    OPTION_LENGTH,    /* double, in metres; written as in 0.12, 120mm or mm */
    OPTION_BYTES,     /* uint64_t, written as in 64M */
    OPTION_SHARD,     /* shard, written as in 2/8 */
    OPTION_EXTENT     /* extent, written as in 640x480 */
} option_kind;

typedef struct extent {
    int width, height;
} extent;

typedef const char *text_list[MAX_TEXTS]; /* the unused ones are NULL */

int text_count(const text_list texts);

typedef struct shard {
    int index, count;
} shard;

typedef struct option_spec {
    const char *name;
    const char *placeholder; /* stands for the value in the help */
    option_kind kind;
    unsigned groups; /* a command takes the options of some groups */
    size_t offset;   /* of the field that receives the value */
    const char *help;
    const stereo_keyword *keywords;
    int lowest, highest;        /* both 0: no numbers */
    const char *heading;        /* starts a section of the help */
    const char *const *aliases; /* NULL, or further names that end with NULL */
} option_spec;

typedef struct command_line {
    bool given[MAX_OPTIONS]; /* by position in the table */
    int operand_count;       /* may exceed MAX_OPERANDS, the number kept */
    const char *operands[MAX_OPERANDS];
} command_line;

/* The table has "help", for -h, and ends with a NULL name. Options and operands may mix. */
exit_status parse_command_line(const option_spec *table, int argc, char **argv, void *fields,
                               command_line *line);

/* The name of an option that was given but is in none of the groups, or NULL. */
const char *option_outside(const option_spec *table, const command_line *line, unsigned groups);

void print_options(const option_spec *table, unsigned groups);

#endif
