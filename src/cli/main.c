#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "commands/command.h"
#include "commands/driver_start.h"
#include "commands/interrupt.h"
#include "commands/process.h"
#include "report/json.h"

static const command *find_command(const command_line *line) {
    for (const command *const *entry = COMMANDS; line->operand_count && *entry; entry++)
        if ((*entry)->name && strcmp((*entry)->name, line->operands[0]) == 0)
            return *entry;
    return &MATCH_COMMAND;
}

static void print_usage(const command *shown) {
    int column = printf("  stereo %s%s[options] %s", shown->name ? shown->name : "",
                        shown->name ? " " : "", shown->operands);
    printf("%*s%s\n", 53 - column, "", shown->purpose);
}

static exit_status print_help(const command *chosen) {
    puts("Usage:");
    for (const command *const *entry = COMMANDS; *entry; entry++)
        if (*entry == chosen || chosen == &MATCH_COMMAND)
            print_usage(*entry);
    print_options(option_table(), chosen->option_groups);
    printf("\n%s", chosen->details);
    return EXIT_DONE;
}

static exit_status print_version(const options *given) {
    if (given->json) {
        json_object object = {0};
        json_string(&object, "version", stereo_version());
        json_end(&object);
    } else {
        printf("stereo %s\n", stereo_version());
    }
    return EXIT_DONE;
}

static exit_status run(int argc, char **argv) {
    const option_spec *table = option_table();
    options given = {0};
    command_line line;
    if (parse_command_line(table, argc, argv, &given, &line) != EXIT_DONE)
        return EXIT_USAGE;
    const command *chosen = find_command(&line);
    if (given.help)
        return print_help(chosen);
    if (given.version)
        return print_version(&given);
    const char *stray = option_outside(table, &line, chosen->option_groups);
    if (stray)
        return STOP(EXIT_USAGE, "--%s does not apply to %s; leave it out", stray,
                    chosen->name ? chosen->name : "matching a pair");
    int named = chosen->name != NULL;
    clean_up_on_interrupt();
    return chosen->run(&given, line.operand_count - named, line.operands + named);
}

int main(int argc, char **argv) {
    prepare_process();
    exit_status status = run(argc, argv);
    status = worse_of(status, flush_report());
    if (drivers_are_starting()) /* bad input need not wait for them */
        _exit((int)status);
    return (int)status;
}
