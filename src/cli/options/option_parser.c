#include "options/option_parser.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    OPERAND_CODE = 1,
    FIRST_OPTION_CODE = 256, /* getopt_long returns this plus the position in the table */
    MAX_SHARDS = 1000000,
    HELP_COLUMN = 28
};

/* Reads the decimal number that the text starts with. Returns the rest, or NULL. */
static const char *scan_integer(const char *text, int lowest, int highest, int *value) {
    if (!isdigit((unsigned char)text[*text == '-' || *text == '+']))
        return NULL;
    char *rest;
    long long number = strtoll(text, &rest, 10);
    if (number < lowest || number > highest)
        return NULL;
    *value = (int)number;
    return rest;
}

static exit_status parse_integer(const option_spec *spec, const char *text, int *value) {
    for (const stereo_keyword *choice = spec->keywords; choice && choice->word; choice++) {
        if (strcmp(text, choice->word) == 0) {
            *value = choice->value;
            return EXIT_DONE;
        }
    }
    if (spec->lowest == spec->highest)
        return STOP(EXIT_USAGE, "--%s takes %s, not '%s'", spec->name, spec->placeholder, text);
    const char *rest = scan_integer(text, spec->lowest, spec->highest, value);
    if (rest && !*rest)
        return EXIT_DONE;
    return STOP(EXIT_USAGE, "--%s takes a whole number from %d to %d%s%s, not '%s'", spec->name,
                spec->lowest, spec->highest, spec->keywords ? " or " : "",
                spec->keywords ? spec->keywords->word : "", text);
}

/* The bytes in a unit such as M, MB or MiB, or 0 if the text is none. */
static double unit_bytes(const char *unit) {
    static const char prefixes[] = "KMGT";
    if (!*unit || strcasecmp(unit, "B") == 0)
        return 1;
    const char *prefix = strchr(prefixes, toupper((unsigned char)*unit));
    if (!prefix || (unit[1] && strcasecmp(unit + 1, "B") != 0 && strcasecmp(unit + 1, "iB") != 0))
        return 0;
    return (double)(UINT64_C(1) << 10 * (prefix - prefixes + 1));
}

static exit_status parse_bytes(const option_spec *spec, const char *text, uint64_t *value) {
    char *unit;
    double bytes = strtod(text, &unit);
    bool plain_number = unit == text + strspn(text, "0123456789.");
    bytes *= unit_bytes(unit);
    if (!plain_number || bytes < 1 || bytes > 0x1p62)
        return STOP(EXIT_USAGE, "--%s takes a size above 0 such as 64M or 2G, not '%s'", spec->name,
                    text);
    *value = (uint64_t)bytes;
    return EXIT_DONE;
}

/* The metres in a unit, or 0 if the text is none. */
static double unit_metres(const char *unit) {
    static const stereo_keyword micrometres[] = {{"", 1000000}, {"m", 1000000}, {"cm", 10000},
                                                 {"mm", 1000},  {"in", 25400},  {0}};
    const stereo_keyword *known = micrometres;
    while (known->word && strcmp(known->word, unit + (*unit == ' ')) != 0)
        known++;
    return known->value / 1e6;
}

static exit_status parse_quantity(const option_spec *spec, const char *text, double *value) {
    const bool is_length = spec->kind == OPTION_LENGTH;
    char *unit;
    const double number = strtod(text, &unit);
    *value = !is_length ? (*unit ? 0 : number)
                        : (unit == text && *unit ? 1 : number) * unit_metres(unit);
    if (*value >= 1e-9 && *value <= 1e9)
        return EXIT_DONE;
    return STOP(EXIT_USAGE, "--%s takes %s, not '%s'", spec->name,
                is_length ? "a length above 0 such as 0.12 (metres), 12cm, 120mm or 1in"
                          : "a number above 0 such as 721.5",
                text);
}

static exit_status parse_extent(const option_spec *spec, const char *text, extent *value) {
    const char *rest = scan_integer(text, 1, STEREO_MAX_SIDE, &value->width);
    rest = rest && *rest == 'x' ? scan_integer(rest + 1, 1, STEREO_MAX_SIDE, &value->height) : NULL;
    if (rest && !*rest && (int64_t)value->width * value->height <= STEREO_MAX_PIXELS)
        return EXIT_DONE;
    return STOP(EXIT_USAGE,
                "--%s takes a size such as 640x480, at most %d a side and %d megapixels, not '%s'",
                spec->name, STEREO_MAX_SIDE, STEREO_MAX_PIXELS / 1000000, text);
}

static exit_status parse_shard(const option_spec *spec, const char *text, shard *value) {
    const char *rest = scan_integer(text, 0, MAX_SHARDS, &value->index);
    rest = rest && *rest == '/' ? scan_integer(rest + 1, 1, MAX_SHARDS, &value->count) : NULL;
    if (rest && !*rest && value->index <= value->count)
        return EXIT_DONE;
    return STOP(EXIT_USAGE,
                "--%s takes I/N such as 2/8, with I at most N and N at most %d, not '%s'",
                spec->name, MAX_SHARDS, text);
}

static exit_status missing_value(const option_spec *spec) {
    return STOP(EXIT_USAGE, "--%s needs a value: --%s %s", spec->name, spec->name,
                spec->placeholder);
}

