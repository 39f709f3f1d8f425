/* The kernels for AVX2. */
#include <immintrin.h>

#define VECTOR_BYTES 32
#define VECTOR_REGISTERS 16
#include "cpu/vector.h"

INLINE u8v distance8(u8v a, u8v b) {
    __asm__("" : "+v"(b)); /* or GCC repeats its unaligned load */
    return (u8v)(_mm256_subs_epu8((__m256i)a, (__m256i)b) |
                 _mm256_subs_epu8((__m256i)b, (__m256i)a));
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

#define KERNEL_TABLE AVX2_KERNELS
#define KERNEL_TABLE_NAME "avx2"
#include "cpu/kernels/table.h"
