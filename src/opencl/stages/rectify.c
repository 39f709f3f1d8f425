/* Launches rectify.cl: the stages before and after matching, for a calibrated rig. */
#include "geometry/rig.h"
#include "opencl/pipeline.h"

extern const char cl_source_rectify[];

enum {
    BLOCK = 4
};

static kernel kernel_named(pipeline *self, const char *name, int group) {
    cl_program program =
        gpu_program(self->gpu, (const char *[]){cl_source_rectify, NULL}, "%s", "");
    return gpu_kernel(self->gpu, program, name, group);
}

typedef struct rectify_state {
    kernel rectify;
    cl_mem meshes[2];
    gpu_image views[2];
} rectify_state;

static void build_rectify(pipeline *self, void *state) {
    rectify_state *own = state;
    const size_t pitch = round_up(self->size.width, MESH_CELL);
    own->rectify = kernel_named(self, "rectify", 64);
    for (int i = 0; i < 2; i++) {
        const mesh *view = &self->plan.rig->views[i];
        own->meshes[i] = gpu_filled_buffer(self->gpu, view->corners,
                                           sizeof *view->corners * view->columns * view->rows);
        own->views[i] = (gpu_image){
            gpu_buffer(self->gpu, (uint64_t)pitch * round_up(view->height, BLOCK)), pitch};
    }
}

static void enqueue_rectify(const pipeline *self, const void *state, gpu_planes *planes) {
    const rectify_state *own = state;
    const stereo_rig *rig = self->plan.rig;
    const gpu_image first = rig->info.camera ? planes->right : planes->left;
    const gpu_image second = rig->info.camera ? planes->left : planes->right;
    const grid blocks = {own->views[0].stride / BLOCK, divide_up(self->size.height, BLOCK), 2};
    GPU_LAUNCH(self->gpu, own->rectify, blocks, IMAGE_ARGS(first), MEM_ARG(own->meshes[0]),
               MEM_ARG(own->views[0].buffer), IMAGE_ARGS(second), MEM_ARG(own->meshes[1]),
               MEM_ARG(own->views[1].buffer), INT_ARG(rig->views[0].raw_width),
               INT_ARG(rig->views[0].raw_height), INT_ARG(rig->views[0].columns));
    planes->left = own->views[0];
    planes->right = own->views[1];
}

const gpu_stage GPU_RECTIFY = {sizeof(rectify_state), build_rectify, .enqueue = enqueue_rectify};

typedef struct mask_state {
    kernel mask;
    cl_mem inside[2];
    disparity_limits limits;
    bool delivers;
} mask_state;

static void build_mask(pipeline *self, void *state) {
    mask_state *own = state;
    own->mask = kernel_named(self, "mask", 128);
    own->limits = plan_limits_of(&self->plan, pipeline_stage(self));
    own->delivers = pipeline_fuse(self, STAGE_OUTPUT);
    for (int i = 0; i < 2; i++) {
        const mesh *view = &self->plan.rig->views[i];
        own->inside[i] =
            gpu_filled_buffer(self->gpu, view->inside, sizeof *view->inside * view->height);
    }
}

static void enqueue_mask(const pipeline *self, const void *state, gpu_planes *planes) {
    const mask_state *own = state;
    const grid items = {self->size.width, divide_up(self->size.height, BLOCK), 1};
    GPU_LAUNCH(self->gpu, own->mask, items, MEM_ARG(planes->map.buffer), INT_ARG(self->size.width),
               INT_ARG(self->size.height), MEM_ARG(own->inside[0]), MEM_ARG(own->inside[1]),
               INT_ARG(own->limits.lowest), INT_ARG(own->limits.highest),
               IN_PLACE_OR_DELIVERY_ARGS(self, planes, own->delivers));
}

const gpu_stage GPU_MASK = {sizeof(mask_state), build_mask, .enqueue = enqueue_mask};
