#include "api/processor/monitor.h"

#include "core/error.h"
#include "cpu/kernels.h"
#include "features/blindness.h"
#include "features/diagnosis.h"

enum {
    FAINT_GRADIENT = 1,
    CLEAR_GRADIENT = 3,
    SIGHTED_MATCHES_PERCENT = 10, /* of the patches: noise in two cameras never matches so often */
    /* Of the textured patches; up to a quarter match by chance. Ending a symptom takes more than
     * avoiding it, so none flickers. */
    UNMATCHED_PERCENT = 35,
    MATCHED_AGAIN_PERCENT = 45,
    ROW_SCORE_LIMIT = 2 * MAX_ROW_SAMPLES,
    DIAGNOSIS_LIFE = 32 /* frames, while something is wrong */
};

static sparse_views views_of(const stereo_config *config, const stereo_frame *frame) {
    const view_shape shape = shape_of_views(config);
    sparse_views views = {
        .size = shape.size,
        .raw = {{frame->left, frame->left_stride, 1}, {frame->right, frame->right_stride, 1}},
        /* It is packed, and upright like the map. */
        .mask = shape.transposed ? (raw_image){frame->mask, 1, shape.size.height}
                                 : (raw_image){frame->mask, shape.size.width, 1}};
    if (config->rig && !rig_is_plain(config->rig)) {
        for (int i = 0; i < 2; i++)
            views.raw[i] = raw_image_of(config->rig, frame, i);
        views.meshes = config->rig->views;
        views.rectify_cell = cpu_kernels_at(0)->rectify_cell;
    }
    return views;
}

/* A faint, fine texture looks like noise, but both cameras see the same one. Noise that they share
 * has disparity 0. */
static bool sees_faint_texture(const monitor *self, const sparse_views *views) {
    const survey_request anywhere = {-views->size.width / 8, views->size.width / 2, FAINT_GRADIENT,
                                     0, 0};
    const survey found = survey_pair(views, anywhere, self->memory.data);
    return 100 * found.moved > SIGHTED_MATCHES_PERCENT * found.tried;
}

stereo_status monitor_find_blindness(monitor *self, const stereo_config *config,
                                     const stereo_frame *frame, bool *blind, stereo_error *error) {
    const sparse_views views = views_of(config, frame);
    if (!buffer_reserve(&self->memory, views.size.width, SURVEY_COLUMN_BYTES, NULL))
        return out_of_memory(error);
    const extent size = {config->width, config->height};
    *blind = (shows_only_noise((grey_image){frame->left, frame->left_stride}, size) ||
              shows_only_noise((grey_image){frame->right, frame->right_stride}, size)) &&
             !sees_faint_texture(self, &views);
    if (*blind)
        monitor_reset(self);
    return STEREO_OK;
}

static int highest_of(const stereo_params *params) {
    return params->min_disparity + params->disparities - 1;
}

/* The strips stay where they have found something, and it is gone once every phase has missed it.
 */
static void track_beyond_range(monitor *self, const stereo_params *params) {
    const survey *found = &self->latest;
    if (found->nearest > highest_of(params) || found->farthest < params->min_disparity) {
        self->held_nearest = found->nearest;
        self->held_farthest = found->farthest;
        self->hold = SURVEY_PHASES;
    } else {
        self->hold = max_int(self->hold - 1, 0);
        self->phase = (self->phase + 1) % SURVEY_PHASES;
    }
}

static void score_rows(monitor *self, int points) {
    self->row_score = clamp_int(self->row_score + points, 0, ROW_SCORE_LIMIT);
    self->rows_differ = self->row_score > (self->rows_differ ? 0 : ROW_SCORE_LIMIT - 1);
}

/* Upright edges still match when the rows are far apart, but then no corner does. */
static void track_rows(monitor *self, int width) {
    const survey *found = &self->latest;
    if (found->matched && !found->row_samples)
        score_rows(self, MAX_ROW_SAMPLES / 2);
    for (int i = 0; i < found->row_samples; i++)
        score_rows(self, found->row_errors[i] > tolerated_row_distance(width) ? 1 : -1);
}

static symptom symptom_of(const monitor *self) {
    const survey *found = &self->latest;
    const int needed =
        self->symptom == SYMPTOM_UNMATCHED ? MATCHED_AGAIN_PERCENT : UNMATCHED_PERCENT;
    if (100 * found->matched < needed * found->textured)
        return SYMPTOM_UNMATCHED;
    if (found->matched && !found->moved)
        return SYMPTOM_NO_PARALLAX;
    if (self->rows_differ)
        return SYMPTOM_ROWS_DIFFER;
    return self->hold ? SYMPTOM_BEYOND_RANGE : SYMPTOM_NONE;
}

void monitor_survey(monitor *self, const stereo_config *config, const stereo_frame *frame,
                    const stereo_params *params) {
    const sparse_views views = views_of(config, frame);
    const survey_request request = {params->min_disparity, highest_of(params), CLEAR_GRADIENT,
                                    self->phase, self->surveys++};
    self->latest = survey_pair(&views, request, self->memory.data);
    track_beyond_range(self, params);
    track_rows(self, views.size.width);
    const symptom now = symptom_of(self);
    self->symptom_changed = now != self->symptom;
    self->symptom = now;
    self->diagnosis_age = min_int(self->diagnosis_age + 1, DIAGNOSIS_LIFE);
}

bool monitor_wants_diagnosis(const monitor *self, const stereo_params *params) {
    const stereo_diagnosis *last = &self->diagnosis;
    const bool found_fault =
        last->finding || (last->points && (last->nearest > (float)highest_of(params) + 1 ||
                                           last->farthest < (float)params->min_disparity - 1));
    return !last->size || ((self->symptom || found_fault) &&
                           (self->symptom_changed || self->diagnosis_age == DIAGNOSIS_LIFE));
}

void monitor_accept(monitor *self, const stereo_diagnosis *diagnosis) {
    self->diagnosis = *diagnosis;
    self->diagnosis_age = 0;
}

stereo_diagnosis monitor_verdict(const monitor *self) {
    stereo_diagnosis verdict = self->diagnosis;
    if (self->hold) {
        verdict.points = max_int(verdict.points, 1);
        verdict.nearest = (float)self->held_nearest;
        verdict.farthest = (float)self->held_farthest;
    }
    return verdict;
}

stereo_status survey_alone(const stereo_config *config, const stereo_frame *frame,
                           const stereo_params *params, survey_totals *totals,
                           stereo_error *error) {
    monitor alone = {0};
    if (!buffer_reserve(&alone.memory, shape_of_views(config).size.width, SURVEY_COLUMN_BYTES,
                        NULL))
        return out_of_memory(error);
    *totals = (survey_totals){0};
    for (int phase = 0; phase < SURVEY_PHASES; phase++) {
        alone.phase = phase;
        monitor_survey(&alone, config, frame, params);
        totals->tried += alone.latest.tried;
        totals->matched += alone.latest.matched;
        totals->excess = max_int(totals->excess, alone.latest.nearest - highest_of(params));
    }
    buffer_free(&alone.memory);
    return STEREO_OK;
}

void monitor_reset(monitor *self) {
    *self = (monitor){.memory = self->memory};
}
