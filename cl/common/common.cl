/* Opens every program: the map's encoding, and operations on packed words.
 *
 * NVIDIA is the compute capability (90 for 9.0) where inline PTX is wanted, and 0 elsewhere.
 * AMPLE_REGISTERS is 1 where a work-item may keep well over 128 words. Devices are little-endian.
 */

#define FIXED_SCALE 16
#define INVALID (-32768)
#define TOP_BITS 0x80808080u /* of four bytes */

#ifndef INLINE
#if __OPENCL_C_VERSION__ >= 120
#define INLINE static inline __attribute__((always_inline))
#else /* OpenCL C 1.1 has no `static` */
#define INLINE __attribute__((always_inline))
#endif
#endif
#define ROLLED_FOR _Pragma("unroll 1") for
#define UNROLLED_FOR _Pragma("unroll") for

/* get_group_id(0) would start again in each piece of a launch that the host has cut. */
#define GROUP_X ((uint)get_global_id(0) / (uint)get_local_size(0))

/* Zero for every row or column, though no compiler can tell. Add it to a local address in a loop:
 * Intel's would otherwise work out each address derived from it beforehand, and spill them. */
#define NOT_INVARIANT(place) (AMPLE_REGISTERS ? 0 : (uint)(place) >> 20)

INLINE uint word_of(uint4 words, int i) {
    return i == 0 ? words.s0 : i == 1 ? words.s1 : i == 2 ? words.s2 : words.s3;
}

/* What lies so many bytes into a buffer. On Mali, an index costs 64-bit arithmetic and this not. */
#define AT(type, buffer, bytes)                                                                    \
    (*(global const type *)((global const uchar *)(buffer) + (uint)(bytes)))

/* Writes pixel x of a row in the caller's format. */
INLINE void store_disparity(global uchar *row, int x, int disparity, bool as_floats) {
    if (as_floats)
        ((global float *)row)[x] =
            disparity == INVALID ? INFINITY : disparity * (1.0f / FIXED_SCALE);
    else
        ((global short *)row)[x] = disparity;
}

/* The frame's results, which the last kernel writes. Its map and confidence have packed rows. */
typedef struct delivery {
    global uchar *out;
    uint out_stride;
    int transposed, as_floats, with_confidence;
    global const uchar *confidence;
    global uchar *confidence_out;
    uint confidence_stride;
} delivery;

#define DELIVERY_ARGUMENTS                                                                         \
    global uchar *out, uint out_stride, int transposed, int as_floats, int with_confidence,        \
        global const uchar *confidence, global uchar *confidence_out, uint confidence_stride
#define DELIVERY                                                                                   \
    {                                                                                              \
        out, out_stride, transposed, as_floats, with_confidence, confidence, confidence_out,       \
            confidence_stride                                                                      \
    }

INLINE void deliver_pixel(delivery to, int x, int y, int width, int disparity) {
    const int out_x = to.transposed ? y : x;
    const size_t out_y = to.transposed ? x : y;
    store_disparity(to.out + out_y * to.out_stride, out_x, disparity, to.as_floats);
    if (to.with_confidence)
        to.confidence_out[out_y * to.confidence_stride + out_x] =
            disparity == INVALID ? 0 : to.confidence[y * width + x];
}

/* |a - b| in each of four bytes. */
INLINE uint byte_differences(uint a, uint b) {
#if NVIDIA
    uint differences;
    __asm__("vabsdiff4.u32.u32.u32 %0, %1, %2, %3;" : "=r"(differences) : "r"(a), "r"(b), "r"(0));
    return differences;
#else
    return as_uint(abs_diff(as_uchar4(a), as_uchar4(b)));
#endif
}

/* Each hexadecimal digit of `picks` names a byte: 0 to 3 of `low`, 4 to 7 of `high`. */
INLINE uint pick_bytes(uint low, uint high, uint picks) {
    uint picked = 0;
#if NVIDIA
    __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(picks));
#else
    UNROLLED_FOR (int i = 0; i < 4; i++) {
        const uint pick = picks >> 4 * i & 7;
        picked |= ((pick < 4 ? low : high) >> 8 * (pick & 3) & 0xff) << 8 * i;
    }
#endif
    return picked;
}

/* Four bytes of the eight in two words, from byte `first`: 1, 2 or 3. */
INLINE uint bytes_from(uint low, uint high, int first) {
#if NVIDIA
    return pick_bytes(low, high, 0x3210 + 0x1111 * first);
#else
    return low >> (8 * first & 31) | high << (32 - 8 * first & 31);
#endif
}

/* Bytes 1 and 3, each widened to a half. */
INLINE uint odd_bytes(uint word) {
#if NVIDIA
    return pick_bytes(word, 0, 0x4341);
#else
    return word >> 8 & 0x00ff00ff;
#endif
}

INLINE uint join_halves(uint low, uint high) {
#if NVIDIA
    uint word; /* by the multiplier, which has time to spare */
    __asm__("mad.lo.u32 %0, %1, 65536, %2;" : "=r"(word) : "r"(high), "r"(low));
    return word;
#else
    return low | high << 16;
#endif
}

/* The lesser in each of two halves. */
INLINE uint min_halves(uint a, uint b) {
#if NVIDIA >= 90
    uint lesser;
    __asm__("min.u16x2 %0, %1, %2;" : "=r"(lesser) : "r"(a), "r"(b));
    return lesser;
#else
    return as_uint(min(as_ushort2(a), as_ushort2(b)));
#endif
}
