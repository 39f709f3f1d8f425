/* Saves the OpenCL programs that the library would build for a GPU, without that GPU.
 * usage: list_programs FOLDER "PLATFORM;NAME;VENDOR_ID;MAX_GROUP;LOCAL_BYTES" [PARAMETER=VALUE...]
 *
 * It covers every variant, method and preset, and whatever else it takes to reach every stage.
 * A file's first line is "// OPTIONS". Each program gets a line of output for each use:
 *     FILE VARIANT first|fallback METHOD PRESET matching|other */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/cache.h"
#include "core/params.h"
#include "geometry/rig.h"
#include "opencl/pipeline.h"

enum {
    WIDTH = 1280,
    HEIGHT = 720,
    MAX_SETTINGS = 32
};

typedef struct survey {
    const char *folder;
    device target;
    stereo_config config;
    int count;
    stereo_setting settings[MAX_SETTINGS]; /* the method, the preset, then the user's */
    const variant *kernels;
    bool reached[STAGE_KINDS];
    pipeline building;
} survey;

static _Noreturn void quit(const char *problem, const char *detail) {
    fprintf(stderr, "list_programs: %s: %s\n", problem, detail);
    exit(1);
}

static device parse_device(const char *text) {
    device made = {.info = {.is_gpu = 1,
                            .compute_units = 4,
                            .global_memory = UINT32_MAX,
                            .max_allocation = INT32_MAX}};
    stereo_device_info *info = &made.info;
    unsigned vendor = 0;
    if (sscanf(text, "%127[^;];%127[^;];%x;%d;%" SCNu64, info->platform, info->name, &vendor,
               &info->max_work_group, &info->local_memory) != 5)
        quit("not a device", text);
    device_classify(&made, vendor, false);
    made.nvidia_capability = made.architecture == ARCH_NVIDIA ? 90 : 0;
    return made;
}

static void save_program(void *user, const char *const *texts, int count, const char *options) {
    const survey *self = user;
    const stage *current = self->building.step_count ? pipeline_stage(&self->building) : NULL;
    uint64_t key = cache_key(0, options);
    for (int i = 0; i < count; i++)
        key = cache_key(key, texts[i]);
    char path[4096];
    snprintf(path, sizeof path, "%s/%s-%016" PRIx64 ".cl", self->folder,
             current ? stage_name(current->kind) : "FILTERS", key);
    FILE *file = fopen(path, "w");
    if (!file)
        quit("cannot create", path);
    fprintf(file, "// %s\n", options);
    for (int i = 0; i < count; i++)
        fputs(texts[i], file);
    if (fclose(file))
        quit("cannot write", path);
    printf("%s %s %s %s %s %s\n", path, self->kernels->name,
           self->kernels == variant_at(&self->target, 0) ? "first" : "fallback",
           self->settings[0].value, self->settings[1].value,
           current && current->writes & PLANE_COST ? "matching" : "other");
}

static void save_programs(survey *self, const plan *stages) {
    gpu dry = gpu_dry_run(&(gpu){.device = self->target});
    dry.program_observer = save_program;
    dry.observer_user = self;
    if (!pipeline_build(&self->building, &dry, self->kernels, stages))
        quit("cannot plan", "out of memory");
    pipeline_destroy(&self->building);
    for (int i = 0; i < stages->count; i++)
        self->reached[stages->stages[i].kind] = true;
}

static plan plan_for(const survey *self, const stereo_params *params) {
    return plan_make(shape_of_views(&self->config), &self->config, params);
}

static stereo_params current_params(const survey *self) {
    stereo_params params = {.size = sizeof params};
    stereo_error error;
    if (stereo_params_parse(&params, self->settings, self->count, &error))
        quit("wrong parameters", error.message);
    return params;
}

static void save_preset(survey *self) {
    const stereo_params params = current_params(self);
    const plan stages = plan_for(self, &params);
    save_programs(self, &stages);
}

/* Turns on, one at a time, the parameters that bring a stage which nothing else has. */
static void save_optional_stages(survey *self) {
    for (const param_spec *spec = PARAM_TABLE; spec->name; spec++) {
        stereo_params params = current_params(self);
        if (stereo_params_set(&params, spec->name, spec->type == STEREO_PARAM_SWITCH ? "on" : "2",
                              NULL) ||
            params_check(&params, NULL))
            continue;
        const plan stages = plan_for(self, &params);
        for (int i = 0; i < stages.count; i++)
            if (!self->reached[stages.stages[i].kind])
                save_programs(self, &stages);
    }
}

static const stereo_keyword *keywords_of(const char *name) {
    const param_spec *spec = PARAM_TABLE;
    while (strcmp(spec->name, name) != 0)
        spec++;
    return spec->keywords;
}

static void for_each_preset(survey *self, void (*save)(survey *self)) {
    for (const stereo_keyword *method = keywords_of("method"); method->word; method++)
        for (const stereo_keyword *preset = keywords_of("preset"); preset->word; preset++) {
            self->settings[0] = (stereo_setting){"method", method->word};
            self->settings[1] = (stereo_setting){"preset", preset->word};
            save(self);
        }
}

static void save_variant(survey *self) {
    memset(self->reached, 0, sizeof self->reached);
    for_each_preset(self, save_preset);
    for_each_preset(self, save_optional_stages);
    for (stage_kind kind = 0; kind < STAGE_KINDS; kind++)
        if (!self->reached[kind])
            quit("no configuration here reaches this stage", stage_name(kind));
}

/* Lenses that leave a border. */
static stereo_rig *create_rig(void) {
    const stereo_calibration calibration = {
        .size = sizeof calibration,
        .width = WIDTH,
        .height = HEIGHT,
        .matrix = {{WIDTH, 0, WIDTH / 2.0, 0, WIDTH, HEIGHT / 2.0, 0, 0, 1},
                   {WIDTH, 0, WIDTH / 2.0, 0, WIDTH, HEIGHT / 2.0, 0, 0, 1}},
        .distortion = {{0.3}, {0.4}},
        .rotation = {1, 0, 0, 0, 1, 0, 0, 0, 1},
        .translation = {-1, 0, 0}};
    stereo_rig *rig = NULL;
    stereo_error error;
    if (stereo_rig_create(&calibration, &rig, &error))
        quit("no rig", error.message);
    return rig;
}

int main(int argc, char **argv) {
    if (argc < 3 || argc >= MAX_SETTINGS)
        quit("usage", "list_programs FOLDER DEVICE [PARAMETER=VALUE...]");
    stereo_rig *rig = create_rig();
    survey self = {
        .folder = argv[1],
        .target = parse_device(argv[2]),
        .config = {.width = WIDTH, .height = HEIGHT, .confidence = 1, .rig = rig, .mask = 1},
        .count = 4,
        .settings = {[2] = {"disparities", "64"}, {"min-disparity", "0"}}};
    for (int i = 3; i < argc; i++) {
        const char *name = strsep(&argv[i], "=");
        if (!argv[i])
            quit("no value for", name);
        self.settings[self.count++] = (stereo_setting){name, argv[i]};
    }
    for (int rank = 0; (self.kernels = variant_at(&self.target, rank)); rank++)
        save_variant(&self);
    stereo_rig_destroy(rig);
    return 0;
}
