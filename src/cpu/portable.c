/* The kernels for any processor. The compiler maps the vectors to what the baseline has, such as
 * SSE2, or to plain registers. */
#define VECTOR_BYTES 16
#define PLANE_BITS 8
#define FEATURE_OFFSET 0
#include "cpu/vector.h"

/* Compilers recognise these loops more readily than the same thing in masks. */
#define EACH_LANE(lanes, expression)                                                               \
    __typeof__(a) result;                                                                          \
    ROLLED_FOR (i, lanes)                                                                          \
        result[i] = (expression);                                                                  \
    return result

INLINE u8v distance8(u8v a, u8v b) {
    EACH_LANE(LANES8, (a[i] > b[i] ? a[i] : b[i]) - (a[i] < b[i] ? a[i] : b[i]));
}

INLINE u8v small_distance8(u8v a, u8v b) {
    return distance8(a, b);
}

INLINE u8v min8(u8v a, u8v b) {
    EACH_LANE(LANES8, a[i] < b[i] ? a[i] : b[i]);
}

INLINE u8v add_saturating8(u8v a, u8v b) {
    return a + min8(b, ~a);
}

INLINE u16v min16(u16v a, u16v b) {
    EACH_LANE(LANES16, a[i] < b[i] ? a[i] : b[i]);
}

INLINE u16v max16(u16v a, u16v b) {
    return a + b - min16(a, b);
}

INLINE u32v min32(u32v a, u32v b) {
    return b ^ ((a ^ b) & (u32v)(a < b));
}

INLINE u32v max32(u32v a, u32v b) {
    return a ^ b ^ min32(a, b);
}

INLINE u16v add_distances(u16v sums, u8v a, u8v b) {
    const u16v pairs = (u16v)distance8(a, b);
    return sums + (pairs & 0xff) + (pairs >> 8);
}

INLINE u16v load_widened(const uint8_t *from) {
    half_u8v bytes;
    memcpy(&bytes, from, sizeof bytes);
    return __builtin_convertvector(bytes, u16v);
}

INLINE i16v signed_even_bytes(u8v bytes) {
    return (IS_LITTLE_ENDIAN ? (i16v)((u16v)bytes << 8) : (i16v)bytes) >> 8;
}

/* A product adds up the four lanes of a word, whose bits are all different. */
INLINE uint64_t bits_below(const u16v *row, u16v limit) {
    const u16v weights = {1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++, row += 2) {
        const u64v words =
            (u64v)(((u16v)(row[0] < limit) & weights) | ((u16v)(row[1] < limit) & weights << 8));
        bits |= (words[0] | words[1]) * 0x0001000100010001 >> 48 << 16 * i;
    }
    return bits;
}

INLINE i16v subtract_pairs(u8v pairs) {
    const u16v low = (u16v)pairs & 0xff, high = (u16v)pairs >> 8;
    return (i16v)(IS_LITTLE_ENDIAN ? low - high : high - low);
}

INLINE u8v pick_pairs(const uint8_t sixteen[16], u16v indices) {
    uint8_t padded[17] = {0};
    memcpy(padded, sixteen, 16);
    u16v pairs = {0};
    for (int i = 0; i < LANES16; i++) {
        uint16_t pair;
        memcpy(&pair, padded + indices[i], sizeof pair);
        pairs[i] = pair;
    }
    return (u8v)pairs;
}

INLINE u16v if_equal16(u16v a, u16v b, u16v then, u16v otherwise) {
    return otherwise ^ ((then ^ otherwise) & (u16v)(a == b));
}

INLINE uint32_t equal_bits16(u16v a, u16v b) {
    const u32v pairs = (u32v)((u16v)(a == b) & (u16v){1, 2, 4, 8, 16, 32, 64, 128});
    const uint32_t halves = pairs[0] | pairs[1] | pairs[2] | pairs[3];
    return (halves | halves >> 16) & 0xff;
}

INLINE u16v fold16(u16v a, u16v b, int sets) {
    const u32v c = (u32v)a, d = (u32v)b;
    if (sets == 1)
        return min16((u16v){a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3]},
                     (u16v){a[4], b[4], a[5], b[5], a[6], b[6], a[7], b[7]});
    if (sets == 2)
        return min16((u16v)(u32v){c[0], d[0], c[1], d[1]}, (u16v)(u32v){c[2], d[2], c[3], d[3]});
    return min16((u16v)(u32v){c[0], c[1], d[0], d[1]}, (u16v)(u32v){c[2], c[3], d[2], d[3]});
}

INLINE u8v fold8(u8v first, u8v second, int sets) {
    const u32v a = (u32v)first, b = (u32v)second;
    if (sets == 1)
        return min8((u8v)(u32v){a[0], b[0], a[1], b[1]}, (u8v)(u32v){a[2], b[2], a[3], b[3]});
    return min8((u8v)(u32v){a[0], a[1], b[0], b[1]}, (u8v)(u32v){a[2], a[3], b[2], b[3]});
}

INLINE u8v lowest8(u8v a) {
    u32v words = (u32v)a;
    words = (u32v)min8((u8v)words, (u8v)(u32v){words[2], words[3], words[0], words[1]});
    words = (u32v)min8((u8v)words, (u8v)(u32v){words[1], words[0], words[3], words[2]});
    const u16v pairs = (u16v)min8((u8v)words, (u8v)(words << 16 | words >> 16));
    return min8((u8v)pairs, (u8v)(pairs << 8 | pairs >> 8));
}

INLINE u8v in_register(u8v a) {
    return a;
}

/* Shifts of words, since a baseline may have no shuffle of bytes. */
INLINE u8v lanes_before(u8v previous, u8v current) {
    const u64v words = (u64v)current, earlier = {((u64v)previous)[1], words[0]};
    return (u8v)(IS_LITTLE_ENDIAN ? words << 8 | earlier >> 56 : words >> 8 | earlier << 56);
}

INLINE u8v lanes_after(u8v current, u8v next) {
    const u64v words = (u64v)current, later = {words[1], ((u64v)next)[0]};
    return (u8v)(IS_LITTLE_ENDIAN ? words >> 8 | later << 56 : words << 8 | later >> 56);
}

INLINE u8v key_for_pattern(int pattern) {
    return splat8(pattern);
}

INLINE u8v differing_bits(u8v key, u8v lanes) {
    u16v bits = (u16v)(key ^ lanes);
    bits -= bits >> 1 & 0x5555;
    bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
    return (u8v)((bits + (bits >> 4)) & 0x0f0f);
}

INLINE i32v add_dots(i32v sums, u8v features, u8v weights) {
    const i16v even = ((i16v)((u16v)features << 8) >> 8) * ((i16v)((u16v)weights << 8) >> 8);
    const u32v pairs = (u32v)(even + ((i16v)features >> 8) * ((i16v)weights >> 8));
    return sums + ((i32v)(pairs << 16) >> 16) + ((i32v)pairs >> 16);
}

#define KERNEL_TABLE PORTABLE_KERNELS
#define KERNEL_TABLE_NAME "portable"
#include "cpu/kernels/table.h"
