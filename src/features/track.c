#include "features/track.h"

enum {
    RADIUS = 5,
    SIDE = 2 * RADIUS + 1,
    SAMPLES = SIDE * SIDE,
    MAX_STEPS = 8
};

#define MIN_CORRELATION 0.75
#define SETTLED 0.03     /* pixels a step */
#define MAX_TRAVEL 2.5   /* pixels on one level */
#define BEST_ROW_SD 0.08 /* pixels; no point counts as more exact */

/* A left patch. Each plane has a mean of 0, so that brightness does not matter. */
typedef struct template_patch {
    float grey[SAMPLES], along[SAMPLES], down[SAMPLES];
    double energy, xx, xy, yy, determinant;
} template_patch;

static void remove_mean(float *values) {
    float sum = 0;
    for (int i = 0; i < SAMPLES; i++)
        sum += values[i];
    for (int i = 0; i < SAMPLES; i++)
        values[i] -= sum / SAMPLES;
}

static double dot(const float *a, const float *b) {
    float sum = 0;
    for (int i = 0; i < SAMPLES; i++)
        sum += a[i] * b[i];
    return sum;
}

static bool take_template(const grey_pair *pair, int x, int y, template_patch *self) {
    if (x <= RADIUS || y <= RADIUS || x + RADIUS + 1 >= pair->width ||
        y + RADIUS + 1 >= pair->height)
        return false;
    const ptrdiff_t stride = (ptrdiff_t)pair->left_stride;
    for (int i = 0; i < SAMPLES; i++) {
        const uint8_t *at = pair->left + (y - RADIUS + i / SIDE) * stride + x - RADIUS + i % SIDE;
        self->grey[i] = at[0];
        self->along[i] = (float)(at[1] - at[-1]) / 2;
        self->down[i] = (float)(at[stride] - at[-stride]) / 2;
    }
    remove_mean(self->grey);
    remove_mean(self->along);
    remove_mean(self->down);
    self->energy = dot(self->grey, self->grey);
    self->xx = dot(self->along, self->along);
    self->xy = dot(self->along, self->down);
    self->yy = dot(self->down, self->down);
    self->determinant = self->xx * self->yy - self->xy * self->xy;
    return self->determinant > 1 && self->energy > 1;
}

/* The right patch around the place's offset. */
static bool take_samples(const grey_pair *pair, const similarity *place, float *samples) {
    for (int corner = 0; corner < 4; corner++) {
        const image_point offset = {corner % 2 ? RADIUS : -RADIUS, corner / 2 ? RADIUS : -RADIUS};
        if (!can_sample(pair, transformed(place, offset)))
            return false;
    }
    float *out = samples;
    for (int y = -RADIUS; y <= RADIUS; y++)
        for (int x = -RADIUS; x <= RADIUS; x++)
            *out++ = sample_right(pair, transformed(place, (image_point){x, y}));
    remove_mean(samples);
    return true;
}

/* From the variance that the patches' difference leaves in the row. */
static double weight_of(const template_patch *patch, double correlation) {
    const double noise = 2 * (1 - correlation) * patch->energy / SAMPLES;
    return 1 / (1 + noise * patch->xx / patch->determinant / (BEST_ROW_SD * BEST_ROW_SD));
}

static bool refine_on_level(const grey_pair *pair, const similarity *turn, tie_point *point) {
    template_patch patch;
    if (!take_template(pair, (int)point->left.x, (int)point->left.y, &patch))
        return false;
    similarity place = {turn->cos, turn->sin, point->right};
    double correlation = 0, moved = INFINITY;
    for (int step = 0; step < MAX_STEPS && moved > SETTLED; step++) {
        float samples[SAMPLES];
        if (!take_samples(pair, &place, samples))
            return false;
        const double gain = sqrt(patch.energy / (dot(samples, samples) + 1));
        correlation = gain * dot(samples, patch.grey) / patch.energy;
        for (int i = 0; i < SAMPLES; i++)
            samples[i] = patch.grey[i] - (float)gain * samples[i];
        const double along = dot(samples, patch.along), down = dot(samples, patch.down);
        const image_point move = {(patch.yy * along - patch.xy * down) / patch.determinant,
                                  (patch.xx * down - patch.xy * along) / patch.determinant};
        place.offset = transformed(&place, move);
        moved = fabs(move.x) + fabs(move.y);
    }
    const double travel = hypot(place.offset.x - point->right.x, place.offset.y - point->right.y);
    point->right = place.offset;
    point->weight = weight_of(&patch, correlation);
    return correlation >= MIN_CORRELATION && travel <= MAX_TRAVEL;
}

bool track_point(const pyramid *images, int coarsest, int finest, const similarity *turn,
                 tie_point *point) {
    for (int level = coarsest; refine_on_level(&images->levels[level], turn, point); level--) {
        if (level == finest) {
            point->left = at_full_size(point->left, level);
            point->right = at_full_size(point->right, level);
            return true;
        }
        point->left = (image_point){2 * point->left.x, 2 * point->left.y};
        point->right = (image_point){2 * point->right.x, 2 * point->right.y};
    }
    return false;
}
