/* What all layers' kernels share; core/network has the layout and the constants.
 *
 * Every tensor lies in one workspace, and is passed as (origin, pitch, row mask, words). Row y is
 * stored as y & mask, with a plane of `pitch` words for each word of a pixel. Planes begin at
 * multiples of four words. A launch computes a layer's rows from `top` on. */

#define LAYER_ARGUMENTS                                                                            \
    global uint *workspace, int4 result, int4 first, int4 second, int4 third, int2 image_size,     \
        int level, int top
#define PIXEL ((int2)(get_global_id(0), top + get_global_id(1)))
#define SIZE size_at(image_size, level)

INLINE int2 size_at(int2 image_size, int level) {
    return (image_size + (1 << level) - 1) >> level;
}

INLINE int index_of(int4 tensor, int2 at, int word) {
    return tensor.s0 + ((at.y & tensor.s2) * tensor.s3 + word) * tensor.s1 + at.x;
}

INLINE int2 clamped(int2 at, int2 size) {
    return min(max(at, 0), size - 1);
}

INLINE int channel_of(uint word, int channel) {
    return (int)(word << (24 - 8 * channel)) >> 24;
}

INLINE uint in_channel(int value, int channel) {
    return ((uint)value & 0xff) << 8 * channel;
}

INLINE int compand(int value, int shift) {
    const int size = max(value, -value) >> shift;
    const int fitted = min(min(size, (size + 96) >> 2), min((size + 1888) >> 5, FEATURE_LIMIT));
    return value < 0 ? -fitted : fitted;
}
