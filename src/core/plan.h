/* The plan: the stages that a matcher runs, in order. This is the only place that knows the order.
 * Back ends map each stage to an implementation, and bands, memory, progress and the tests of
 * single stages follow from what each stage reads and writes. */
#ifndef STEREO_CORE_PLAN_H
#define STEREO_CORE_PLAN_H

#include "core/planes.h"

/* Each back end defines REFERENCE_<NAME>, CPU_<NAME> or GPU_<NAME> for every one of these. */
#define EACH_STAGE(STAGE)                                                                          \
    STAGE(RECTIFY)                                                                                 \
    STAGE(ALIGN)                                                                                   \
    STAGE(PREFILTER)                                                                               \
    STAGE(SAD)                                                                                     \
    STAGE(CENSUS)                                                                                  \
    STAGE(DESCRIBE)                                                                                \
    STAGE(SGM)                                                                                     \
    STAGE(LR_CHECK)                                                                                \
    STAGE(SCREEN)                                                                                  \
    STAGE(SPECKLE)                                                                                 \
    STAGE(TEMPORAL)                                                                                \
    STAGE(MASK)                                                                                    \
    STAGE(FILL)                                                                                    \
    STAGE(MEDIAN)                                                                                  \
    STAGE(REFINE)                                                                                  \
    STAGE(CONFIDENCE)                                                                              \
    STAGE(MIN_CONFIDENCE)                                                                          \
    STAGE(EXCLUDE)                                                                                 \
    STAGE(OUTPUT)

#define STAGE_ENUMERATOR(name) STAGE_##name,
typedef enum stage_kind {
    EACH_STAGE(STAGE_ENUMERATOR) STAGE_KINDS
} stage_kind;

/* What passes from stage to stage, as the bits of a set. Each back end has its own layouts. */
enum {
    PLANE_LEFT = 1 << 0, /* the views: the frame's images, until a stage replaces them */
    PLANE_RIGHT = 1 << 1,
    PLANE_FEATURES = 1 << 2, /* of both views: clipped gradients, or descriptors */
    PLANE_COST = 1 << 3,     /* of each pixel's best match */
    PLANE_MEASURED = 1 << 4, /* the map, with holes */
    PLANE_FILLED = 1 << 5,   /* the map without them */
    PLANE_CONFIDENCE = 1 << 6,
    PLANE_OUTPUT = 1 << 7,  /* the frame's results */
    PLANE_HISTORY = 1 << 8, /* read as the last frame left it, and written for the next */
    PLANE_COUNT = 9,
    PLANE_VIEWS = PLANE_LEFT | PLANE_RIGHT
};

enum {
    WHOLE_FRAME = STEREO_MAX_SIDE, /* as a halo */
    MAX_STAGES = 2 * STAGE_KINDS
};

typedef struct stage {
    stage_kind kind;
    unsigned reads, writes;
    int halo;   /* a row that it writes depends on this many rows above and below */
    int weight; /* its rough share of a frame's time */
} stage;

/* The views that are matched. A rig's are rectified, and a vertical rig's transposed too. */
typedef struct view_shape {
    extent size;
    bool has_border; /* some pixels lie outside the raw images */
    bool transposed;
    bool are_plain;                       /* a rig's images need no rectifying */
    double depth_scale, disparity_offset; /* a rig's depth = scale / (disparity + offset) */
} view_shape;

/* In sixteenths, and inclusive. */
typedef struct disparity_limits {
    int lowest, highest;
} disparity_limits;

typedef struct plan {
    view_shape views;
    stereo_params params;
    const stereo_rig *rig;
    stereo_output format;
    bool delivers_confidence;
    int count;
    stage stages[MAX_STAGES];
} plan;

plan plan_make(view_shape views, const stereo_config *config, const stereo_params *params);

const char *stage_name(stage_kind kind);

/* The disparities within the parameters' depth limits. */
disparity_limits limits_of_depth(view_shape views, const stereo_params *params);

/* Those that a MASK stage keeps: only the one at the end applies the depth limits. */
disparity_limits plan_limits_of(const plan *self, const stage *mask);

/* The planes that some stage writes. */
unsigned plan_planes(const plan *self);

/* How many rows of the images, above and below its own, a row of the results depends on. */
int plan_halo(const plan *self);

/* The share of a frame that is done when the stage of that index is `done` of its way. */
double plan_progress(const plan *self, int index, double done);

#endif
