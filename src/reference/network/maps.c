/* The layers that read or write maps. Features hold only differences of disparity, so the refiner
 * works alike in any range. */
#include <stdlib.h>

#include "reference/network/layers.h"

typedef struct estimate {
    int disparity, intensity, confidence;
} estimate;

static const int SIDES[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

static estimate estimate_at(site at, int input, int x, int y) {
    const uint32_t word = input_word(at, input, x, y, 0);
    return (estimate){(int16_t)word, (uint8_t)(word >> 16), channel_of(word, 3)};
}

static uint32_t packed(estimate value) {
    return (uint16_t)value.disparity | (uint32_t)value.intensity << 16 |
           (uint32_t)value.confidence << 24;
}

/* Four times the mean Hamming distance of the pixel's samples, less OUTSIDE_COST. */
static int matching_cost(site at, int disparity) {
    const reference *owner = at.network->owner;
    const extent size = owner->size;
    const int side = min_int(1 << at.layer->level, MAX_SAMPLES_SIDE);
    const int spacing = (1 << at.layer->level) / side, whole = whole_disparity(disparity);
    int sum = 0;
    for (int i = 0; i < side * side; i++) {
        const int x = min_int((side * at.x + i % side) * spacing + spacing / 2, size.width - 1);
        const int y = min_int((side * at.y + i / side) * spacing + spacing / 2, size.height - 1);
        const uint32_t left = owner->descriptors[0][clamped_index(size, x, y)];
        const uint32_t right = owner->descriptors[1][clamped_index(size, x - whole, y)];
        sum += contains(size, x - whole, y) ? __builtin_popcount(left ^ right) : OUTSIDE_COST;
    }
    return 4 * sum / (side * side) - OUTSIDE_COST;
}

static int step_feature(site at, int difference) {
    return reference_compand(2 * difference, level_shift(at.layer->level));
}

/* The mean disparity under a softmax: a weight halves for each 8 by which its score is below the
 * highest, and falls linearly in between. Halves round up. */
static int blend(const estimate *estimates, const int *scores, int count) {
    int highest = -FEATURE_LIMIT, total = 0, sum = 0;
    for (int i = 0; i < count; i++)
        highest = max_int(highest, scores[i]);
    for (int i = 0; i < count; i++) {
        const int deficit = highest - scores[i];
        const int weight = (1024 - 64 * (deficit % 8)) >> (deficit / 8);
        total += weight;
        sum += weight * (estimates[i].disparity - INT16_MIN);
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the highest weighs 1024 */
    return (sum + total / 2) / total + INT16_MIN;
}

/* Filling gives a burnt-out sky the depth of its outline. So such holes start at the far end of the
 * range instead, and the later layers keep that guess or overrule it. */
void define_seed(site at, uint32_t *words) {
    const reference *owner = at.network->owner;
    const size_t pixel = clamped_index(owner->size, at.x, at.y);
    const int measured = owner->measured.disparity[pixel], filled = owner->map[pixel];
    const int agreement = max_int(SEED_AGREEMENT - abs(measured - filled), -SEED_AGREEMENT / 2);
    const int intensity = pixel_at(owner->left, at.x, at.y);
    const int lowest = owner->params->min_disparity * STEREO_FIXED_SCALE;
    if (measured != STEREO_FIXED_INVALID)
        words[0] = packed((estimate){filled, intensity, agreement});
    else if (intensity < BURNT_OUT)
        words[0] = packed((estimate){filled, intensity, -SEED_AGREEMENT});
    else
        words[0] = packed((estimate){lowest, intensity, SKY_CONFIDENCE});
}

/* The steps to four neighbours; the costs of the disparity and of one on each side; confidence. */
void define_inspect(site at, uint32_t *words) {
    const estimate own = estimate_at(at, 0, at.x, at.y);
    const int step = STEREO_FIXED_SCALE << level_shift(at.layer->level);
    for (int i = 0; i < 4; i++) {
        const estimate next = estimate_at(at, 0, at.x + SIDES[i][0], at.y + SIDES[i][1]);
        set_channel(words, i, step_feature(at, next.disparity - own.disparity));
    }
    for (int i = 0; i < 3; i++)
        set_channel(words + 1, i, matching_cost(at, own.disparity + (i - 1) * step));
    set_channel(words + 1, 3, own.confidence);
}

/* The features' first channel says how far each of the four children is trusted. */
void define_pool(site at, uint32_t *words) {
    estimate children[4];
    int trust[4], intensity = 0, highest = 0;
    for (int i = 0; i < 4; i++) {
        const int x = 2 * at.x + i % 2, y = 2 * at.y + i / 2;
        children[i] = estimate_at(at, 0, x, y);
        trust[i] = input_channel(at, 1, x, y, 0);
        intensity += children[i].intensity;
        highest = max_int(highest, trust[i]);
    }
    words[0] = packed((estimate){blend(children, trust, 4), (intensity + 2) >> 2, highest});
}

static void list_candidates(site at, estimate *candidates) {
    static const int shares[4] = {9, 3, 3, 1};
    estimate sum = {8, 8, 8};
    for (int i = 0; i < 4; i++) {
        const estimate parent = estimate_at(at, 0, at.x / 2 + i % 2 * (at.x % 2 ? 1 : -1),
                                            at.y / 2 + i / 2 * (at.y % 2 ? 1 : -1));
        sum.disparity += shares[i] * parent.disparity;
        sum.intensity += shares[i] * parent.intensity;
        sum.confidence += shares[i] * parent.confidence;
        candidates[CANDIDATE_PARENTS + i] = parent;
        candidates[CANDIDATE_NEIGHBOURS + i] = estimate_at(
            at, 1, at.x + CANDIDATE_SPACING * SIDES[i][0], at.y + CANDIDATE_SPACING * SIDES[i][1]);
    }
    candidates[CANDIDATE_BETWEEN] =
        (estimate){sum.disparity >> 4, sum.intensity >> 4, sum.confidence >> 4};
    candidates[CANDIDATE_OWN] = estimate_at(at, 1, at.x, at.y);
}

void define_propose(site at, uint32_t *words) {
    estimate candidates[CANDIDATES];
    list_candidates(at, candidates);
    for (int i = 0; i < CANDIDATES; i++) {
        const estimate one = candidates[i];
        const int contrast = one.intensity - candidates[CANDIDATE_OWN].intensity;
        set_channel(words + i, 0,
                    step_feature(at, one.disparity - candidates[CANDIDATE_BETWEEN].disparity));
        set_channel(words + i, 1, matching_cost(at, one.disparity));
        set_channel(words + i, 2, reference_compand(INTENSITY_GAIN * contrast, 0));
        set_channel(words + i, 3, one.confidence);
    }
}

/* After the candidates' scores come a correction, in quarter steps, and the confidence. */
void define_select(site at, uint32_t *words) {
    estimate candidates[CANDIDATES];
    int scores[CANDIDATES + 2];
    list_candidates(at, candidates);
    for (int i = 0; i < CANDIDATES + 2; i++)
        scores[i] = input_channel(at, 2, at.x, at.y, i);
    const int correction = (scores[CANDIDATES] * (1 << level_shift(at.layer->level)) + 2) >> 2;
    const int disparity = blend(candidates, scores, CANDIDATES) + correction;
    words[0] = packed((estimate){clamp_int(disparity, -INT16_MAX, INT16_MAX),
                                 candidates[CANDIDATE_OWN].intensity, scores[CANDIDATES + 1]});
}

/* SEED is done with this pixel, so the map changes in place. */
/* NOLINTNEXTLINE(readability-non-const-parameter): a layer_definition */
void define_finish(site at, uint32_t *words) {
    const reference *owner = at.network->owner;
    const size_t pixel = clamped_index(owner->size, at.x, at.y);
    const estimate refined = estimate_at(at, 0, at.x, at.y);
    const int lowest = owner->params->min_disparity * STEREO_FIXED_SCALE;
    const int highest = lowest + (owner->params->disparities - 1) * STEREO_FIXED_SCALE;
    const int disparity = clamp_int(refined.disparity, lowest, highest);
    const int measured = owner->measured.disparity[pixel];
    const bool is_measured = measured != STEREO_FIXED_INVALID &&
                             abs(measured - disparity) <= MEASURED_TOLERANCE &&
                             refined.confidence >= MEASURED_CONFIDENCE;
    const int score = (refined.confidence + FEATURE_LIMIT + 1) / 2;
    owner->map[pixel] = (int16_t)disparity;
    owner->confidence[pixel] =
        (uint8_t)(is_measured ? STEREO_CONFIDENCE_MEASURED + score : max_int(score, 1));
    (void)words;
}
