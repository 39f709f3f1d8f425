/* The layers that make features without weights. A work-item takes a pixel, and in the last two
 * kernels only its word get_global_id(2). */

kernel void contrast(LAYER_ARGUMENTS, global const uchar *image, uint stride) {
    const int2 at = PIXEL;
    if (at.x >= image_size.x)
        return;
    const int centre = image[(size_t)at.y * stride + at.x];
    UNROLLED_FOR (int word = 0; word < 6; word++) {
        uint packed = 0;
        UNROLLED_FOR (int i = 0; i < 4; i++) {
            const int tap = 4 * word + i + (word >= 3); /* of 5x5, without the centre */
            const int2 other = clamped(at + (int2)(tap % 5 - 2, tap / 5 - 2), image_size);
            const int step = image[(size_t)other.y * stride + other.x] - centre;
            packed |= in_channel(compand(CONTRAST_GAIN * step, 0), i);
        }
        workspace[index_of(result, at, word)] = packed;
    }
}

kernel void shrink(LAYER_ARGUMENTS) {
    const int2 at = PIXEL, finer = size_at(image_size, level - 1);
    const int word = get_global_id(2);
    if (at.x >= SIZE.x)
        return;
    uint even = 0x00020002, odd = 0x00020002;
    UNROLLED_FOR (int i = 0; i < 4; i++) {
        const int2 child = clamped(2 * at + (int2)(i % 2, i / 2), finer);
        const uint features = workspace[index_of(first, child, word)];
        even += features & 0x00ff00ff;
        odd += odd_bytes(features);
    }
    workspace[index_of(result, at, word)] = (even >> 2 & 0x00ff00ff) | (odd << 6 & 0xff00ff00);
}

kernel void enlarge(LAYER_ARGUMENTS) {
    const int2 at = PIXEL;
    const int word = get_global_id(2);
    if (at.x < SIZE.x)
        workspace[index_of(result, at, word)] = workspace[index_of(first, at >> 1, word)];
}
