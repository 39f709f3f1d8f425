/* The layers that read or write maps. A work-item takes a pixel. Descriptors have packed rows: all
 * of the left view's, and then the right's. */

#define SHIFT ((level + 1) / 2)

INLINE int disparity_of(uint word) {
    return (int)(word << 16) >> 16;
}

INLINE int intensity_of(uint word) {
    return word >> 16 & 0xff;
}

INLINE uint map_word(int disparity, int intensity, int confidence) {
    return ((uint)disparity & 0xffff) | (uint)intensity << 16 | (uint)confidence << 24;
}

INLINE int2 side_of(int i) {
    return i < 2 ? (int2)(2 * i - 1, 0) : (int2)(0, 2 * i - 5);
}

INLINE int count_bits(uint bits) {
#if __OPENCL_C_VERSION__ >= 120
    return popcount(bits);
#else
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
#endif
}

/* For each of `count` disparities. */
INLINE void matching_costs(global const uint *descriptors, int2 image_size, int level, int2 at,
                           const int *disparities, int count, int *costs) {
    const int side_bits = min(level, 2), spacing = 1 << (level - side_bits);
    UNROLLED_FOR (int i = 0; i < count; i++)
        costs[i] = 0;
    ROLLED_FOR (int n = 0; n < 1 << 2 * side_bits; n++) {
        const int2 within = (int2)(n & ((1 << side_bits) - 1), n >> side_bits);
        const int2 pixel = min((at << level) + within * spacing + spacing / 2, image_size - 1);
        const uint left = descriptors[pixel.y * image_size.x + pixel.x];
        const int right_row = (image_size.y + pixel.y) * image_size.x;
        UNROLLED_FOR (int i = 0; i < count; i++) {
            const uint wanted = pixel.x - ((disparities[i] + 8) >> 4);
            const uint partner = min(wanted, (uint)image_size.x - 1);
            const int distance = count_bits(left ^ descriptors[right_row + partner]);
            costs[i] += partner == wanted ? distance : OUTSIDE_COST;
        }
    }
    UNROLLED_FOR (int i = 0; i < count; i++)
        costs[i] = (4 * costs[i] >> 2 * side_bits) - OUTSIDE_COST;
}

INLINE int blend(const uint *words, const int *scores, int count) {
    int highest = -FEATURE_LIMIT;
    uint total = 0, sum = 0;
    UNROLLED_FOR (int i = 0; i < count; i++)
        highest = max(highest, scores[i]);
    UNROLLED_FOR (int i = 0; i < count; i++) {
        const int deficit = highest - scores[i];
        const uint weight = (1024 - 64 * (deficit & 7)) >> (deficit >> 3);
        total += weight;
        sum += weight * ((words[i] & 0xffff) ^ 0x8000);
    }
    return (int)((sum + total / 2) / total) - 0x8000;
}

kernel void seed(LAYER_ARGUMENTS, global const uchar *image, uint stride,
                 global const short *measured, global const short *map, int lowest) {
    const int2 at = PIXEL;
    if (at.x >= image_size.x)
        return;
    const int pixel = at.y * image_size.x + at.x, own = measured[pixel], filled = map[pixel];
    const int agreement = max(SEED_AGREEMENT - (int)abs(own - filled), -SEED_AGREEMENT / 2);
    const int intensity = image[(size_t)at.y * stride + at.x];
    const uint hole = intensity < BURNT_OUT ? map_word(filled, intensity, -SEED_AGREEMENT)
                                            : map_word(lowest, intensity, SKY_CONFIDENCE);
    workspace[index_of(result, at, 0)] =
        own == INVALID ? hole : map_word(filled, intensity, agreement);
}

kernel void inspect(LAYER_ARGUMENTS, global const uint *descriptors) {
    const int2 at = PIXEL, size = SIZE;
    if (at.x >= size.x)
        return;
    const uint word = workspace[index_of(first, at, 0)];
    const int own = disparity_of(word), step = FIXED_SCALE << SHIFT;
    uint steps = 0, evidence = word & 0xff000000;
    UNROLLED_FOR (int i = 0; i < 4; i++) {
        const uint next = workspace[index_of(first, clamped(at + side_of(i), size), 0)];
        steps |= in_channel(compand(2 * (disparity_of(next) - own), SHIFT), i);
    }
    int around[3], costs[3];
    UNROLLED_FOR (int i = 0; i < 3; i++)
        around[i] = own + (i - 1) * step;
    matching_costs(descriptors, image_size, level, at, around, 3, costs);
    UNROLLED_FOR (int i = 0; i < 3; i++)
        evidence |= in_channel(costs[i], i);
    workspace[index_of(result, at, 0)] = steps;
    workspace[index_of(result, at, 1)] = evidence;
}

