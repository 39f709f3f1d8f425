/* The kernels for NEON, on AArch64 and ARMv7. */
#include <arm_neon.h>

#define VECTOR_BYTES 16
#include "cpu/vector.h"

INLINE u8v distance8(u8v a, u8v b) {
    return (u8v)vabdq_u8((uint8x16_t)a, (uint8x16_t)b);
}

INLINE u16v min16(u16v a, u16v b) {
    return (u16v)vminq_u16((uint16x8_t)a, (uint16x8_t)b);
}

INLINE u16v max16(u16v a, u16v b) {
    return (u16v)vmaxq_u16((uint16x8_t)a, (uint16x8_t)b);
}

INLINE u32v min32(u32v a, u32v b) {
    return (u32v)vminq_u32((uint32x4_t)a, (uint32x4_t)b);
}

INLINE u32v max32(u32v a, u32v b) {
    return (u32v)vmaxq_u32((uint32x4_t)a, (uint32x4_t)b);
}

INLINE u16v subtract_pairs(u8v pairs) {
    return ((u16v)pairs & 0xff) - ((u16v)pairs >> 8);
}

INLINE u16v if_equal16(u16v a, u16v b, u16v then, u16v otherwise) {
    return (u16v)vbslq_u16((uint16x8_t)(a == b), (uint16x8_t)then, (uint16x8_t)otherwise);
}

INLINE uint32_t equal_bits16(u16v a, u16v b) {
    const u16v bits = (u16v)(a == b) & (u16v){1, 2, 4, 8, 16, 32, 64, 128};
#ifdef __aarch64__
    return vaddvq_u16((uint16x8_t)bits);
#else
    const uint64x2_t halves = vpaddlq_u32(vpaddlq_u16((uint16x8_t)bits));
    return vget_lane_u32((uint32x2_t)(vget_low_u64(halves) | vget_high_u64(halves)), 0);
#endif
}

INLINE u16v lowest16(u16v a) {
#ifdef __aarch64__
    return splat16(vminvq_u16((uint16x8_t)a));
#else
    uint16x4_t half = vmin_u16(vget_low_u16((uint16x8_t)a), vget_high_u16((uint16x8_t)a));
    half = vpmin_u16(half, half);
    return (u16v)vdupq_lane_u16(vpmin_u16(half, half), 0);
#endif
}

#define KERNEL_TABLE NEON_KERNELS
#define KERNEL_TABLE_NAME "neon"
#include "cpu/kernels/table.h"
