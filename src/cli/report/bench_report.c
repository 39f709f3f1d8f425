#include "report/bench_report.h"

#include <stdarg.h>
#include <string.h>

#include "report/text.h"

static double frames_per_second(const bench_result *result) {
    return 1000 / result->host.timing.median_ms;
}

static double cells_per_second(const bench_result *result) {
    const match_record *match = &result->match;
    return frames_per_second(result) * match->width * match->height * match->params.disparities;
}

static double speedup(const bench_result *result) {
    return result->reference.median_ms / result->host.timing.median_ms;
}

typedef struct option_text {
    char text[1024];
} option_text;

/* Those outside the presets, such as the crop, are in force only if they are not 0. */
static bool is_listed(const stereo_param_info *info, const stereo_params *params, double value) {
    const bool has_column =
        strcmp(info->name, "method") == 0 || strcmp(info->name, "disparities") == 0;
    return !has_column && parameter_applies(info, params) && (info->in_presets || value != 0);
}

/* The parameters in force, as options that repeat the run. */
static option_text options_of(const stereo_params *params) {
    option_text all = {""};
    stereo_param_info info;
    for (int index = 0; describe_parameter(index, &info); index++) {
        double value;
        if (stereo_params_get(params, info.name, &value, NULL) || !is_listed(&info, params, value))
            continue;
        value_text figures;
        if (info.type == STEREO_PARAM_RECTANGLE)
            figures = rectangle_text(params->crop);
        else
            snprintf(figures.text, sizeof figures.text, "%.10g", value);
        const char *word = keyword_for(info.keywords, (int)value);
        const size_t used = strlen(all.text);
        snprintf(all.text + used, sizeof all.text - used, "%s--%s %s", used ? " " : "", info.name,
                 word ? word : figures.text);
    }
    return all;
}

/* ---- Markdown ---- */

__attribute__((format(printf, 1, 2))) static void print_item(const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fputs("- ", stdout);
    put_markdown(text);
    putchar('\n');
}

static void print_head(const bench_report *self) {
    const machine *host = &self->machine;
    print_item("stereo %s, on %s", stereo_version(),
               self->synthetic ? "synthetic pairs" : "a pair of files");
    if (*host->board)
        print_item("board: %s", host->board);
    print_item("CPU: %s, %s", *host->cpu ? host->cpu : "unknown", host->kernel.machine);
    print_item("system: %s%s%s %s", host->distribution, *host->distribution ? ", " : "",
               host->kernel.sysname, host->kernel.release);
    stereo_device_info device = {.size = sizeof device};
    for (int i = 0; self->lists_devices && !stereo_device_describe(i, &device, NULL); i++)
        print_item("device %d: %s, %d units; %s, %s, driver %s", i, device.name,
                   device.compute_units, device.platform, device.version, device.driver);
    puts("\n| size          | method | preset   | resident ms |   host ms | spread | frames/s "
         "| Gcells/s | speed-up | verified | back end | variant  | group | device |\n"
         "| ------------- | ------ | -------- | ----------: | --------: | -----: | -------: "
         "| -------: | -------: | -------- | -------- | -------- | ----: | ------ |");
}

static void print_row(const bench_result *result) {
    const match_record *match = &result->match;
    const stereo_matcher_info *info = &match->matcher;
    const stereo_timing *host = &result->host.timing;
    char size[40], spread[16] = "-", group[16] = "-";
    snprintf(size, sizeof size, "%dx%dx%d", match->width, match->height, match->params.disparities);
    if (host->runs > 1)
        snprintf(spread, sizeof spread, "%.1f%%",
                 100 * (host->upper_quartile_ms - host->lower_quartile_ms) / host->median_ms);
    if (info->max_work_group)
        snprintf(group, sizeof group, "%d", info->max_work_group);
    printf("| %-13s | %-6s | %-8s | %11.3f | %9.3f | %6s ", size, method_name(&match->params),
           match->preset, result->resident.timing.median_ms, host->median_ms, spread);
    printf("| %8.2f | %8.3f | %8.2f | %-8s | %-8s | %-8s | %5s | ", frames_per_second(result),
           cells_per_second(result) / 1e9, speedup(result), is_verified(result) ? "yes" : "NO",
           backend_name(info), info->variant, group);
    if (result->device_index >= 0)
        printf("%d: ", result->device_index);
    put_markdown(info->device);
    puts(" |");
}

