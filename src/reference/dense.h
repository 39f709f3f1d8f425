/* The stages of the dense preset, and confidence. Each call makes one row, from packed maps. */
#ifndef STEREO_REFERENCE_DENSE_H
#define STEREO_REFERENCE_DENSE_H

#include "core/align.h"
#include "core/dense.h"
#include "reference/reference.h"

/* Offsets are in sixteenths of a row: how much lower the right image shows the same thing. */
typedef struct probe_vote {
    int16_t offset, weight;
} probe_vote;

typedef struct row_alignment {
    probe_vote votes[MAX_PROBES_ACROSS][MAX_PROBES_ACROSS];
    int nodes[ALIGN_NODES][ALIGN_NODES];
} row_alignment;

static inline size_t probe_strip_bytes(int width) {
    return (size_t)(PROBE_HEIGHT + PROBE_STRIP_ROWS) * width;
}

/* The loops in which voting spends its time, so that the CPU back end can bring its own. */
typedef struct probe_loops {
    /* The vertical Sobel gradient, clipped and raised as the prefilter does with the horizontal. */
    void (*gradient_row)(const uint8_t *above, const uint8_t *below, int width, uint8_t *out);
    /* Of the probe against `count` neighbouring places, at least 1, in strips of that width. */
    int (*lowest_cost)(const uint8_t *probe, const uint8_t *places, int count, int width);
} probe_loops;

extern const probe_loops REFERENCE_PROBING;

/* First every row of probes votes, with `strips` as working memory. Then the nodes count the votes,
 * and then the right image can be aligned. */
void reference_align_vote(const probe_loops *loops, extent size, const stereo_params *params,
                          grey_image left, grey_image right, int probe_row, uint8_t *strips,
                          row_alignment *found);
void reference_align_count(extent size, row_alignment *found);
void reference_align_row(extent size, const row_alignment *found, grey_image right, int y,
                         uint8_t *aligned);

/* From one row to another. */
void reference_fill_row(int width, int min_disparity, const int16_t *measured, int16_t *filled);

/* The map before its holes were filled, and as it is now. They may be the same. */
typedef struct dense_maps {
    const int16_t *measured, *current;
} dense_maps;

void reference_median_row(extent size, grey_image left, dense_maps maps, int spacing, int y,
                          int16_t *out);

void reference_confidence_row(extent size, dense_maps maps, int y, uint8_t *out);

#endif
