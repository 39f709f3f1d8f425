/* Patches of gradients are matched along their rows. Only one that has no clear partner within the
 * range is looked for beyond it, which saves most of the time, and keeps repeating patterns from
 * looking near. Such a match must then hold from the right view, and for its neighbours. */
#include "features/survey.h"

#include <math.h>
#include <stdlib.h>

#include "features/diagnosis.h"

enum {
    STRIPS = 6,
    MAX_STRIP_PATCHES = 16,
    PATCH_COLUMNS = 32,
    PATCH_BYTES = PATCH_COLUMNS * COLUMN_BYTES,

    /* A cost, in percent of both patches' energy. Unrelated patches give about 70. */
    CLEAR_PERCENT = 25,
    GOOD_PERCENT = 45,
    UNIQUE_PERCENT = 60, /* of the best cost within the range, for one beyond it */
    SLANT = 2,           /* by which a neighbour's disparity may differ */

    ROW_WINDOW = MAX_WINDOW_ROWS, /* a side: PATCH_SIDE, and room to move */
    MAX_ROW_TRIES = 2 * MAX_ROW_SAMPLES
};

/* Of a patch's top left pixel. */
typedef struct place {
    int x, y;
} place;

typedef struct fit {
    int disparity, cost;
} fit;

typedef struct surveyor {
    const sparse_views *views;
    survey_request request;
    uint8_t *strips[2]; /* the gradients of the current strip, by column; the left on demand */
    survey found;
    struct {
        place at;
        int disparity;
    } matches[STRIPS * MAX_STRIP_PATCHES];
} surveyor;

static int cost_between(const uint8_t *a, const uint8_t *b) {
    int cost = 0;
    for (int i = 0; i < PATCH_BYTES; i++)
        cost += abs(a[i] - b[i]);
    return cost;
}

static int energy_of(const uint8_t *gradients) {
    int energy = 0;
    for (int i = 0; i < PATCH_BYTES; i++)
        energy += abs(gradients[i] - FLAT_GRADIENT);
    return energy;
}

static bool is_within(int percent, const uint8_t *a, const uint8_t *b) {
    return 100 * cost_between(a, b) < percent * (energy_of(a) + energy_of(b));
}

static uint8_t *strip_at(const surveyor *self, view_side source, int x) {
    return self->strips[source] + x * COLUMN_BYTES;
}

static int last_patch_column(const surveyor *self) {
    return self->views->size.width - 1 - PATCH_COLUMNS;
}

/* The best of columns `first` to `last` of a strip, with the column in place of the disparity. */
static fit search(const surveyor *self, const uint8_t *wanted, view_side source, int first,
                  int last) {
    fit best = {.cost = INT16_MAX};
    last = min_int(last, last_patch_column(self));
    for (int x = max_int(first, 1); x <= last; x++) {
        const int cost = cost_between(wanted, strip_at(self, source, x));
        if (cost <= best.cost)
            best = (fit){x, cost};
    }
    return best;
}

static fit search_right(const surveyor *self, const uint8_t *wanted, int x, int lowest,
                        int highest) {
    const fit best = search(self, wanted, RIGHT_VIEW, x - highest, x - lowest);
    return (fit){x - best.disparity, best.cost};
}

static bool is_match(const surveyor *self, int percent, const uint8_t *wanted, place at, fit best) {
    const int partner = at.x - best.disparity;
    return best.cost < INT16_MAX &&
           strip_is_inside(self->views, RIGHT_VIEW, partner, at.y, PATCH_COLUMNS) &&
           is_within(percent, wanted, strip_at(self, RIGHT_VIEW, partner));
}

static bool neighbour_agrees(const sparse_views *views, place at, int disparity) {
    enum {
        COLUMNS = PATCH_COLUMNS + 2 * SLANT
    };
    const int first = at.x - disparity - SLANT;
    if (!strip_is_inside(views, LEFT_VIEW, at.x, at.y, PATCH_COLUMNS) ||
        !strip_is_inside(views, RIGHT_VIEW, first, at.y, COLUMNS))
        return false;
    uint8_t left[PATCH_BYTES], right[COLUMNS * COLUMN_BYTES];
    read_gradients(views, LEFT_VIEW, at.x, at.y, PATCH_COLUMNS, left);
    read_gradients(views, RIGHT_VIEW, first, at.y, COLUMNS, right);
    for (int i = 0; i <= 2 * SLANT; i++)
        if (is_within(GOOD_PERCENT, left, right + i * COLUMN_BYTES))
            return true;
    return false;
}

/* An upright edge agrees with itself above and below, so one neighbour must lie beside it. */
static bool neighbours_agree(const sparse_views *views, place at, int disparity) {
    bool beside = false, above_or_below = false;
    for (int sign = -1; sign <= 1; sign += 2) {
        beside |= neighbour_agrees(views, (place){at.x + sign * PATCH_COLUMNS, at.y}, disparity);
        above_or_below |=
            neighbour_agrees(views, (place){at.x, at.y + sign * 2 * STRIP_ROWS}, disparity);
    }
    return beside && above_or_below;
}