static void note_parameters(bench_report *self, const match_record *match) {
    char line[sizeof(option_text) + 128];
    snprintf(line, sizeof line, "- %s, %s: `%s`\n", method_name(&match->params), match->preset,
             options_of(&match->params).text);
    if (!strstr(self->parameters, line))
        strncat(self->parameters, line, sizeof self->parameters - strlen(self->parameters) - 1);
}

/* ---- JSON ---- */

static const char *or_null(const char *text) {
    return *text ? text : NULL;
}

static void json_machine(json_object *object, const machine *host, const bench_result *result) {
    json_string(object, "version", stereo_version());
    json_string(object, "board", or_null(host->board));
    json_string(object, "cpu", or_null(host->cpu));
    json_string(object, "architecture", host->kernel.machine);
    json_string(object, "system", or_null(host->distribution));
    json_string(object, "kernel", host->kernel.release);
    if (result->device_index < 0)
        return;
    json_integer(object, "device_index", result->device_index);
    json_integer(object, "compute_units", result->device.compute_units);
    json_string(object, "platform", result->device.platform);
    json_string(object, "device_version", result->device.version);
    json_string(object, "driver", result->device.driver);
}

static void json_timing(json_object *object, const char *name, const stereo_timing *timing) {
    const struct {
        const char *ending;
        double value;
    } figures[] = {{"ms", timing->median_ms},
                   {"fastest_ms", timing->fastest_ms},
                   {"lower_quartile_ms", timing->lower_quartile_ms},
                   {"upper_quartile_ms", timing->upper_quartile_ms},
                   {"slowest_ms", timing->slowest_ms}};
    char key[64];
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        snprintf(key, sizeof key, "%s_%s", name, figures[i].ending);
        json_number(object, key, figures[i].value);
    }
    snprintf(key, sizeof key, "%s_runs", name);
    json_integer(object, key, timing->runs);
}

static void print_json(const bench_report *self, const bench_result *result, bool saved) {
    json_object object = {0};
    json_setup(&object, &result->match);
    json_string(&object, "options", options_of(&result->match.params).text);
    json_boolean(&object, "synthetic", self->synthetic);
    json_timing(&object, "resident", &result->resident.timing);
    json_timing(&object, "host", &result->host.timing);
    json_number(&object, "reference_ms", result->reference.median_ms);
    json_integer(&object, "reference_runs", result->reference.runs);
    json_number(&object, "frames_per_second", frames_per_second(result));
    json_number(&object, "cells_per_second", cells_per_second(result));
    json_number(&object, "speedup", speedup(result));
    json_number(&object, "valid_percent", result->valid_percent);
    json_boolean(&object, "verified", is_verified(result));
    json_machine(&object, &self->machine, result);
    if (saved)
        json_boolean(&object, "saved", true);
    json_end(&object);
}

/* ---- Either ---- */

void print_result(bench_report *self, const bench_result *result) {
    if (self->as_json) {
        print_json(self, result, false);
    } else {
        if (!self->rows++)
            print_head(self);
        print_row(result);
        note_parameters(self, &result->match);
    }
    fflush(stdout);
}

void end_table(const bench_report *self) {
    if (self->rows)
        printf("\n%s", self->parameters);
}

void print_winner(const bench_report *self, const bench_result *winner) {
    const stereo_matcher_info *info = &winner->match.matcher;
    if (self->as_json) {
        print_json(self, winner, true);
        return;
    }
    printf("\nFor %s, auto now takes %s (", method_name(&winner->match.params), backend_name(info));
    put_markdown(info->device);
    printf("), variant %s", info->variant);
    if (info->max_work_group)
        printf(", work-groups of up to %d", info->max_work_group);
    fputs(". Saved in ", stdout);
    put_escaped(winner->config.cache_dir, "", stdout);
    puts(".");
}
