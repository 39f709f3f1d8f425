/* The layers that read or write maps. Lanes are pixels; those past the row's end hold any value,
 * for which the arithmetic and the look-ups stay in range. */
#ifndef STEREO_CPU_KERNELS_NETWORK_MAPS_H
#define STEREO_CPU_KERNELS_NETWORK_MAPS_H

#include <stdlib.h>

#include "cpu/kernels/network_features.h"

INLINE i32v disparities_of(u32v words) {
    return (i32v)(words << 16) >> 16;
}

INLINE i32v intensities_of(u32v words) {
    return (i32v)(words >> 16 & 0xff);
}

INLINE i32v signed_channel(u32v words, int channel) {
    return (i32v)(words << (24 - 8 * channel)) >> 24;
}

INLINE u32v map_words(i32v disparities, i32v intensities, i32v confidences) {
    return ((u32v)disparities & 0xffff) | (u32v)intensities << 16 | (u32v)confidences << 24;
}

INLINE i32v companded(i32v values, int shift) {
    const i32v negative = values >> 31;
    const u32v size = (u32v)((values ^ negative) - negative) >> shift;
    const u32v fitted =
        min32(min32(size, (size + 96) >> 2), min32((size + 1888) >> 5, splat32(FEATURE_LIMIT)));
    return ((i32v)fitted ^ negative) - negative;
}

/* In each byte. */
INLINE u32v count_bits(u32v words) {
    const u8v key = key_for_pattern(0), bytes = (u8v)words;
    return (u32v)(PLANE_BITS == 8
                      ? differing_bits(key, bytes)
                      : differing_bits(key, bytes & 15) + differing_bits(key, bytes >> 4));
}

/* For each of `count` disparities. */
INLINE void matching_costs(const layer_job *job, int x, int y, const i32v *disparities, int count,
                           i32v *costs) {
    const int level = job->layer->level, side = min_int(1 << level, MAX_SAMPLES_SIDE);
    const int spacing = (1 << level) / side, width = job->size.width;
    for (int i = 0; i < count; i++)
        costs[i] = (i32v){0};
    for (int down = 0; down < side; down++) {
        const int row = min_int((y << level) + down * spacing + spacing / 2, job->size.height - 1);
        const uint32_t *left = job->descriptors[0] + row * job->descriptor_pitch;
        const uint32_t *right = job->descriptors[1] + row * job->descriptor_pitch;
        for (int across = 0; across < side; across++) {
            const u32v columns =
                min32(((u32v)columns_from(x) << level) + (uint32_t)(across * spacing + spacing / 2),
                      splat32(width - 1));
            const u32v own = level ? gather32(left, columns) : load32(left + x);
            for (int i = 0; i < count; i++) {
                const u32v wanted = columns - (u32v)((disparities[i] + 8) >> 4);
                const u32v partners = min32(wanted, splat32(width - 1));
                const i32v inside = partners == wanted;
                const u32v bits = count_bits(own ^ gather32(right, partners));
                costs[i] += ((i32v)(bits * 0x01010101 >> 24) - OUTSIDE_COST) & inside;
            }
        }
    }
    for (int i = 0; i < count; i++)
        costs[i] = ((costs[i] * 4) >> 2 * __builtin_ctz(side)) + 3 * OUTSIDE_COST;
}

INLINE i32v blend(const u32v *words, const i32v *scores, int count) {
    u32v highest = {0}, total = {0}, sum = {0};
    for (int i = 0; i < count; i++)
        highest = max32(highest, (u32v)scores[i] + 128);
    for (int i = 0; i < count; i++) {
        const u32v deficits = highest - ((u32v)scores[i] + 128);
        const u32v weights = (1024 - 64 * (deficits & 7)) >> (deficits >> 3);
        total += weights;
        sum += weights * ((words[i] & 0xffff) ^ 0x8000);
    }
    return (i32v)((sum + total / 2) / total) + INT16_MIN;
}

