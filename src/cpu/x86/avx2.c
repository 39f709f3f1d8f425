/* The kernels for AVX2. */
#include <immintrin.h>

#define VECTOR_BYTES 32
#define PLANE_BITS 4
#define FEATURE_OFFSET 128
#include "cpu/vector.h"
#include "cpu/x86/lowest_byte.h"

INLINE u8v distance8(u8v a, u8v b) {
    __asm__("" : "+v"(b)); /* or GCC repeats its unaligned load */
    return (u8v)(_mm256_subs_epu8((__m256i)a, (__m256i)b) |
                 _mm256_subs_epu8((__m256i)b, (__m256i)a));
}

INLINE u8v small_distance8(u8v a, u8v b) {
    return (u8v)_mm256_abs_epi8((__m256i)(a - b));
}

INLINE u8v min8(u8v a, u8v b) {
    return (u8v)_mm256_min_epu8((__m256i)a, (__m256i)b);
}

INLINE u8v add_saturating8(u8v a, u8v b) {
    return (u8v)_mm256_adds_epu8((__m256i)a, (__m256i)b);
}

INLINE u16v min16(u16v a, u16v b) {
    return (u16v)_mm256_min_epu16((__m256i)a, (__m256i)b);
}

INLINE u16v max16(u16v a, u16v b) {
    return (u16v)_mm256_max_epu16((__m256i)a, (__m256i)b);
}

INLINE u32v min32(u32v a, u32v b) {
    return (u32v)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

INLINE u32v max32(u32v a, u32v b) {
    return (u32v)_mm256_max_epu32((__m256i)a, (__m256i)b);
}

INLINE u16v add_distances(u16v sums, u8v a, u8v b) {
    return sums + (u16v)_mm256_sad_epu8((__m256i)a, (__m256i)b);
}

INLINE u16v load_widened(const uint8_t *from) {
    return (u16v)_mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)from));
}

INLINE i16v signed_even_bytes(u8v bytes) {
    return (i16v)_mm256_maddubs_epi16((__m256i)splat16(1), (__m256i)bytes);
}

/* The top bit of the average of a and ~b says whether a >= b. */
INLINE uint64_t bits_below(const u16v *row, u16v limit) {
    uint64_t reached = 0;
    __asm__("" : "+v"(limit)); /* or GCC inverts a broadcast limit in a scalar register */
    for (int i = 0; i < 2; i++) {
        const __m256i signs =
            _mm256_packs_epi16(_mm256_avg_epu16((__m256i)row[2 * i], (__m256i)~limit),
                               _mm256_avg_epu16((__m256i)row[2 * i + 1], (__m256i)~limit));
        const uint32_t bits = _mm256_movemask_epi8(_mm256_permute4x64_epi64(signs, 0xd8));
        reached |= (uint64_t)bits << 32 * i;
    }
    return ~reached;
}

INLINE i16v subtract_pairs(u8v pairs) {
    return (i16v)_mm256_maddubs_epi16((__m256i)pairs, (__m256i)splat16(0xff01)); /* +1, -1 */
}

INLINE u8v pick_pairs(const uint8_t sixteen[16], u16v indices) {
    const __m256i bytes = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)sixteen));
    return (u8v)_mm256_shuffle_epi8(bytes, (__m256i)(indices * 0x0101 + 0x0100));
}

INLINE u16v if_equal16(u16v a, u16v b, u16v then, u16v otherwise) {
    return (u16v)_mm256_blendv_epi8((__m256i)otherwise, (__m256i)then, (__m256i)(a == b));
}

INLINE uint32_t equal_bits16(u16v a, u16v b) {
    const __m256i equal = (__m256i)(a == b);
    return (uint32_t)_mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128(equal), _mm256_extracti128_si256(equal, 1)));
}

INLINE u16v fold16(u16v first, u16v second, int sets) {
    const __m256i a = (__m256i)first, b = (__m256i)second;
    if (sets == 1)
        return min16((u16v)_mm256_unpacklo_epi16(a, b), (u16v)_mm256_unpackhi_epi16(a, b));
    if (sets == 2)
        return min16((u16v)_mm256_unpacklo_epi32(a, b), (u16v)_mm256_unpackhi_epi32(a, b));
    if (sets == 4)
        return min16((u16v)_mm256_unpacklo_epi64(a, b), (u16v)_mm256_unpackhi_epi64(a, b));
    return min16((u16v)_mm256_blend_epi32(a, b, 0xf0), (u16v)_mm256_permute2x128_si256(a, b, 0x21));
}

INLINE u8v fold8(u8v first, u8v second, int sets) {
    const __m256i a = (__m256i)first, b = (__m256i)second;
    if (sets == 1)
        return min8((u8v)_mm256_unpacklo_epi32(a, b), (u8v)_mm256_unpackhi_epi32(a, b));
    if (sets == 2)
        return min8((u8v)_mm256_unpacklo_epi64(a, b), (u8v)_mm256_unpackhi_epi64(a, b));
    return min8((u8v)_mm256_blend_epi32(a, b, 0xf0), (u8v)_mm256_permute2x128_si256(a, b, 0x21));
}

INLINE u8v lowest8(u8v a) {
    return (u8v)_mm256_broadcastb_epi8(lowest_byte((__m256i)a));
}

INLINE u8v in_register(u8v a) {
    __asm__("" : "+v"(a));
    return a;
}

INLINE u8v lanes_before(u8v previous, u8v current) {
    const __m256i straddling = _mm256_permute2x128_si256((__m256i)previous, (__m256i)current, 0x21);
    return (u8v)_mm256_alignr_epi8((__m256i)current, straddling, 15);
}

INLINE u8v lanes_after(u8v current, u8v next) {
    const __m256i straddling = _mm256_permute2x128_si256((__m256i)current, (__m256i)next, 0x21);
    return (u8v)_mm256_alignr_epi8(straddling, (__m256i)current, 1);
}

#define ONES(n) (((n)&1) + ((n) >> 1 & 1) + ((n) >> 2 & 1) + ((n) >> 3))
#define FOUR(p, n)                                                                                 \
    ONES((p) ^ (n)), ONES((p) ^ ((n) + 1)), ONES((p) ^ ((n) + 2)), ONES((p) ^ ((n) + 3))
#define KEY(p) FOUR(p, 0), FOUR(p, 4), FOUR(p, 8), FOUR(p, 12)
#define KEYS(p) KEY(p), KEY((p) + 1), KEY((p) + 2), KEY((p) + 3)

/* The key is the table of answers. */
INLINE u8v key_for_pattern(int pattern) {
    static const _Alignas(16) uint8_t keys[16 * 16] = {KEYS(0), KEYS(4), KEYS(8), KEYS(12)};
    return (u8v)_mm256_broadcastsi128_si256(_mm_load_si128((const __m128i *)(keys + pattern)));
}

INLINE u8v differing_bits(u8v key, u8v lanes) {
    return (u8v)_mm256_shuffle_epi8((__m256i)key, (__m256i)lanes);
}

INLINE i32v add_dots(i32v sums, u8v features, u8v weights) {
    const __m256i pairs = _mm256_maddubs_epi16((__m256i)features, (__m256i)weights);
    return sums + (i32v)_mm256_madd_epi16(pairs, (__m256i)splat16(1));
}

#define KERNEL_TABLE AVX2_KERNELS
#define KERNEL_TABLE_NAME "avx2"
#include "cpu/kernels/table.h"
