/* The kernels for NEON, on AArch64 and ARMv7. */
#include <arm_neon.h>

#define VECTOR_BYTES 16
#define PLANE_BITS 8
#define FEATURE_OFFSET 0
#include "cpu/vector.h"

INLINE u8v distance8(u8v a, u8v b) {
    return (u8v)vabdq_u8((uint8x16_t)a, (uint8x16_t)b);
}

INLINE u8v small_distance8(u8v a, u8v b) {
    return distance8(a, b);
}

INLINE u8v min8(u8v a, u8v b) {
    return (u8v)vminq_u8((uint8x16_t)a, (uint8x16_t)b);
}

INLINE u8v add_saturating8(u8v a, u8v b) {
    return (u8v)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b);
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

INLINE u16v add_distances(u16v sums, u8v a, u8v b) {
    return (u16v)vpadalq_u8((uint16x8_t)sums, (uint8x16_t)distance8(a, b));
}

INLINE u16v load_widened(const uint8_t *from) {
    return (u16v)vmovl_u8(vld1_u8(from));
}

INLINE i16v signed_even_bytes(u8v bytes) {
    return (i16v)((u16v)bytes << 8) >> 8;
}

INLINE uint8x16_t add_neighbours(uint8x16_t a, uint8x16_t b) {
#ifdef __aarch64__
    return vpaddq_u8(a, b);
#else
    return vcombine_u8(vpadd_u8(vget_low_u8(a), vget_high_u8(a)),
                       vpadd_u8(vget_low_u8(b), vget_high_u8(b)));
#endif
}

INLINE uint64_t bits_below(const u16v *row, u16v limit) {
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bits[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++, row += 2)
        bits[i] =
            vuzpq_u8((uint8x16_t)(row[0] < limit), (uint8x16_t)(row[1] < limit)).val[0] & weights;
    const uint8x16_t fours =
        add_neighbours(add_neighbours(bits[0], bits[1]), add_neighbours(bits[2], bits[3]));
    return ((u64v)add_neighbours(fours, fours))[0];
}

INLINE i16v subtract_pairs(u8v pairs) {
    return (i16v)(((u16v)pairs & 0xff) - ((u16v)pairs >> 8));
}

INLINE u8v pick_pairs(const uint8_t sixteen[16], u16v indices) {
    const uint8x16_t picks = (uint8x16_t)(indices * 0x0101 + 0x0100);
#ifdef __aarch64__
    return (u8v)vqtbl1q_u8(vld1q_u8(sixteen), picks);
#else
    const uint8x8x2_t bytes = {{vld1_u8(sixteen), vld1_u8(sixteen + 8)}};
    return (u8v)vcombine_u8(vtbl2_u8(bytes, vget_low_u8(picks)),
                            vtbl2_u8(bytes, vget_high_u8(picks)));
#endif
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

INLINE u16v fold16(u16v first, u16v second, int sets) {
    (void)sets;
    const uint16x8_t a = (uint16x8_t)first, b = (uint16x8_t)second;
#ifdef __aarch64__
    return (u16v)vpminq_u16(a, b);
#else
    return (u16v)vcombine_u16(vpmin_u16(vget_low_u16(a), vget_high_u16(a)),
                              vpmin_u16(vget_low_u16(b), vget_high_u16(b)));
#endif
}

INLINE u8v fold8(u8v first, u8v second, int sets) {
    (void)sets;
    const uint8x16_t a = (uint8x16_t)first, b = (uint8x16_t)second;
#ifdef __aarch64__
    return (u8v)vpminq_u8(a, b);
#else
    return (u8v)vcombine_u8(vpmin_u8(vget_low_u8(a), vget_high_u8(a)),
                            vpmin_u8(vget_low_u8(b), vget_high_u8(b)));
#endif
}

INLINE u8v lowest8(u8v a) {
#ifdef __aarch64__
    return splat8(vminvq_u8((uint8x16_t)a));
#else
    uint8x8_t half = vmin_u8(vget_low_u8((uint8x16_t)a), vget_high_u8((uint8x16_t)a));
    half = vpmin_u8(half, half);
    half = vpmin_u8(half, half);
    return (u8v)vdupq_lane_u8(vpmin_u8(half, half), 0);
#endif
}

INLINE u8v in_register(u8v a) {
    __asm__("" : "+w"(a));
    return a;
}

INLINE u8v lanes_before(u8v previous, u8v current) {
    return (u8v)vextq_u8((uint8x16_t)previous, (uint8x16_t)current, 15);
}

INLINE u8v lanes_after(u8v current, u8v next) {
    return (u8v)vextq_u8((uint8x16_t)current, (uint8x16_t)next, 1);
}

INLINE u8v key_for_pattern(int pattern) {
    return splat8(pattern);
}

INLINE u8v differing_bits(u8v key, u8v lanes) {
    return (u8v)vcntq_u8((uint8x16_t)(key ^ lanes));
}

INLINE i32v add_dots(i32v sums, u8v features, u8v weights) {
    const int8x16_t a = (int8x16_t)features, b = (int8x16_t)weights;
    const int16x8_t low = vmull_s8(vget_low_s8(a), vget_low_s8(b));
    const int16x8_t high = vmull_s8(vget_high_s8(a), vget_high_s8(b));
#ifdef __aarch64__
    const int16x8_t pairs = vpaddq_s16(low, high);
#else
    const int16x8_t pairs = vcombine_s16(vpadd_s16(vget_low_s16(low), vget_high_s16(low)),
                                         vpadd_s16(vget_low_s16(high), vget_high_s16(high)));
#endif
    return (i32v)vpadalq_s16((int32x4_t)sums, pairs);
}

#define KERNEL_TABLE NEON_KERNELS
#define KERNEL_TABLE_NAME "neon"
#include "cpu/kernels/table.h"
