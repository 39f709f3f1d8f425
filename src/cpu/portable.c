/* The kernels for any processor. The compiler maps the vectors to what the baseline has, such as
 * SSE2, or to plain registers. */
#define VECTOR_BYTES 16
#include "cpu/vector.h"

/* Compilers recognise these loops more readily than the same thing in masks. */
#define EACH_LANE(a, expression)                                                                   \
    __typeof__(a) result;                                                                          \
    _Pragma("GCC unroll 1") for (size_t i = 0; i < sizeof(a) / sizeof((a)[0]); i++) result[i] =    \
        (expression);                                                                              \
    return result

INLINE u8v distance8(u8v a, u8v b) {
    EACH_LANE(a, (a[i] > b[i] ? a[i] : b[i]) - (a[i] < b[i] ? a[i] : b[i]));
}

INLINE u16v min16(u16v a, u16v b) {
    EACH_LANE(a, a[i] < b[i] ? a[i] : b[i]);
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

INLINE u16v subtract_pairs(u8v pairs) {
    const u16v low = (u16v)pairs & 0xff, high = (u16v)pairs >> 8;
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? low - high : high - low;
}

INLINE u16v if_equal16(u16v a, u16v b, u16v then, u16v otherwise) {
    return otherwise ^ ((then ^ otherwise) & (u16v)(a == b));
}

INLINE uint32_t equal_bits16(u16v a, u16v b) {
    const u32v pairs = (u32v)((u16v)(a == b) & (u16v){1, 2, 4, 8, 16, 32, 64, 128});
    const uint32_t halves = pairs[0] | pairs[1] | pairs[2] | pairs[3];
    return (halves | halves >> 16) & 0xff;
}

INLINE u16v lowest16(u16v a) {
    u32v pairs = (u32v)a;
    pairs = (u32v)min16((u16v)pairs, (u16v)(u32v){pairs[2], pairs[3], pairs[0], pairs[1]});
    pairs = (u32v)min16((u16v)pairs, (u16v)(u32v){pairs[1], pairs[0], pairs[3], pairs[2]});
    return min16((u16v)pairs, (u16v)(pairs << 16 | pairs >> 16));
}

#define KERNEL_TABLE PORTABLE_KERNELS
#define KERNEL_TABLE_NAME "portable"
#include "cpu/kernels/table.h"
