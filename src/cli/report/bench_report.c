#include "cli/report/bench_report.h"

#include <sys/utsname.h>
#include <unistd.h>

#define ROW(times)                                                                                 \
    "| %-15s | %-6s | %-8s | %11" times " | %10" times " | %-8s | %-9s | %-9s | %5s | %s |\n"

void print_table_head(const stereo_params *params, bool with_devices) {
    struct utsname system = {0};
    uname(&system);
    printf("- stereo %s, window %d; %s %s, %s, %ld cores\n", stereo_version(), params->window,
           system.sysname, system.release, system.machine, sysconf(_SC_NPROCESSORS_ONLN));
    stereo_device_info device = {.size = sizeof device};
    for (int index = 0; with_devices && stereo_device_describe(index, &device, NULL) == STEREO_OK;
         index++)
        printf("- device %d: %s, %d units; %s, driver %s\n", index, device.name,
               device.compute_units, device.version, device.driver);
    printf("\n" ROW("s") ROW("s"), "size", "method", "preset", "resident ms", "host ms", "verified",
           "back end", "variant", "group", "device", "-", "-", "-", "-:", "-:", "-", "-", "-",
           "-:", "-");
}

static void print_row(const bench_result *result) {
    const match_setup *setup = &result->setup;
    const stereo_matcher_info *info = &result->info;
    char size[40], group[16] = "-";
    snprintf(size, sizeof size, "%dx%dx%d", setup->config.width, setup->config.height,
             setup->params.disparities);
    if (info->max_work_group)
        snprintf(group, sizeof group, "%d", info->max_work_group);
    printf(ROW(".3f"), size, keyword_for(METHOD_NAMES, (int)setup->params.method),
           keyword_for(PRESET_NAMES, (int)setup->preset), result->times.resident.median_ms,
           result->times.host.median_ms, is_verified(result) ? "yes" : "NO",
           keyword_for(BACKEND_NAMES, (int)info->backend), info->variant, group, info->device);
}

static void print_json(const bench_result *result, bool saved) {
    json_object object = {0};
    json_setup(&object, &result->setup, &result->info);
    json_number(&object, "resident_ms", result->times.resident.median_ms);
    json_number(&object, "host_ms", result->times.host.median_ms);
    json_integer(&object, "resident_runs", result->times.resident.runs);
    json_integer(&object, "host_runs", result->times.host.runs);
    json_number(&object, "valid_percent", result->valid_percent);
    json_boolean(&object, "verified", is_verified(result));
    if (saved)
        json_boolean(&object, "saved", true);
    json_end(&object);
}

void print_result(const bench_result *result, bool as_json) {
    if (as_json)
        print_json(result, false);
    else
        print_row(result);
    fflush(stdout);
}

void print_winner(const bench_result *winner, bool as_json) {
    const stereo_matcher_info *info = &winner->info;
    if (as_json) {
        print_json(winner, true);
        return;
    }
    printf("\nFor %s, auto now takes %s (%s), variant %s",
           keyword_for(METHOD_NAMES, (int)winner->setup.params.method),
           keyword_for(BACKEND_NAMES, (int)info->backend), info->device, info->variant);
    if (info->max_work_group)
        printf(", work-groups of up to %d", info->max_work_group);
    printf(". Saved in %s.\n", winner->setup.config.cache_dir);
}
