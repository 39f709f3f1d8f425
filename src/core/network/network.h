/* The two learned networks, as tables of layers; src/reference/network defines what each kind
 * computes. src/training writes the tables and the weights.
 *
 * A layer of level L has a pixel for every 2^L by 2^L of the image, rounded up. It holds features
 * or a map. Features are signed bytes, four channels to a word, the first lowest. A map is one
 * word: a disparity in the lower half, then an intensity, then a signed confidence. */
#ifndef STEREO_CORE_NETWORK_NETWORK_H
#define STEREO_CORE_NETWORK_NETWORK_H

#include "core/planes.h"

typedef enum layer_kind { /* inputs: result */
    LAYER_CONTRAST,       /* the image: its differences in a 5x5 window */
    LAYER_RELU,           /* features: a convolution, 0 to 127 */
    LAYER_LINEAR,         /* features: a convolution, -127 to 127 */
    LAYER_SIGNS,          /* features: the descriptors, which are a convolution's signs */
    LAYER_SEED,           /* the measured and the filled map: a map */
    LAYER_INSPECT,        /* a map: its slopes and matching costs, as features */
    LAYER_SHRINK,         /* finer features: their means */
    LAYER_POOL,           /* a finer map and features: a map of the trusted disparities */
    LAYER_ENLARGE,        /* coarser features: the same, repeated */
    LAYER_PROPOSE,        /* a coarser map and one of this level: each candidate's features */
    LAYER_SELECT,         /* those two maps and the candidates' scores: a map */
    LAYER_FINISH,         /* a map: the filled map, and its confidence */
    LAYER_KINDS
} layer_kind;

enum {
    MAX_LAYERS = 80,
    MAX_LAYER_INPUTS = 3,
    MAX_LAYER_WORDS = 16,
    MAX_FAN_IN_WORDS = 9 * MAX_LAYER_WORDS,
    WORD_CHANNELS = 4,
    FEATURE_LIMIT = 127,

    CONTRAST_RADIUS = 2,
    CONTRAST_GAIN = 16,
    DESCRIPTOR_HALO = 6,

    CANDIDATE_SPACING = 2,
    INTENSITY_GAIN = 4,
    OUTSIDE_COST = 40,    /* in place of a Hamming distance */
    MAX_SAMPLES_SIDE = 4, /* a coarse pixel is matched at up to 4 by 4 of the image's */
    SEED_AGREEMENT = 32,  /* the confidence where both maps are equal; a hole has its negative */
    BURNT_OUT = 250,      /* a hole this bright may be sky */
    SKY_CONFIDENCE = -64, /* marks that guess */

    /* A pixel counts as measured if it has moved no further than this from SGM's match, and has at
     * least this confidence, which training makes 20 times the log odds of being right. */
    MEASURED_TOLERANCE = 16,
    MEASURED_CONFIDENCE = 44
};

/* What a pixel chooses among, in the order of their features and scores. */
enum {
    CANDIDATE_BETWEEN, /* the parents, interpolated */
    CANDIDATE_PARENTS, /* the four nearest in the coarser map, the pixel's own first */
    CANDIDATE_OWN = CANDIDATE_PARENTS + 4, /* the pixel in this level's map */
    CANDIDATE_NEIGHBOURS,                  /* and four around it */
    CANDIDATES = CANDIDATE_NEIGHBOURS + 4
};

typedef struct layer {
    layer_kind kind;
    int level;
    int words;   /* of each pixel's result */
    int spacing; /* of the taps, 1 or 3, if it is a 3x3 convolution of one other; else 0 */
    int weights; /* where a convolution's begin in NETWORK_WEIGHTS */
    int input_count;
    int inputs[MAX_LAYER_INPUTS]; /* earlier layers */
} layer;

typedef struct network {
    const layer *layers;
    int count;
} network;

extern const network DESCRIPTOR_NETWORK, REFINER_NETWORK;

/* A convolution of N channels has N biases and N shifts. Then, for each tap by rows and each word
 * of the inputs, it has N words of four weights, which lie within -63 to 63. */
extern const uint32_t NETWORK_WEIGHTS[];
extern const size_t NETWORK_WEIGHT_WORDS;

static inline extent level_size(extent image, int level) {
    return (extent){divide_up(image.width, 1 << level), divide_up(image.height, 1 << level)};
}

/* Coarse levels measure disparity in steps of 2 to this power. */
static inline int level_shift(int level) {
    return (level + 1) / 2;
}

#endif
