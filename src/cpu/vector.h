/* The vector layer. A file for one instruction set defines VECTOR_BYTES, PLANE_BITS and
 * FEATURE_OFFSET, includes this, defines the functions that are only declared here, and then
 * includes cpu/kernels/table.h.
 *
 * Whatever C has an operator for comes from the compiler's vector extension. A comparison gives
 * all ones or all zeros in each lane. */
#ifndef STEREO_CPU_VECTOR_H
#define STEREO_CPU_VECTOR_H

#include <stdint.h>
#include <string.h>

#define IS_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

#define INLINE static inline __attribute__((always_inline))
#define NOINLINE static __attribute__((noinline)) /* a loop that needs every register */

/* A short loop, which the compiler would sooner unroll into scalar code than vectorise. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): i is declared */
#define ROLLED_FOR(i, count) _Pragma("GCC unroll 1") for (int i = 0; (i) < (count); (i)++)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): v is declared */
#define EACH_VECTOR(v, vectors) _Pragma("GCC unroll 8") for (int v = 0; (v) < (vectors); (v)++)

/* GCC would move a lone minimum or maximum into a vector register, where memory is slower. */
#define KEEP_SCALAR(variable) __asm__("" : "+r"(variable))

typedef uint8_t u8v __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t u16v __attribute__((vector_size(VECTOR_BYTES)));
typedef int16_t i16v __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t u32v __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t i32v __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t u64v __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t half_u8v __attribute__((vector_size(VECTOR_BYTES / 2)));

enum {
    LANES8 = VECTOR_BYTES,
    LANES16 = VECTOR_BYTES / 2,
    LANES32 = VECTOR_BYTES / 4
};

/* ---- Each instruction set's part ---- */

INLINE u8v distance8(u8v a, u8v b);       /* |a - b| */
INLINE u8v small_distance8(u8v a, u8v b); /* the same, of bytes below 128 */
INLINE u8v min8(u8v a, u8v b);
INLINE u8v add_saturating8(u8v a, u8v b);
INLINE u16v min16(u16v a, u16v b);
INLINE u16v max16(u16v a, u16v b);
INLINE u32v min32(u32v a, u32v b);
INLINE u32v max32(u32v a, u32v b);

/* Adds |a - b| of every byte to one of the 16-bit lanes in the same 64 bits. */
INLINE u16v add_distances(u16v sums, u8v a, u8v b);

/* From LANES16 bytes. */
INLINE u16v load_widened(const uint8_t *from);

/* Bytes 0, 2, 4, ..., taken as signed. */
INLINE i16v signed_even_bytes(u8v bytes);

/* Bit i says whether lane i of a row of 64 is below `limit`. */
INLINE uint64_t bits_below(const u16v *row, u16v limit);

/* Each even byte minus the odd one after it. */
INLINE i16v subtract_pairs(u8v pairs);

/* For each lane's index, 0 to 15, that byte of the sixteen and the next. The last has no next. */
INLINE u8v pick_pairs(const uint8_t sixteen[16], u16v indices);

/* a == b ? then : otherwise, in each lane. */
INLINE u16v if_equal16(u16v a, u16v b, u16v then, u16v otherwise);

/* Bit i says whether lane i of a and b is equal. */
INLINE uint32_t equal_bits16(u16v a, u16v b);

/* A step of lowest_of_each. Each argument holds that many sets of numbers, laid out as the
 * instruction set likes; the result holds all of them, each halved by taking minima. */
INLINE u16v fold16(u16v first, u16v second, int sets);

/* The same for lowest_in_words, whose sets have at least four bytes. */
INLINE u8v fold8(u8v first, u8v second, int sets);

/* The lowest lane, in every lane. */
INLINE u8v lowest8(u8v a);

/* The value itself. The compiler must compute it here, once, and cannot reorder sums across it. */
INLINE u8v in_register(u8v a);

/* Each lane's neighbour, in a row of vectors. */
INLINE u8v lanes_before(u8v previous, u8v current);
INLINE u8v lanes_after(u8v current, u8v next);

/* Counts the bits in which each lane differs from a pattern. Both have PLANE_BITS bits: 8 where
 * there is an instruction to count them, 4 where a table must. The pattern's are the highest of a
 * byte, and the lanes' the lowest. */
INLINE u8v key_for_pattern(int pattern);
INLINE u8v differing_bits(u8v key, u8v lanes);

/* Adds the four products of bytes in each lane. Weights are signed, from -63 to 63. Features are
 * signed too if FEATURE_OFFSET is 0, and unsigned if it is 128. */
INLINE i32v add_dots(i32v sums, u8v features, u8v weights);

/* ---- The same for all. Addresses need no alignment. ---- */

