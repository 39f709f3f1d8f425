#include "core/threads.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <stereo/stereo.h>

#include "core/integer.h"

typedef struct cgroup_version {
    const char *file_system;
    const char *controller; /* as /proc/self/cgroup names it */
    const char *quota_file, *period_file;
    const char *period_format;
} cgroup_version;

static const cgroup_version VERSIONS[] = {
    {"cgroup", "cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us", "%lld"},
    {"cgroup2", "", "cpu.max", "cpu.max", "%*s %lld"},
};

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

/* 0 if the file is missing, or has a word such as "max". */
static long long read_number(const char *folder, const char *name, const char *format) {
    long long number = 0;
    FILE *file = open_in(folder, name);
    if (!file)
        return 0;
    const bool found = fscanf(file, format, &number) == 1;
    fclose(file);
    return found ? number : 0;
}

static int quota_of_group(const cgroup_version *version, const char *folder) {
    const long long quota = read_number(folder, version->quota_file, "%lld");
    const long long period = read_number(folder, version->period_file, version->period_format);
    return quota > 0 && period > 0 ? (int)min_u64((quota - 1) / period + 1, INT_MAX) : INT_MAX;
}

static bool list_has(char *commas, const char *word) {
    for (const char *item; (item = strsep(&commas, ","));)
        if (!strcmp(item, word))
            return true;
    return false;
}

/* Reads lines of the form ID:CONTROLLERS:PATH. */
static bool find_group(const char *root, const cgroup_version *version, char group[PATH_MAX]) {
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return false;
    bool found = false;
    for (char line[PATH_MAX]; !found && fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        found = rest && list_has(controllers, version->controller) &&
                snprintf(group, PATH_MAX, "%s", strsep(&rest, "\n")) > 0;
    }
    fclose(file);
    return found;
}

/* A container may mount only its own part of the hierarchy, `subtree`. */
static int quota_under_mount(const char *root, const cgroup_version *version, const char *group,
                             const char *subtree, const char *mount_point) {
    const size_t hidden = strcmp(subtree, "/") ? strlen(subtree) : 0;
    if (strncmp(group, subtree, hidden) != 0 || (group[hidden] && group[hidden] != '/'))
        return INT_MAX;
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s%s/", root, mount_point, group + hidden) >= PATH_MAX)
        return INT_MAX;
    char *below_mount = folder + strlen(root) + strlen(mount_point);
    int cores = INT_MAX;
    for (char *slash; (slash = strrchr(below_mount, '/'));) {
        *slash = 0;
        cores = min_int(cores, quota_of_group(version, folder));
    }
    return cores;
}

static int quota_of_version(const char *root, const cgroup_version *version) {
    char group[PATH_MAX];
    FILE *mounts = find_group(root, version, group) ? open_in(root, "proc/self/mountinfo") : NULL;
    if (!mounts)
        return INT_MAX;
    int cores = INT_MAX;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, mounts) > 0;) {
        char subtree[1024], mount_point[1024], type[16], options[256];
        const char *tail = strstr(line, " - ");
        if (tail && sscanf(tail, " - %15s %*s %255s", type, options) == 2 &&
            !strcmp(type, version->file_system) &&
            (!*version->controller || list_has(options, version->controller)) &&
            sscanf(line, "%*s %*s %*s %1023s %1023s", subtree, mount_point) == 2)
            cores = min_int(cores, quota_under_mount(root, version, group, subtree, mount_point));
    }
    free(line);
    fclose(mounts);
    return cores;
}

int cgroup_cpu_quota(const char *root) {
    int cores = INT_MAX;
    for (size_t i = 0; i < COUNT_OF(VERSIONS); i++)
        cores = min_int(cores, quota_of_version(root, &VERSIONS[i]));
    return cores;
}

int usable_cores(const char *root) {
    cpu_set_t allowed;
    const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                          ? CPU_COUNT(&allowed)
                          : max_int((int)sysconf(_SC_NPROCESSORS_ONLN), 1);
    return min_int(cores, cgroup_cpu_quota(root));
}

int stereo_default_threads(void) {
    return usable_cores("");
}
