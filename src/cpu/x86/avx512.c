/* The kernels for AVX-512, as Ice Lake, Zen 4 and their successors have it. */
#include <immintrin.h>

#define VECTOR_BYTES 64
#define PLANE_BITS 8
#define FEATURE_OFFSET 128
#include "cpu/vector.h"
#include "cpu/x86/lowest_byte.h"

INLINE u8v distance8(u8v a, u8v b) {
    __asm__("" : "+v"(b)); /* or GCC repeats its unaligned load */
    return (u8v)(_mm512_subs_epu8((__m512i)a, (__m512i)b) |
                 _mm512_subs_epu8((__m512i)b, (__m512i)a));
}

INLINE u8v small_distance8(u8v a, u8v b) {
    return (u8v)_mm512_abs_epi8((__m512i)(a - b));
}

INLINE u8v min8(u8v a, u8v b) {
    return (u8v)_mm512_min_epu8((__m512i)a, (__m512i)b);
}

INLINE u8v add_saturating8(u8v a, u8v b) {
    return (u8v)_mm512_adds_epu8((__m512i)a, (__m512i)b);
}

INLINE u16v min16(u16v a, u16v b) {
    return (u16v)_mm512_min_epu16((__m512i)a, (__m512i)b);
}

INLINE u16v max16(u16v a, u16v b) {
    return (u16v)_mm512_max_epu16((__m512i)a, (__m512i)b);
}

INLINE u32v min32(u32v a, u32v b) {
    return (u32v)_mm512_min_epu32((__m512i)a, (__m512i)b);
}

INLINE u32v max32(u32v a, u32v b) {
    return (u32v)_mm512_max_epu32((__m512i)a, (__m512i)b);
}

INLINE u16v add_distances(u16v sums, u8v a, u8v b) {
    return sums + (u16v)_mm512_sad_epu8((__m512i)a, (__m512i)b);
}

INLINE u16v load_widened(const uint8_t *from) {
    return (u16v)_mm512_cvtepu8_epi16(_mm256_loadu_si256((const void *)from));
}

INLINE i16v signed_even_bytes(u8v bytes) {
    return (i16v)_mm512_maddubs_epi16((__m512i)splat16(1), (__m512i)bytes);
}

INLINE uint64_t bits_below(const u16v *row, u16v limit) {
    return _mm512_kunpackd(_mm512_cmpgt_epu16_mask((__m512i)limit, (__m512i)row[1]),
                           _mm512_cmpgt_epu16_mask((__m512i)limit, (__m512i)row[0]));
}

INLINE i16v subtract_pairs(u8v pairs) {
    return (i16v)_mm512_maddubs_epi16((__m512i)pairs, (__m512i)splat16(0xff01)); /* +1, -1 */
}

INLINE uint32_t equal_bits16(u16v a, u16v b) {
    return _mm512_cmpeq_epi16_mask((__m512i)a, (__m512i)b);
}

INLINE u8v pick_pairs(const uint8_t sixteen[16], u16v indices) {
    const __m512i bytes = _mm512_broadcast_i32x4(_mm_loadu_si128((const void *)sixteen));
    return (u8v)_mm512_shuffle_epi8(bytes, (__m512i)(indices * 0x0101 + 0x0100));
}

INLINE u16v if_equal16(u16v a, u16v b, u16v then, u16v otherwise) {
    return (u16v)_mm512_mask_blend_epi16(equal_bits16(a, b), (__m512i)otherwise, (__m512i)then);
}

INLINE u16v fold16(u16v first, u16v second, int sets) {
    const __m512i a = (__m512i)first, b = (__m512i)second;
    if (sets == 1)
        return min16((u16v)_mm512_unpacklo_epi16(a, b), (u16v)_mm512_unpackhi_epi16(a, b));
    if (sets == 2)
        return min16((u16v)_mm512_unpacklo_epi32(a, b), (u16v)_mm512_unpackhi_epi32(a, b));
    if (sets == 4)
        return min16((u16v)_mm512_unpacklo_epi64(a, b), (u16v)_mm512_unpackhi_epi64(a, b));
    return min16((u16v)_mm512_shuffle_i32x4(a, b, 0x88), (u16v)_mm512_shuffle_i32x4(a, b, 0xdd));
}

INLINE u8v fold8(u8v first, u8v second, int sets) {
    const __m512i a = (__m512i)first, b = (__m512i)second;
    if (sets == 1)
        return min8((u8v)_mm512_unpacklo_epi32(a, b), (u8v)_mm512_unpackhi_epi32(a, b));
    if (sets == 2)
        return min8((u8v)_mm512_unpacklo_epi64(a, b), (u8v)_mm512_unpackhi_epi64(a, b));
    return min8((u8v)_mm512_shuffle_i32x4(a, b, 0x88), (u8v)_mm512_shuffle_i32x4(a, b, 0xdd));
}

INLINE u8v lowest8(u8v a) {
    const __m256i half = _mm256_min_epu8(_mm512_castsi512_si256((__m512i)a),
                                         _mm512_extracti64x4_epi64((__m512i)a, 1));
    return (u8v)_mm512_broadcastb_epi8(lowest_byte(half));
}

INLINE u8v in_register(u8v a) {
    __asm__("" : "+v"(a));
    return a;
}

INLINE u8v lanes_before(u8v previous, u8v current) {
    const __m512i straddling = _mm512_alignr_epi64((__m512i)current, (__m512i)previous, 6);
    return (u8v)_mm512_alignr_epi8((__m512i)current, straddling, 15);
}

INLINE u8v lanes_after(u8v current, u8v next) {
    const __m512i straddling = _mm512_alignr_epi64((__m512i)next, (__m512i)current, 2);
    return (u8v)_mm512_alignr_epi8(straddling, (__m512i)current, 1);
}

INLINE u8v key_for_pattern(int pattern) {
    return splat8(pattern);
}

INLINE u8v differing_bits(u8v key, u8v lanes) {
    return (u8v)_mm512_popcnt_epi8((__m512i)(key ^ lanes));
}

INLINE i32v add_dots(i32v sums, u8v features, u8v weights) {
    return (i32v)_mm512_dpbusd_epi32((__m512i)sums, (__m512i)features, (__m512i)weights);
}

#define KERNEL_TABLE AVX512_KERNELS
#define KERNEL_TABLE_NAME "avx512"
#include "cpu/kernels/table.h"
