#include "core/plan.h"

#include <math.h>

#include "core/census.h"
#include "core/dense.h"
#include "core/history.h"
#include "core/network/network.h"
#include "core/params.h"

enum {
    FILTER_WEIGHT = 1,
    MATCHING_WEIGHT = 50
};

static void add(plan *self, stage_kind kind, unsigned reads, unsigned writes, int halo) {
    const bool is_heavy = writes & PLANE_COST || kind == STAGE_DESCRIBE || kind == STAGE_REFINE;
    self->stages[self->count++] =
        (stage){kind, reads, writes, halo, is_heavy ? MATCHING_WEIGHT : FILTER_WEIGHT};
}

plan plan_make(view_shape views, const stereo_config *config, const stereo_params *params) {
    plan made = {.views = views,
                 .params = *params,
                 .rig = config->rig,
                 .format = config->output,
                 .delivers_confidence = config->confidence};
    plan *self = &made;
    const unsigned best = PLANE_MEASURED | PLANE_COST;
    const bool refines = params_refine(params);
    unsigned results = PLANE_MEASURED;

    if (config->rig && !views.are_plain)
        add(self, STAGE_RECTIFY, PLANE_VIEWS, PLANE_VIEWS, WHOLE_FRAME);
    if (params->align_rows)
        add(self, STAGE_ALIGN, PLANE_VIEWS, PLANE_RIGHT, WHOLE_FRAME);
    if (params->method == STEREO_METHOD_SAD) {
        add(self, STAGE_PREFILTER, PLANE_VIEWS, PLANE_FEATURES, params->prefilter_cap > 0);
        add(self, STAGE_SAD, PLANE_FEATURES, best, params->window / 2);
    } else {
        if (refines)
            add(self, STAGE_DESCRIBE, PLANE_VIEWS, PLANE_FEATURES, DESCRIPTOR_HALO);
        else
            add(self, STAGE_CENSUS, PLANE_VIEWS, PLANE_FEATURES, CENSUS_RADIUS_Y + 1);
        add(self, STAGE_SGM, PLANE_FEATURES | PLANE_LEFT, best, WHOLE_FRAME);
    }
    if (params->lr_tolerance >= 0)
        add(self, STAGE_LR_CHECK, best, PLANE_MEASURED, 0);
    if (params->min_texture || params->range_check || config->mask)
        add(self, STAGE_SCREEN, PLANE_LEFT | results, results, 0);
    /* A region that goes on for speckle_size more rows is no speckle, whatever lies beyond. */
    if (params->speckle_size)
        add(self, STAGE_SPECKLE, PLANE_MEASURED, PLANE_MEASURED, params->speckle_size);
    if (params->temporal)
        add(self, STAGE_TEMPORAL, PLANE_LEFT | results | PLANE_HISTORY, results | PLANE_HISTORY,
            TEMPORAL_RADIUS);
    if (params_fill(params)) {
        /* Otherwise holes would be filled from matches of the border. */
        if (views.has_border)
            add(self, STAGE_MASK, results, results, 0);
        results = PLANE_FILLED;
        add(self, STAGE_FILL, PLANE_MEASURED, results, 0);
        add(self, STAGE_MEDIAN, PLANE_LEFT | PLANE_MEASURED | results, results, MEDIAN_HALO);
    }
    if (refines) {
        add(self, STAGE_REFINE, PLANE_LEFT | PLANE_FEATURES | PLANE_MEASURED | results,
            results | PLANE_CONFIDENCE, WHOLE_FRAME);
        results |= PLANE_CONFIDENCE;
    } else if (config->confidence || params->min_confidence) {
        add(self, STAGE_CONFIDENCE, PLANE_MEASURED | results, PLANE_CONFIDENCE, CONFIDENCE_HALO);
        results |= PLANE_CONFIDENCE;
    }
    if (params->min_confidence)
        add(self, STAGE_MIN_CONFIDENCE, results, results, 0);
    if (config->mask && (params_fill(params) || params->temporal))
        add(self, STAGE_EXCLUDE, results, results, 0);
    if (views.has_border || (config->rig && params_limit_depth(params)))
        add(self, STAGE_MASK, results, results, 0);
    add(self, STAGE_OUTPUT, results, PLANE_OUTPUT, 0);
    return made;
}

const char *stage_name(stage_kind kind) {
#define STAGE_TEXT(name) #name,
    static const char *const names[] = {EACH_STAGE(STAGE_TEXT)};
    return names[kind];
}

static const disparity_limits NO_LIMITS = {INT16_MIN, INT16_MAX};

/* In sixteenths, and within the range of a map's values. */
static double disparity_at(view_shape views, double depth) {
    const double disparity = views.depth_scale / depth - views.disparity_offset;
    return fmin(fmax(disparity * STEREO_FIXED_SCALE, INT16_MIN), INT16_MAX);
}

disparity_limits limits_of_depth(view_shape views, const stereo_params *params) {
    const double slack = 1 + 1e-6; /* keeps a pixel at the limit, which a float only comes near */
    disparity_limits limits = NO_LIMITS;
    if (params->max_depth > 0)
        limits.lowest = (int)ceil(disparity_at(views, params->max_depth * slack));
    if (params->min_depth > 0)
        limits.highest = (int)floor(disparity_at(views, params->min_depth / slack));
    return limits;
}

disparity_limits plan_limits_of(const plan *self, const stage *mask) {
    return mask[1].kind == STAGE_OUTPUT ? limits_of_depth(self->views, &self->params) : NO_LIMITS;
}

unsigned plan_planes(const plan *self) {
    unsigned planes = 0;
    for (int i = 0; i < self->count; i++)
        planes |= self->stages[i].writes;
    return planes;
}

int plan_halo(const plan *self) {
    int halos[PLANE_COUNT] = {0}, halo = 0;
    for (const stage *next = self->stages; next < self->stages + self->count; next++) {
        halo = 0;
        for (int plane = 0; plane < PLANE_COUNT; plane++)
            if (next->reads >> plane & 1)
                halo = max_int(halo, min_int(halos[plane] + next->halo, WHOLE_FRAME));
        for (int plane = 0; plane < PLANE_COUNT; plane++)
            if (next->writes >> plane & 1)
                halos[plane] = halo;
    }
    return halo;
}

double plan_progress(const plan *self, int index, double done) {
    int before = 0, total = 0;
    for (int i = 0; i < self->count; i++) {
        before += i < index ? self->stages[i].weight : 0;
        total += self->stages[i].weight;
    }
    return (before + done * self->stages[index].weight) / total;
}
