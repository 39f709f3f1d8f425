#include "report/machine.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "options/parameter_options.h"

enum {
    ARM_IMPLEMENTER = 0x41,
    MAX_CORE_KINDS = 4,
    NAME_BYTES = 96
};

/* On Arm, Linux gives only these numbers. */
static const stereo_keyword ARM_PARTS[] = {
    {"Cortex-A7", 0xc07},    {"Cortex-A8", 0xc08},   {"Cortex-A9", 0xc09},
    {"Cortex-A17", 0xc0d},   {"Cortex-A17", 0xc0e},  {"Cortex-A15", 0xc0f},
    {"Cortex-A53", 0xd03},   {"Cortex-A35", 0xd04},  {"Cortex-A55", 0xd05},
    {"Cortex-A57", 0xd07},   {"Cortex-A72", 0xd08},  {"Cortex-A73", 0xd09},
    {"Cortex-A75", 0xd0a},   {"Cortex-A76", 0xd0b},  {"Neoverse-N1", 0xd0c},
    {"Cortex-A77", 0xd0d},   {"Neoverse-V1", 0xd40}, {"Cortex-A78", 0xd41},
    {"Cortex-A78AE", 0xd42}, {"Cortex-X1", 0xd44},   {"Cortex-A510", 0xd46},
    {"Cortex-A710", 0xd47},  {"Cortex-X2", 0xd48},   {"Neoverse-N2", 0xd49},
    {"Cortex-A715", 0xd4d},  {"Cortex-X3", 0xd4e},   {"Neoverse-V2", 0xd4f},
    {"Cortex-A520", 0xd80},  {"Cortex-A720", 0xd81}, {0}};

typedef struct core_kind {
    char name[NAME_BYTES];
    int count;
} core_kind;

static FILE *open_under(const char *root, const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", root, name);
    return fopen(path, "re");
}

static void count_core(core_kind kinds[MAX_CORE_KINDS], const char *name) {
    for (core_kind *kind = kinds; *name && kind < kinds + MAX_CORE_KINDS; kind++)
        if (!kind->count || strcmp(kind->name, name) == 0) {
            snprintf(kind->name, sizeof kind->name, "%s", name);
            kind->count++;
            return;
        }
}

static void name_arm_core(unsigned implementer, unsigned part, char name[NAME_BYTES]) {
    const char *known = implementer == ARM_IMPLEMENTER ? keyword_for(ARM_PARTS, (int)part) : NULL;
    if (known)
        snprintf(name, NAME_BYTES, "%s", known);
    else
        snprintf(name, NAME_BYTES, "implementer 0x%02x part 0x%03x", implementer, part);
}

/* Each core has a paragraph. 32-bit Arm has a vague model name before the numbers. */
static void count_cores(FILE *cpuinfo, core_kind kinds[MAX_CORE_KINDS]) {
    char name[NAME_BYTES] = "";
    unsigned implementer = 0, part;
    for (char line[8192]; fgets(line, sizeof line, cpuinfo);) {
        if (*line == '\n') {
            count_core(kinds, name);
            *name = 0;
        }
        sscanf(line, "model name : %95[^\n]", name);
        sscanf(line, "CPU implementer : %x", &implementer);
        if (sscanf(line, "CPU part : %x", &part) == 1)
            name_arm_core(implementer, part, name);
    }
    count_core(kinds, name);
}

static void read_cpu(FILE *cpuinfo, machine *self) {
    core_kind kinds[MAX_CORE_KINDS] = {0};
    count_cores(cpuinfo, kinds);
    size_t used = 0;
    for (int i = 0; i < MAX_CORE_KINDS && kinds[i].count && used < sizeof self->cpu; i++)
        used += snprintf(self->cpu + used, sizeof self->cpu - used, "%s%d x %s", i ? " + " : "",
                         kinds[i].count, kinds[i].name);
}

static void read_distribution(FILE *os_release, machine *self) {
    for (char line[256]; fgets(line, sizeof line, os_release);)
        if (sscanf(line, "PRETTY_NAME=\"%127[^\"\n]", self->distribution) != 1)
            sscanf(line, "PRETTY_NAME=%127[^\"\n]", self->distribution);
}

static void read_board(FILE *model, machine *self) {
    if (fscanf(model, "%127[^\n]", self->board) != 1)
        *self->board = 0;
}

machine describe_machine(const char *root) {
    static const struct {
        const char *path;
        void (*read)(FILE *file, machine *self);
    } sources[] = {{"/proc/cpuinfo", read_cpu},
                   {"/etc/os-release", read_distribution},
                   {"/proc/device-tree/model", read_board}};
    machine found = {0};
    uname(&found.kernel);
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        FILE *file = open_under(root, sources[i].path);
        if (!file)
            continue;
        sources[i].read(file, &found);
        fclose(file);
    }
    return found;
}