static exit_status store_text(const option_spec *spec, const char *text, const char **field) {
    *field = text;
    return *text && strncmp(text, "--", 2) != 0 ? EXIT_DONE : missing_value(spec);
}

int text_count(const text_list texts) {
    int count = 0;
    while (count < MAX_TEXTS && texts[count])
        count++;
    return count;
}

static exit_status append_text(const option_spec *spec, const char *text, text_list texts) {
    const int count = text_count(texts);
    if (count == MAX_TEXTS)
        return STOP(EXIT_USAGE, "--%s may be given at most %d times", spec->name, MAX_TEXTS);
    return store_text(spec, text, &texts[count]);
}

static exit_status store_value(const option_spec *spec, const char *text, void *field) {
    switch (spec->kind) {
    case OPTION_FLAG:
        *(bool *)field = true;
        return EXIT_DONE;
    case OPTION_PARAMETER:
        return settings_put_checked(field, spec->name, text);
    case OPTION_INTEGER:
        return parse_integer(spec, text, field);
    case OPTION_BYTES:
        return parse_bytes(spec, text, field);
    case OPTION_SHARD:
        return parse_shard(spec, text, field);
    case OPTION_EXTENT:
        return parse_extent(spec, text, field);
    case OPTION_NUMBER:
    case OPTION_LENGTH:
        return parse_quantity(spec, text, field);
    case OPTION_TEXTS:
        return append_text(spec, text, field);
    default:
        return store_text(spec, text, field);
    }
}

static void add_operand(command_line *line, const char *text) {
    if (line->operand_count < MAX_OPERANDS)
        line->operands[line->operand_count] = text;
    line->operand_count++;
}

/* getopt_long takes any unique start of a name, and a new option can make one ambiguous. */
static exit_status reject_name(const option_spec *table, const char *argument) {
    const int length = (int)strcspn(argument, "=");
    const char *first = NULL;
    for (const option_spec *spec = table; spec->name && strspn(argument, "-") == 2; spec++) {
        if (strncmp(spec->name, argument + 2, length - 2) != 0)
            continue;
        if (first)
            return STOP(EXIT_USAGE, "%.*s could mean --%s or --%s; give the whole name", length,
                        argument, first, spec->name);
        first = spec->name;
    }
    return STOP(EXIT_USAGE, "unknown option '%s'; stereo --help lists the options", argument);
}

static exit_status reject_option(const option_spec *table, int code, const char *argument) {
    if (optopt < FIRST_OPTION_CODE)
        return reject_name(table, argument);
    const option_spec *spec = &table[optopt - FIRST_OPTION_CODE];
    return code == ':' ? missing_value(spec) : STOP(EXIT_USAGE, "--%s takes no value", spec->name);
}

static int help_code(const option_spec *table) {
    int index = 0;
    while (table[index].name && strcmp(table[index].name, "help") != 0)
        index++;
    return FIRST_OPTION_CODE + index;
}

static void list_names(const option_spec *table, struct option *known) {
    for (int i = 0; table[i].name; i++) {
        struct option entry = {table[i].name, table[i].kind != OPTION_FLAG, NULL,
                               FIRST_OPTION_CODE + i};
        *known++ = entry;
        for (const char *const *alias = table[i].aliases; alias && (entry.name = *alias); alias++)
            *known++ = entry;
    }
}

exit_status parse_command_line(const option_spec *table, int argc, char **argv, void *fields,
                               command_line *line) {
    *line = (command_line){0};
    struct option known[MAX_OPTIONS + MAX_ALIASES] = {0};
    list_names(table, known);
    for (const option_spec *spec = table; spec->name; spec++)
        if (spec->kind == OPTION_INTEGER)
            *(int *)((char *)fields + spec->offset) = UNSET;
    for (int at = optind, code; (code = getopt_long(argc, argv, "-:h", known, NULL)) != -1;
         at = optind) {
        code = code == 'h' ? help_code(table) : code;
        if (code == OPERAND_CODE) {
            add_operand(line, optarg);
            continue;
        }
        if (code < FIRST_OPTION_CODE)
            return reject_option(table, code, argv[at]);
        const option_spec *spec = &table[code - FIRST_OPTION_CODE];
        line->given[spec - table] = true;
        if (store_value(spec, optarg, (char *)fields + spec->offset) != EXIT_DONE)
            return EXIT_USAGE;
    }
    while (optind < argc) /* those after -- */
        add_operand(line, argv[optind++]);
    return EXIT_DONE;
}

const char *option_outside(const option_spec *table, const command_line *line, unsigned groups) {
    for (int i = 0; table[i].name; i++)
        if (line->given[i] && !(table[i].groups & groups))
            return table[i].name;
    return NULL;
}

void print_options(const option_spec *table, unsigned groups) {
    const char *pending_heading = NULL;
    for (const option_spec *spec = table; spec->name; spec++) {
        if (spec->heading)
            pending_heading = spec->heading;
        if (!(spec->groups & groups))
            continue;
        if (pending_heading)
            printf("\n%s:\n", pending_heading);
        pending_heading = NULL;
        int column = printf("  --%s %s", spec->name, spec->placeholder);
        if (column >= HELP_COLUMN) {
            putchar('\n');
            column = 0;
        }
        printf("%*s%s\n", HELP_COLUMN - column, "", spec->help);
    }
}