INLINE u8v load8(const void *from) {
    u8v loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

INLINE u16v load16(const void *from) {
    return (u16v)load8(from);
}

INLINE u32v load32(const void *from) {
    return (u32v)load8(from);
}

INLINE void store8(uint8_t *to, u8v value) {
    memcpy(to, &value, sizeof value);
}

INLINE void store16(uint16_t *to, u16v value) {
    typedef u16v unaligned __attribute__((aligned(2)));
    *(unaligned *)to = value;
}

INLINE void store32(uint32_t *to, u32v value) {
    typedef u32v unaligned __attribute__((aligned(4)));
    *(unaligned *)to = value;
}

INLINE u8v splat8(int value) {
    return (u8v){0} + (uint8_t)value;
}

INLINE u16v splat16(int value) {
    return (u16v){0} + (uint16_t)value;
}

INLINE u32v splat32(uint32_t value) {
    return (u32v){0} + value;
}

/* 0, 1, 2, ... */
INLINE u8v lane_numbers8(void) {
    u8v numbers = {0};
#pragma GCC unroll 64
    for (int i = 0; i < LANES8; i++)
        numbers[i] = (uint8_t)i;
    return numbers;
}

INLINE u16v lane_numbers16(void) {
    static const uint16_t numbers[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                       11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                       22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    return load16(numbers);
}

INLINE u32v lane_numbers32(void) {
    static const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load32(numbers);
}

/* All ones in lane i if bit i is 0. */
INLINE u16v clear_bits16(uint32_t bits) {
    static const uint16_t weights[] = {[16] = 0x1, 0x2,    0x4,    0x8,    0x10,    0x20,
                                       0x40,       0x80,   0x100,  0x200,  0x400,   0x800,
                                       0x1000,     0x2000, 0x4000, 0x8000, [47] = 0};
    return (u16v)(((load16(weights + 16) & (uint16_t)bits) |
                   (load16(weights) & (uint16_t)(bits >> 16))) == 0);
}

INLINE u32v gather32(const uint32_t *from, u32v indices) {
    u32v gathered = {0};
#pragma GCC unroll 16
    for (int i = 0; i < LANES32; i++)
        gathered[i] = from[indices[i]];
    return gathered;
}

INLINE u16v even_bytes(u8v bytes) {
    return IS_LITTLE_ENDIAN ? (u16v)bytes & UINT8_MAX : (u16v)bytes >> 8;
}

INLINE u16v odd_bytes(u8v bytes) {
    return IS_LITTLE_ENDIAN ? (u16v)bytes >> 8 : (u16v)bytes & UINT8_MAX;
}

INLINE i16v signed_odd_bytes(u8v bytes) {
    return (IS_LITTLE_ENDIAN ? (i16v)bytes : (i16v)((u16v)bytes << 8)) >> 8;
}

/* Between signed numbers and unsigned ones in the same order, so that an invalid pixel is 0. */
INLINE u16v flip_sign(u16v a) {
    return a ^ 0x8000;
}

/* Stores LANES16 items, or as many as there is room for. A whole vector is a move of known size. */
INLINE void store_within(void *to, const void *from, int room, size_t item_bytes) {
    if (room >= LANES16)
        memcpy(to, from, LANES16 * item_bytes);
    else
        memcpy(to, from, room * item_bytes);
}

/* a <= limit ? then : otherwise, in each lane. */
INLINE u16v if_at_most16(u16v a, u16v limit, u16v then, u16v otherwise) {
    return if_equal16(min16(a, limit), a, then, otherwise);
}

/* Lane i is the lowest lane of vectors[i]. */
INLINE u16v lowest_of_each(const u16v *vectors) {
    const int steps = __builtin_ctz(LANES16);
    u16v folded[LANES16 / 2];
#pragma GCC unroll 5
    for (int step = 0; step < steps; step++, vectors = folded) {
        const int count = LANES16 / 2 >> step;
#pragma GCC unroll 16
        for (int i = 0; i < count; i++)
            folded[i] = fold16(vectors[2 * i], vectors[2 * i + 1], 1 << step);
    }
    return folded[0];
}

/* Every byte of word i is the lowest byte of vectors[i]. */
INLINE u8v lowest_in_words(const u8v *vectors) {
    const int steps = __builtin_ctz(LANES32);
    u8v folded[LANES32 / 2];
#pragma GCC unroll 4
    for (int step = 0; step < steps; step++, vectors = folded) {
        const int count = LANES32 / 2 >> step;
#pragma GCC unroll 8
        for (int i = 0; i < count; i++)
            folded[i] = fold8(vectors[2 * i], vectors[2 * i + 1], 1 << step);
    }
    const u32v words = (u32v)folded[0];
    const u16v pairs = (u16v)min8((u8v)words, (u8v)(words << 16 | words >> 16));
    return min8((u8v)pairs, (u8v)(pairs << 8 | pairs >> 8));
}

INLINE uint32_t lowest32(u32v a) {
    uint32_t lowest = UINT32_MAX;
    for (int i = 0; i < LANES32; i++)
        lowest = a[i] < lowest ? a[i] : lowest;
    return lowest;
}

#endif