/* Whether the right view's patch has no partner as good within the range either. */
static bool holds_from_right(const surveyor *self, place at, fit beyond) {
    const int x = at.x - beyond.disparity;
    const int first = max_int(x + self->request.lowest, 1);
    const int last = min_int(x + self->request.highest - 1, last_patch_column(self));
    if (first > last)
        return true;
    read_gradients(self->views, LEFT_VIEW, first, at.y, last - first + PATCH_COLUMNS,
                   strip_at(self, LEFT_VIEW, first));
    const fit rival = search(self, strip_at(self, RIGHT_VIEW, x), LEFT_VIEW, first, last);
    return 100 * beyond.cost < UNIQUE_PERCENT * rival.cost;
}

/* Looks from disparity 0 to half the width. Replaces `best` if that finds a sure match. */
static void look_beyond(surveyor *self, const uint8_t *wanted, place at, fit *best) {
    const survey_request *range = &self->request;
    const int limit = min_int(self->views->size.width / 2, STEREO_DISPARITY_LIMIT);
    const fit near = search_right(self, wanted, at.x, range->highest + 2, limit);
    const fit far = search_right(self, wanted, at.x, 0, range->lowest - 2);
    const fit beyond = far.cost < near.cost ? far : near;
    if (100 * beyond.cost >= UNIQUE_PERCENT * best->cost ||
        !is_match(self, GOOD_PERCENT, wanted, at, beyond) ||
        !neighbours_agree(self->views, at, beyond.disparity) || !holds_from_right(self, at, beyond))
        return;
    *best = beyond;
    self->found.nearest = max_int(self->found.nearest, beyond.disparity);
    self->found.farthest = min_int(self->found.farthest, beyond.disparity);
}

static void match_patch(surveyor *self, place at) {
    survey *found = &self->found;
    if (!strip_is_inside(self->views, LEFT_VIEW, at.x, at.y, PATCH_COLUMNS))
        return;
    uint8_t wanted[PATCH_BYTES];
    read_gradients(self->views, LEFT_VIEW, at.x, at.y, PATCH_COLUMNS, wanted);
    found->tried++;
    if (energy_of(wanted) < self->request.least_gradient * PATCH_BYTES)
        return;
    found->textured++;
    fit best = search_right(self, wanted, at.x, self->request.lowest, self->request.highest);
    if (!is_match(self, CLEAR_PERCENT, wanted, at, best))
        look_beyond(self, wanted, at, &best);
    if (!is_match(self, GOOD_PERCENT, wanted, at, best))
        return;
    self->matches[found->matched].at = at;
    self->matches[found->matched++].disparity = best.disparity;
    found->moved += best.disparity != 0;
}

/* The middle of the index-th of `count` equal parts of a length, moved by the phase. */
static int spread(int index, int count, int phase, int length) {
    return (2 * (SURVEY_PHASES * index + phase) + 1) * length / (2 * SURVEY_PHASES * count);
}

static void match_strip(surveyor *self, int y) {
    const int width = self->views->size.width, phase = self->request.phase;
    const int patches = min_int(width / PATCH_COLUMNS, MAX_STRIP_PATCHES);
    read_gradients(self->views, RIGHT_VIEW, 1, y, width - 2, strip_at(self, RIGHT_VIEW, 1));
    for (int i = 0; i < patches; i++)
        match_patch(self, (place){1 + spread(i, patches, phase, last_patch_column(self)), y});
}

static void sample_row_error(surveyor *self, place at, int disparity) {
    const int x = at.x + (PATCH_COLUMNS - ROW_WINDOW) / 2, y = at.y - STRIP_ROWS;
    if (y < 0 || y + ROW_WINDOW > self->views->size.height)
        return;
    window_memory memory[2];
    const grey_image left = read_window(self->views, LEFT_VIEW,
                                        (stereo_rectangle){ROW_WINDOW, ROW_WINDOW, x, y}, memory);
    const grey_image right =
        read_window(self->views, RIGHT_VIEW,
                    (stereo_rectangle){ROW_WINDOW, ROW_WINDOW, x - disparity, y}, memory + 1);
    const grey_pair windows = {left.pixels,  right.pixels, left.stride,
                               right.stride, ROW_WINDOW,   ROW_WINDOW};
    corner_match match = {.x = ROW_WINDOW / 2, .y = ROW_WINDOW / 2};
    if (refine_match(&windows, 1, &match))
        self->found.row_errors[self->found.row_samples++] = fabsf(match.dy);
}

static void sample_row_errors(surveyor *self) {
    const int count = self->found.matched, tries = min_int(count, MAX_ROW_TRIES);
    for (int i = 0; i < tries && self->found.row_samples < MAX_ROW_SAMPLES; i++) {
        const unsigned index = (self->request.seed * 7 + i * count / tries) % count;
        sample_row_error(self, self->matches[index].at, self->matches[index].disparity);
    }
}

survey survey_pair(const sparse_views *views, survey_request request, uint8_t *memory) {
    const int width = views->size.width, all_strips = views->size.height / STRIP_ROWS;
    const int strips = width < 2 * PATCH_COLUMNS ? 0 : min_int(all_strips, STRIPS);
    surveyor self = {.views = views,
                     .request = request,
                     .found = {.nearest = request.highest, .farthest = request.lowest}};
    self.strips[LEFT_VIEW] = memory;
    self.strips[RIGHT_VIEW] = memory + width * COLUMN_BYTES;
    for (int i = 0; i < strips; i++)
        match_strip(&self, STRIP_ROWS * spread(i, strips, request.phase, all_strips));
    sample_row_errors(&self);
    return self.found;
}