/* Copies a map's row, with its ends repeated. */
static const uint32_t *padded_row(const layer_job *job, int input, int y, uint32_t *room) {
    const int width = job->inputs[input]->size.width;
    uint32_t *row =
        memcpy(room + CANDIDATE_SPACING, input_plane(job, input, y, 0), 4 * (size_t)width);
    for (int i = 1; i <= CANDIDATE_SPACING; i++)
        row[-i] = row[0], row[width - 1 + i] = row[width - 1];
    return row;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a layer_kernel */
static void seed_row(const layer_job *job, int y, uint32_t *scratch) {
    (void)scratch;
    const int width = job->size.width, lowest = job->lowest;
    const int16_t *measured = job->measured + (size_t)y * width;
    const int16_t *map = job->map + (size_t)y * width;
    const uint8_t *pixels = job->image.pixels + y * job->image.stride;
    uint32_t *restrict out = result_plane(job, y, 0);
    for (int x = 0; x < width; x++) {
        const int gap = min_int(abs(measured[x] - map[x]), SEED_AGREEMENT * 3 / 2);
        const bool is_hole = measured[x] == STEREO_FIXED_INVALID;
        const bool is_sky = is_hole & (pixels[x] >= BURNT_OUT);
        const int agreement = is_hole ? -SEED_AGREEMENT : SEED_AGREEMENT - gap;
        const int disparity = is_sky ? lowest : map[x];
        const int confidence = is_sky ? SKY_CONFIDENCE : agreement;
        out[x] = (uint16_t)disparity | (uint32_t)pixels[x] << 16 | (uint32_t)confidence << 24;
    }
}

static void inspect_row(const layer_job *job, int y, uint32_t *scratch) {
    const uint32_t *row = padded_row(job, 0, y, scratch);
    const uint32_t *sides[] = {row - 1, row + 1, input_plane(job, 0, y - 1, 0),
                               input_plane(job, 0, y + 1, 0)};
    const int shift = level_shift(job->layer->level), step = STEREO_FIXED_SCALE << shift;
    for (int x = 0; x < job->result->size.width; x += LANES32) {
        const i32v own = disparities_of(load32(row + x)), around[] = {own - step, own, own + step};
        u32v steps = {0}, evidence = load32(row + x) & 0xff000000;
        for (int i = 0; i < 4; i++)
            steps |=
                in_channel(companded(2 * (disparities_of(load32(sides[i] + x)) - own), shift), i);
        i32v costs[3];
        matching_costs(job, x, y, around, 3, costs);
        for (int i = 0; i < 3; i++)
            evidence |= in_channel(costs[i], i);
        store32(result_plane(job, y, 0) + x, steps);
        store32(result_plane(job, y, 1) + x, evidence);
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a layer_kernel */
static void pool_row(const layer_job *job, int y, uint32_t *scratch) {
    (void)scratch;
    const u32v last = splat32(job->inputs[0]->size.width - 1);
    for (int x = 0; x < job->result->size.width; x += LANES32) {
        u32v children[4], highest = {0};
        i32v trust[4], intensities = {0};
        for (int i = 0; i < 4; i++) {
            const u32v columns = min32((u32v)(2 * columns_from(x) + i % 2), last);
            children[i] = gather32(input_plane(job, 0, 2 * y + i / 2, 0), columns);
            trust[i] = signed_channel(gather32(input_plane(job, 1, 2 * y + i / 2, 0), columns), 0);
            intensities += intensities_of(children[i]);
            highest = max32(highest, (u32v)trust[i]);
        }
        store32(result_plane(job, y, 0) + x,
                map_words(blend(children, trust, 4), (intensities + 2) >> 2, (i32v)highest));
    }
}

/* Rows that hold each pixel's candidates. The first candidate has none: it is interpolated. */
static void list_candidate_rows(const layer_job *job, int y, uint32_t *scratch,
                                const uint32_t **rows) {
    const int pitch = job->result->pitch, parents = job->inputs[0]->size.width;
    for (int i = 0; i < 2; i++) {
        const uint32_t *restrict from = input_plane(job, 0, y / 2 + i * (y % 2 ? 1 : -1), 0);
        uint32_t *own = scratch + 2 * i * pitch, *restrict beside = own + pitch;
        double_words(from, parents, own);
        for (int x = 1; x < parents; x++)
            beside[2 * x - 1] = from[x], beside[2 * x] = from[x - 1];
        beside[0] = from[0];
        beside[2 * parents - 1] = from[parents - 1];
        rows[CANDIDATE_PARENTS + 2 * i] = own;
        rows[CANDIDATE_PARENTS + 2 * i + 1] = own + pitch;
    }
    const uint32_t *row = rows[CANDIDATE_OWN] = padded_row(job, 1, y, scratch + 4 * pitch);
    rows[CANDIDATE_NEIGHBOURS] = row - CANDIDATE_SPACING;
    rows[CANDIDATE_NEIGHBOURS + 1] = row + CANDIDATE_SPACING;
    rows[CANDIDATE_NEIGHBOURS + 2] = input_plane(job, 1, y - CANDIDATE_SPACING, 0);
    rows[CANDIDATE_NEIGHBOURS + 3] = input_plane(job, 1, y + CANDIDATE_SPACING, 0);
}

INLINE void load_candidates(const uint32_t *const *rows, int x, u32v *candidates) {
    for (int i = CANDIDATE_PARENTS; i < CANDIDATES; i++)
        candidates[i] = load32(rows[i] + x);
    i32v disparities = {0}, intensities = {0}, confidences = {0};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const u32v parent = candidates[CANDIDATE_PARENTS + i];
        const int share = i == 0 ? 9 : i < 3 ? 3 : 1;
        disparities += share * disparities_of(parent);
        intensities += share * intensities_of(parent);
        confidences += share * signed_channel(parent, 3);
    }
    candidates[CANDIDATE_BETWEEN] =
        map_words((disparities + 8) >> 4, (intensities + 8) >> 4, (confidences + 8) >> 4);
}

static void propose_row(const layer_job *job, int y, uint32_t *scratch) {
    const uint32_t *rows[CANDIDATES];
    list_candidate_rows(job, y, scratch, rows);
    const int shift = level_shift(job->layer->level), pitch = job->result->pitch;
    uint32_t *out = result_plane(job, y, 0);
    for (int x = 0; x < job->result->size.width; x += LANES32) {
        u32v candidates[CANDIDATES];
        i32v disparities[CANDIDATES], costs[CANDIDATES];
        load_candidates(rows, x, candidates);
        for (int i = 0; i < CANDIDATES; i++)
            disparities[i] = disparities_of(candidates[i]);
        matching_costs(job, x, y, disparities, CANDIDATES, costs);
        for (int i = 0; i < CANDIDATES; i++) {
            const i32v step = disparities[i] - disparities[CANDIDATE_BETWEEN];
            const i32v contrast =
                intensities_of(candidates[i]) - intensities_of(candidates[CANDIDATE_OWN]);
            store32(out + i * pitch + x,
                    in_channel(companded(2 * step, shift), 0) | in_channel(costs[i], 1) |
                        in_channel(companded(INTENSITY_GAIN * contrast, 0), 2) |
                        (candidates[i] & 0xff000000));
        }
    }
}

static void choose_row(const layer_job *job, int y, uint32_t *scratch) {
    const uint32_t *rows[CANDIDATES], *outputs = input_plane(job, 2, y, 0);
    list_candidate_rows(job, y, scratch, rows);
    const int step = 1 << level_shift(job->layer->level), pitch = job->result->pitch;
    for (int x = 0; x < job->result->size.width; x += LANES32) {
        u32v candidates[CANDIDATES];
        i32v scores[CANDIDATES + 2];
        load_candidates(rows, x, candidates);
        for (int i = 0; i < CANDIDATES + 2; i++)
            scores[i] =
                signed_channel(load32(outputs + i / WORD_CHANNELS * pitch + x), i % WORD_CHANNELS);
        const i32v disparities =
            blend(candidates, scores, CANDIDATES) + ((scores[CANDIDATES] * step + 2) >> 2);
        store32(result_plane(job, y, 0) + x,
                map_words(clamp_signed(disparities, -INT16_MAX, INT16_MAX),
                          intensities_of(candidates[CANDIDATE_OWN]), scores[CANDIDATES + 1]));
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a layer_kernel */
static void deliver_row(const layer_job *job, int y, uint32_t *scratch) {
    (void)scratch;
    const int width = job->size.width, lowest = job->lowest, highest = job->highest;
    const uint32_t *refined = input_plane(job, 0, y, 0);
    const int16_t *measured = job->measured + (size_t)y * width;
    int16_t *restrict map = job->map + (size_t)y * width;
    uint8_t *restrict confidence = job->confidence + y * job->confidence_stride;
    for (int x = 0; x < width; x++) {
        const int disparity = clamp_int((int16_t)refined[x], lowest, highest);
        const int predicted = (int32_t)refined[x] >> 24,
                  score = (predicted + FEATURE_LIMIT + 1) >> 1;
        const bool is_measured = (measured[x] != STEREO_FIXED_INVALID) &
                                 (abs(measured[x] - disparity) <= MEASURED_TOLERANCE) &
                                 (predicted >= MEASURED_CONFIDENCE);
        map[x] = (int16_t)disparity;
        confidence[x] =
            (uint8_t)(is_measured ? STEREO_CONFIDENCE_MEASURED + score : max_int(score, 1));
    }
}

#endif