kernel void pool(LAYER_ARGUMENTS) {
    const int2 at = PIXEL, finer = size_at(image_size, level - 1);
    if (at.x >= SIZE.x)
        return;
    uint children[4];
    int trust[4], intensity = 0, highest = 0;
    UNROLLED_FOR (int i = 0; i < 4; i++) {
        const int2 child = clamped(2 * at + (int2)(i % 2, i / 2), finer);
        children[i] = workspace[index_of(first, child, 0)];
        trust[i] = channel_of(workspace[index_of(second, child, 0)], 0);
        intensity += intensity_of(children[i]);
        highest = max(highest, trust[i]);
    }
    workspace[index_of(result, at, 0)] =
        map_word(blend(children, trust, 4), (intensity + 2) >> 2, highest);
}

INLINE void list_candidates(global const uint *workspace, int4 coarser, int4 own, int2 size,
                            int2 at, uint *candidates) {
    int disparity = 8, intensity = 8, confidence = 8;
    UNROLLED_FOR (int i = 0; i < 4; i++) {
        const int2 above = (at >> 1) + (int2)(i % 2, i / 2) * (2 * (at & 1) - 1);
        const uint parent = workspace[index_of(coarser, clamped(above, size_at(size, 1)), 0)];
        const int share = i == 0 ? 9 : i < 3 ? 3 : 1;
        disparity += share * disparity_of(parent);
        intensity += share * intensity_of(parent);
        confidence += share * channel_of(parent, 3);
        candidates[CANDIDATE_PARENTS + i] = parent;
        candidates[CANDIDATE_NEIGHBOURS + i] =
            workspace[index_of(own, clamped(at + CANDIDATE_SPACING * side_of(i), size), 0)];
    }
    candidates[CANDIDATE_BETWEEN] = map_word(disparity >> 4, intensity >> 4, confidence >> 4);
    candidates[CANDIDATE_OWN] = workspace[index_of(own, at, 0)];
}

kernel void propose(LAYER_ARGUMENTS, global const uint *descriptors) {
    const int2 at = PIXEL;
    if (at.x >= SIZE.x)
        return;
    uint candidates[CANDIDATES];
    int disparities[CANDIDATES], costs[CANDIDATES];
    list_candidates(workspace, first, second, SIZE, at, candidates);
    UNROLLED_FOR (int i = 0; i < CANDIDATES; i++)
        disparities[i] = disparity_of(candidates[i]);
    matching_costs(descriptors, image_size, level, at, disparities, CANDIDATES, costs);
    UNROLLED_FOR (int i = 0; i < CANDIDATES; i++) {
        const int step = disparities[i] - disparities[CANDIDATE_BETWEEN];
        const int contrast = intensity_of(candidates[i]) - intensity_of(candidates[CANDIDATE_OWN]);
        workspace[index_of(result, at, i)] =
            in_channel(compand(2 * step, SHIFT), 0) | in_channel(costs[i], 1) |
            in_channel(compand(INTENSITY_GAIN * contrast, 0), 2) | (candidates[i] & 0xff000000);
    }
}

kernel void choose(LAYER_ARGUMENTS) {
    const int2 at = PIXEL;
    if (at.x >= SIZE.x)
        return;
    uint candidates[CANDIDATES];
    int scores[CANDIDATES + 2];
    list_candidates(workspace, first, second, SIZE, at, candidates);
    UNROLLED_FOR (int i = 0; i < CANDIDATES + 2; i++)
        scores[i] = channel_of(workspace[index_of(third, at, i / 4)], i % 4);
    const int correction = (scores[CANDIDATES] * (1 << SHIFT) + 2) >> 2;
    const int disparity = blend(candidates, scores, CANDIDATES) + correction;
    workspace[index_of(result, at, 0)] =
        map_word(clamp(disparity, -SHRT_MAX, SHRT_MAX), intensity_of(candidates[CANDIDATE_OWN]),
                 scores[CANDIDATES + 1]);
}

kernel void finish(LAYER_ARGUMENTS, global const short *measured, global short *map,
                   global uchar *confidence, int lowest, int highest) {
    const int2 at = PIXEL;
    if (at.x >= image_size.x)
        return;
    const uint refined = workspace[index_of(first, at, 0)];
    const int pixel = at.y * image_size.x + at.x, own = measured[pixel];
    const int disparity = clamp(disparity_of(refined), lowest, highest);
    const int predicted = channel_of(refined, 3), score = (predicted + FEATURE_LIMIT + 1) >> 1;
    const bool is_measured = own != INVALID && abs(own - disparity) <= MEASURED_TOLERANCE &&
                             predicted >= MEASURED_CONFIDENCE;
    map[pixel] = disparity;
    confidence[pixel] = is_measured ? STEREO_CONFIDENCE_MEASURED + score : max(score, 1);
}
