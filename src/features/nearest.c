/* The coarse matches beyond the known range are looked at in the full-size images, nearest first.
 * A false one mostly comes from a repeating pattern, and so has a rival within the known range. */
#include "features/nearest.h"

#include <math.h>
#include <stdlib.h>

#include "core/integer.h"
#include "features/patch.h"

enum {
    CONFIRMED = 2,     /* the belief in a match that fits well and has no rival */
    BELIEF_NEEDED = 4, /* any other counts 1, if it is supported and not refuted */
    MAX_LOOKS = 1000,  /* these two bound the time */
    MAX_RIVAL_SEARCHES = 64
};

#define GOOD_FIT 0.9f
#define SLIGHT_LEAD 1.25f /* a match with less of a lead over its rival is refuted */
#define CLEAR_LEAD 4
#define NOISE 0.02f /* keeps a near-perfect rival a rival */

typedef struct inspection {
    const grey_pair *pair;
    int step;
    int farthest, known;
    int rival_searches;
} inspection;

typedef struct fit {
    float correlation;
    int disparity;
} fit;

static fit best_fit(const patch *square, int x, int y, int first, int last) {
    const int direction = square->source == LEFT_VIEW ? -1 : 1;
    fit best = {-1, first};
    for (int disparity = first; disparity <= last; disparity += square->spacing) {
        const float correlation = correlate_patch(square, x + direction * disparity, y);
        if (correlation > best.correlation)
            best = (fit){correlation, disparity};
    }
    return best;
}

/* Where the match cannot be looked at, its support alone counts. */
static int belief_in(inspection *look, const coarse_match *match) {
    patch left = {.pair = look->pair, .source = LEFT_VIEW, .spacing = max_int(look->step / 3, 1)};
    patch right = {.pair = look->pair, .source = RIGHT_VIEW, .spacing = left.spacing};
    const int x = match->x, y = match->y;
    if (look->rival_searches == MAX_RIVAL_SEARCHES || !take_patch(&left, x, y))
        return match->supported;
    const fit own =
        best_fit(&left, x, y, match->disparity - look->step, match->disparity + look->step);
    if ((!match->supported && own.correlation < GOOD_FIT) ||
        !take_patch(&right, x - own.disparity, y))
        return match->supported;
    look->rival_searches++;
    const int last = min_int(look->known, own.disparity - 2 * look->step);
    const float rival =
        fmaxf(best_fit(&left, x, y, look->farthest, last).correlation,
              best_fit(&right, x - own.disparity, y, look->farthest, last).correlation);
    const float misfit = 1 - own.correlation, rival_misfit = 1 - rival;
    if (own.correlation >= GOOD_FIT && rival_misfit > CLEAR_LEAD * misfit + NOISE)
        return CONFIRMED;
    return match->supported && rival_misfit > SLIGHT_LEAD * misfit;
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
    inspection look = {.pair = pair, .step = matches->step, .farthest = farthest, .known = known};
    int belief = 0;
    for (int i = 0; i < count; i++) {
        belief +=
            i < MAX_LOOKS ? belief_in(&look, &matches->items[i]) : matches->items[i].supported;
        if (belief >= BELIEF_NEEDED)
            return matches->items[i].disparity;
    }
    return known;
}
