/* The convolutions. A work-item takes four neighbouring pixels, as the lanes of its vectors, and
 * ITEM_WORDS words of their results. It writes zeros past the row's end, for the taps of a
 * layer that reads it. */

#define ITEM_CHANNELS (4 * ITEM_WORDS)

#if NVIDIA >= 61
#define ADD_DOT add_dp4a
INLINE int add_dp4a(int sum, uint features, uint weights) {
    __asm__("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(features), "r"(weights));
    return sum;
}
#elif defined(cl_arm_integer_dot_product_int8)
#pragma OPENCL EXTENSION cl_arm_integer_dot_product_int8 : enable
#define ADD_DOT(sum, features, weights) ((sum) + arm_dot(as_char4(features), as_char4(weights)))
#elif defined(__opencl_c_integer_dot_product_input_4x8bit_packed) && !EMULATED_DOT
#define ADD_DOT(sum, features, weights) ((sum) + dot_4x8packed_ss_int(features, weights))
#endif

INLINE int4 add_dots(int4 sums, uint4 features, uint weights) {
#ifdef ADD_DOT
    return (int4)(ADD_DOT(sums.s0, features.s0, weights), ADD_DOT(sums.s1, features.s1, weights),
                  ADD_DOT(sums.s2, features.s2, weights), ADD_DOT(sums.s3, features.s3, weights));
#else
    UNROLLED_FOR (int i = 0; i < 4; i++)
        sums = mad24(as_int4(features << (24 - 8 * i)) >> 24, (int4)channel_of(weights, i), sums);
    return sums;
#endif
}

/* Weights come in fours, one for each channel of a word. A layer's last work-item may have too few
 * words, and then repeats the last. */
typedef struct weight_words {
    global const uint4 *table;
    int words, word;
} weight_words;

INLINE uint4 weights_at(weight_words own, int row, int i) {
    return own.table[row * own.words + min(own.word + i, own.words - 1)];
}

/* The table's first two rows are the biases and the shifts. */
INLINE void add_tap(int4 *sums, uint4 features, weight_words own, int tap) {
    UNROLLED_FOR (int i = 0; i < ITEM_WORDS; i++) {
        const uint4 weights = weights_at(own, 2 + tap, i);
        UNROLLED_FOR (int j = 0; j < 4; j++)
            sums[4 * i + j] = add_dots(sums[4 * i + j], features, word_of(weights, j));
    }
}

INLINE void begin_sums(int4 *sums, weight_words own) {
    UNROLLED_FOR (int i = 0; i < ITEM_CHANNELS; i++)
        sums[i] = (int)word_of(weights_at(own, 0, i / 4), i % 4);
}

INLINE uint4 quad_at(global const uint *workspace, int index) {
    return *(global const uint4 *)(workspace + index);
}

INLINE void sum_1x1(int4 *sums, global const uint *workspace, int4 first, int4 second, int4 third,
                    int2 at, weight_words own) {
    begin_sums(sums, own);
    ROLLED_FOR (int input = 0, tap = 0; input < 3; input++) {
        const int4 from = input == 0 ? first : input == 1 ? second : third;
        const int index = index_of(from, at, 0);
        ROLLED_FOR (int word = 0; word < from.s3; word++, tap++)
            add_tap(sums, quad_at(workspace, index + word * from.s1), own, tap);
    }
}

/* The spacing is 1 or 3. */
INLINE void sum_3x3(int4 *sums, global const uint *workspace, int4 from, int2 size, int2 at,
                    int spacing, weight_words own) {
    begin_sums(sums, own);
    ROLLED_FOR (int row = 0; row < 3; row++) {
        const int y = at.y + (row - 1) * spacing;
        if (y < 0 || y >= size.y)
            continue;
        ROLLED_FOR (int word = 0; word < from.s3; word++) {
            const int index = index_of(from, (int2)(at.x, y), word), tap = 3 * row * from.s3 + word;
            const uint4 middle = quad_at(workspace, index);
            uint4 before = 0, after = 0;
            if (at.x > 0)
                before = quad_at(workspace, index - 4);
            if (at.x + 4 < size.x)
                after = quad_at(workspace, index + 4);
            before =
                spacing == 1 ? (uint4)(before.s3, middle.s012) : (uint4)(before.s123, middle.s0);
            after = spacing == 1 ? (uint4)(middle.s123, after.s0) : (uint4)(middle.s3, after.s012);
            add_tap(sums, before, own, tap);
            add_tap(sums, middle, own, tap + from.s3);
            add_tap(sums, after, own, tap + 2 * from.s3);
        }
    }
}

/* RUN work-items in a row take the same words, and the next RUN take the same pixels. */
INLINE void convolve(LAYER_ARGUMENTS, global const uint *weights, int lowest, int spacing) {
    const int run = get_global_id(0) / RUN, parts = (result.s3 + ITEM_WORDS - 1) / ITEM_WORDS;
    const int2 size = SIZE, at = (int2)(4 * (run / parts * RUN + get_global_id(0) % RUN), PIXEL.y);
    if (at.x >= size.x)
        return;
    const weight_words own = {(global const uint4 *)weights, result.s3, run % parts * ITEM_WORDS};
    int4 sums[ITEM_CHANNELS];
    if (spacing)
        sum_3x3(sums, workspace, first, size, at, spacing, own);
    else
        sum_1x1(sums, workspace, first, second, third, at, own);

    const uint4 inside = as_uint4((at.x + (int4)(0, 1, 2, 3) - size.x) >> 31);
    UNROLLED_FOR (int i = 0; i < ITEM_WORDS; i++) {
        const uint4 shifts = weights_at(own, 1, i);
        uint4 packed = 0;
        UNROLLED_FOR (int j = 0; j < 4; j++) {
            const int4 scaled = sums[4 * i + j] >> (int)word_of(shifts, j);
            packed |= (as_uint4(min(max(scaled, lowest), FEATURE_LIMIT)) & 0xff) << 8 * j;
        }
        if (own.word + i < own.words)
            *(global uint4 *)(workspace + index_of(result, at, own.word + i)) = packed & inside;
    }
}

#define CONVOLUTION(name, spacing)                                                                 \
    kernel void name(LAYER_ARGUMENTS, global const uint *weights, int offset, int lowest) {        \
        convolve(workspace, result, first, second, third, image_size, level, top,                  \
                 weights + offset, lowest, spacing);                                               \
    }

CONVOLUTION(convolve_1x1, 0)
CONVOLUTION(convolve_3x3, 1)
CONVOLUTION(convolve_wide, 3)

/* Descriptors have packed rows: all of the left view's, and then the right's. */
kernel void signs(LAYER_ARGUMENTS, global const uint *weights, int offset, global uint *descriptors,
                  int view) {
    const int2 at = PIXEL * (int2)(4, 1);
    if (at.x >= image_size.x)
        return;
    uint4 bits = 0;
    ROLLED_FOR (int word = 0; word < result.s3; word += ITEM_WORDS) {
        const weight_words own = {(global const uint4 *)(weights + offset), result.s3, word};
        int4 sums[ITEM_CHANNELS];
        sum_1x1(sums, workspace, first, second, third, at, own);
        UNROLLED_FOR (int i = 0; i < ITEM_CHANNELS; i++)
            bits = bits >> 1 | (as_uint4(sums[i]) & 0x80000000);
    }
    UNROLLED_FOR (int i = 0; i < 4; i++)
        if (at.x + i < image_size.x)
            descriptors[(view * image_size.y + at.y) * image_size.x + at.x + i] = word_of(bits, i);
}
