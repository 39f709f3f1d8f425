/* The kernels for AVX-512, as Ice Lake, Zen 4 and their successors have it. */
#include <immintrin.h>

#define VECTOR_BYTES 64
#include "cpu/vector.h"

INLINE u8v distance8(u8v a, u8v b) {
    return (u8v)(_mm512_subs_epu8((__m512i)a, (__m512i)b) |
                 _mm512_subs_epu8((__m512i)b, (__m512i)a));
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

INLINE u16v subtract_pairs(u8v pairs) {
    return (u16v)_mm512_maddubs_epi16((__m512i)pairs, (__m512i)splat16(0xff01)); /* +1, -1 */
}

INLINE uint32_t equal_bits16(u16v a, u16v b) {
    return _mm512_cmpeq_epi16_mask((__m512i)a, (__m512i)b);
}

INLINE u16v if_equal16(u16v a, u16v b, u16v then, u16v otherwise) {
    return (u16v)_mm512_mask_blend_epi16(equal_bits16(a, b), (__m512i)otherwise, (__m512i)then);
}

INLINE u16v lowest16(u16v a) {
    const __m256i half = _mm256_min_epu16(_mm512_castsi512_si256((__m512i)a),
                                          _mm512_extracti64x4_epi64((__m512i)a, 1));
    const __m128i quarter =
        _mm_min_epu16(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
    return (u16v)_mm512_broadcastw_epi16(_mm_minpos_epu16(quarter));
}

#define KERNEL_TABLE AVX512_KERNELS
#define KERNEL_TABLE_NAME "avx512"
#include "cpu/kernels/table.h"
