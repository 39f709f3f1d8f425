/* Corners of the left view found again in the right one, in any row. */
#ifndef STEREO_FEATURES_CORNERS_H
#define STEREO_FEATURES_CORNERS_H

#include <stdbool.h>

#include "features/grey_pair.h"

#define MAX_CORNER_MATCHES 512

/* In pixels of the full-size images: the left (x, y) is at (x + dx, y + dy) in the right one. */
typedef struct corner_match {
    int x, y;
    float dx, dy;
} corner_match;

typedef struct corner_matches {
    corner_match items[MAX_CORNER_MATCHES];
    int count;
    int tried;      /* corners of the left view */
    int repeated;   /* those with several close partners, as in a repeating pattern */
    int step;       /* the images were shrunk by this, and the matches are about as exact */
    bool one_blank; /* a view hardly changes along its rows */
} corner_matches;

/* Keeps a match only if it is unique and others nearby agree. Fails only for lack of memory. */
bool match_corners(const grey_pair *pair, corner_matches *matches);

#endif
