#include "opencl/stages/rectify.h"

#include "geometry/rig.h"
#include "opencl/runtime/sources.h"

enum {
    BLOCK = 4
};

static int view_pitch(const mesh *view) {
    return round_up(view->width, MESH_CELL);
}

stereo_config rig_stages_build(rig_stages *self, gpu *target, const stereo_config *config) {
    const stereo_rig *rig = config->rig;
    *self = (rig_stages){.rig = rig, .format = config->output, .rated = config->confidence};
    if (!rig)
        return *config;
    cl_program program = gpu_program(target, (const char *[]){cl_source_rectify, NULL}, "%s", "");
    self->rectify = gpu_kernel(target, program, "rectify", 64);
    self->masks = rig->info.vertical || !rig->views[0].is_whole || !rig->views[1].is_whole;
    for (int i = 0; i < 2; i++) {
        const mesh *view = &rig->views[i];
        self->meshes[i] = gpu_filled_buffer(target, view->corners,
                                            sizeof *view->corners * view->columns * view->rows);
        self->views[i] =
            gpu_buffer(target, (uint64_t)view_pitch(view) * round_up(view->height, BLOCK));
        if (self->masks)
            self->inside[i] =
                gpu_filled_buffer(target, view->inside, sizeof *view->inside * view->height);
    }
    stereo_config between = config_of_views(config);
    if (self->masks) {
        self->mask = gpu_kernel(target, program, "mask", 128);
        self->map = gpu_buffer(target, (uint64_t)between.width * between.height * sizeof(cl_short));
        if (self->rated)
            self->confidence = gpu_buffer(target, (uint64_t)between.width * between.height);
        between.output = STEREO_OUTPUT_FIXED16;
    }
    return between;
}

void rectify_enqueue(const rig_stages *self, gpu *target, gpu_image *left, gpu_image *right) {
    if (!self->rig)
        return;
    const mesh *view = &self->rig->views[0];
    const gpu_image first = self->rig->info.camera ? *right : *left;
    const gpu_image second = self->rig->info.camera ? *left : *right;
    const grid blocks = {view_pitch(view) / BLOCK, divide_up(view->height, BLOCK), 2};
    GPU_LAUNCH(target, self->rectify, blocks, MEM_ARG(first.buffer), INT_ARG(first.stride),
               MEM_ARG(self->meshes[0]), MEM_ARG(self->views[0]), MEM_ARG(second.buffer),
               INT_ARG(second.stride), MEM_ARG(self->meshes[1]), MEM_ARG(self->views[1]),
               INT_ARG(view->raw_width), INT_ARG(view->raw_height), INT_ARG(view->columns));
    *left = (gpu_image){self->views[0], view_pitch(view)};
    *right = (gpu_image){self->views[1], view_pitch(view)};
}

gpu_results unmasked_results(const rig_stages *self, gpu_results out) {
    if (!self->masks)
        return out;
    const size_t width = self->rig->views[0].width;
    return (gpu_results){{self->map, width * sizeof(cl_short)}, {self->confidence, width}};
}

static void launch_mask(const rig_stages *self, gpu *target, cl_mem map, gpu_results out,
                        bool is_last) {
    const mesh *view = &self->rig->views[0];
    const grid items = {view->width, divide_up(view->height, BLOCK), 1};
    GPU_LAUNCH(target, self->mask, items, MEM_ARG(map), INT_ARG(view->width), INT_ARG(view->height),
               MEM_ARG(self->inside[0]), MEM_ARG(self->inside[1]), MEM_ARG(out.map.buffer),
               INT_ARG(out.map.stride), INT_ARG(is_last && self->rig->info.vertical),
               INT_ARG(is_last && self->format == STEREO_OUTPUT_FLOAT),
               INT_ARG(is_last && self->rated), MEM_ARG(self->confidence),
               MEM_ARG(out.confidence.buffer), INT_ARG(out.confidence.stride));
}

void mask_in_place(const rig_stages *self, gpu *target, gpu_image map) {
    if (self->masks)
        launch_mask(self, target, map.buffer, (gpu_results){.map = map}, false);
}

void mask_enqueue(const rig_stages *self, gpu *target, gpu_results out) {
    if (self->masks)
        launch_mask(self, target, self->map, out, true);
}
