/* Cuts the prefilter's planes into transposed blocks, for sad_vector.cl.
 *
 * A block starts every 8 rows, and holds a vector for each column:
 *   blocks[view][block][column]   16 pixels, downwards from row 8 x block - radius
 * Its columns are the plane's bytes, with a margin on either side. Whatever lies outside the image
 * repeats its edge, so matching clamps nothing.
 *
 * A work-item turns one word in each of 16 rows into four columns. */

INLINE uint4 four_rows(global const uint *column, int plane_words, int top, int height) {
    const int4 at = clamp(top + (int4)(0, 1, 2, 3), (int4)0, (int4)(height - 1)) * plane_words;
    return (uint4)(column[at.s0], column[at.s1], column[at.s2], column[at.s3]);
}

kernel void transpose_blocks(global const uint *planes, int plane_words, int height, int radius,
                             int margin_words, int block_count, global uchar16 *blocks) {
    const int word = get_global_id(0), block = get_global_id(1), view = get_global_id(2);
    const int block_words = plane_words + 2 * margin_words, top = 8 * block - radius;
    if (word >= block_words)
        return;
    planes += (size_t)view * height * plane_words + clamp(word - margin_words, 0, plane_words - 1);
    const uchar16 a = as_uchar16(four_rows(planes, plane_words, top, height));
    const uchar16 b = as_uchar16(four_rows(planes, plane_words, top + 4, height));
    const uchar16 c = as_uchar16(four_rows(planes, plane_words, top + 8, height));
    const uchar16 d = as_uchar16(four_rows(planes, plane_words, top + 12, height));
    blocks += 4 * ((size_t)(view * block_count + block) * block_words + word);
    blocks[0] = (uchar16)(a.s048c, b.s048c, c.s048c, d.s048c);
    blocks[1] = (uchar16)(a.s159d, b.s159d, c.s159d, d.s159d);
    blocks[2] = (uchar16)(a.s26ae, b.s26ae, c.s26ae, d.s26ae);
    blocks[3] = (uchar16)(a.s37bf, b.s37bf, c.s37bf, d.s37bf);
}
