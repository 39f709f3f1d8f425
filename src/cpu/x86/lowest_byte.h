/* What AVX2 and AVX-512 share. */
#ifndef STEREO_CPU_X86_LOWEST_BYTE_H
#define STEREO_CPU_X86_LOWEST_BYTE_H

#include <immintrin.h>

/* Leaves it in the first byte. */
static inline __m128i lowest_byte(__m256i bytes) {
    const __m128i half =
        _mm_min_epu8(_mm256_castsi256_si128(bytes), _mm256_extracti128_si256(bytes, 1));
    return _mm_minpos_epu16(_mm_min_epu8(half, _mm_srli_epi16(half, 8)));
}

#endif
