/* The coarse matches beyond the known range are verified in the full-size images, nearest first.
 * A false one mostly comes from a repeating pattern, and so recurs within that range. */
#include "features/nearest.h"

#include <math.h>
#include <stdlib.h>

#include "core/integer.h"
#include "features/patch.h"

enum {
    CONFIRMED = 2,       /* the votes of a match that correlates well and is unique */
    VOTES_NEEDED = 4,    /* any other has one vote, if it is supported and not rejected */
    MAX_VERIFIED = 1000, /* these two bound the time */
    MAX_UNIQUENESS_CHECKS = 64
};

#define GOOD_CORRELATION 0.9f
/* Of the second best cost to a match's own. */
#define LEAST_RATIO 1.25f
#define UNIQUE_RATIO 4
#define NOISE 0.02f /* costs closer than this count as equal */

typedef struct verifier {
    const grey_pair *pair;
    int step;
    int farthest, known;
    int uniqueness_checks;
} verifier;

typedef struct fit {
    float correlation;
    int disparity;
} fit;

static fit best_fit(const patch *wanted, int x, int y, int first, int last) {
    const int direction = wanted->source == LEFT_VIEW ? -1 : 1;
    fit best = {-1, first};
    for (int disparity = first; disparity <= last; disparity += wanted->spacing) {
        const float correlation = correlate_patch(wanted, x + direction * disparity, y);
        if (correlation > best.correlation)
            best = (fit){correlation, disparity};
    }
    return best;
}

/* Where the match cannot be verified, its support alone counts. */
static int votes_for(verifier *self, const coarse_match *match) {
    patch left = {.pair = self->pair, .source = LEFT_VIEW, .spacing = max_int(self->step / 3, 1)};
    patch right = {.pair = self->pair, .source = RIGHT_VIEW, .spacing = left.spacing};
    const int x = match->x, y = match->y;
    if (self->uniqueness_checks == MAX_UNIQUENESS_CHECKS || !take_patch(&left, x, y))
        return match->supported;
    const fit own =
        best_fit(&left, x, y, match->disparity - self->step, match->disparity + self->step);
    if ((!match->supported && own.correlation < GOOD_CORRELATION) ||
        !take_patch(&right, x - own.disparity, y))
        return match->supported;
    self->uniqueness_checks++;
    const int last = min_int(self->known, own.disparity - 2 * self->step);
    const float second_best =
        fmaxf(best_fit(&left, x, y, self->farthest, last).correlation,
              best_fit(&right, x - own.disparity, y, self->farthest, last).correlation);
    const float cost = 1 - own.correlation, second_cost = 1 - second_best;
    if (own.correlation >= GOOD_CORRELATION && second_cost > UNIQUE_RATIO * cost + NOISE)
        return CONFIRMED;
    return match->supported && second_cost > LEAST_RATIO * cost;
}

static int nearest_first(const void *first, const void *second) {
    const coarse_match *a = first, *b = second;
    if (a->disparity != b->disparity)
        return b->disparity - a->disparity;
    return a->y != b->y ? a->y - b->y : a->x - b->x;
}

int find_nearest(const grey_pair *pair, coarse_matches *matches, int farthest, int known) {
    int count = 0;
    for (int i = 0; i < matches->count + matches->unsupported; i++)
        if (matches->items[i].disparity > known)
            matches->items[count++] = matches->items[i];
    qsort(matches->items, (size_t)count, sizeof *matches->items, nearest_first);
    verifier self = {.pair = pair, .step = matches->step, .farthest = farthest, .known = known};
    int votes = 0;
    for (int i = 0; i < count; i++) {
        votes +=
            i < MAX_VERIFIED ? votes_for(&self, &matches->items[i]) : matches->items[i].supported;
        if (votes >= VOTES_NEEDED)
            return matches->items[i].disparity;
    }
    return known;
}
