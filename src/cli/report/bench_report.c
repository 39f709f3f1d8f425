#include "report/bench_report.h"

#include <sys/utsname.h>
#include <unistd.h>

#include "report/text.h"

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
    const match_record *match = &result->match;
    const stereo_matcher_info *info = &match->matcher;
    char size[40], group[16] = "-";
    snprintf(size, sizeof size, "%dx%dx%d", match->width, match->height, match->params.disparities);
    if (info->max_work_group)
        snprintf(group, sizeof group, "%d", info->max_work_group);
    printf(ROW(".3f"), size, method_name(&match->params), match->preset,
           result->resident.timing.median_ms, result->host.timing.median_ms,
           is_verified(result) ? "yes" : "NO", backend_name(info), info->variant, group,
           info->device);
}

static void print_json(const bench_result *result, bool saved) {
    json_object object = {0};
    json_setup(&object, &result->match);
    json_number(&object, "resident_ms", result->resident.timing.median_ms);
    json_number(&object, "host_ms", result->host.timing.median_ms);
    json_integer(&object, "resident_runs", result->resident.timing.runs);
    json_integer(&object, "host_runs", result->host.timing.runs);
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
    const stereo_matcher_info *info = &winner->match.matcher;
    if (as_json) {
        print_json(winner, true);
        return;
    }
    printf("\nFor %s, auto now takes %s (%s), variant %s", method_name(&winner->match.params),
           backend_name(info), info->device, info->variant);
    if (info->max_work_group)
        printf(", work-groups of up to %d", info->max_work_group);
    fputs(". Saved in ", stdout);
    put_escaped(winner->config.cache_dir, "", stdout);
    puts(".");
}
