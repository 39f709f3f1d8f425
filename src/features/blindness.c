/* Averaging removes sensor noise, and second differences remove shading. What is left of a block
 * is detail. */
#include "features/blindness.h"

#include <stdlib.h>

enum {
    CELL = 4,
    BLOCK_CELLS = 4,
    BLOCK = CELL * BLOCK_CELLS,
    MAX_BLOCKS = 2048,      /* that are looked at */
    BLOCKS_PER_DETAIL = 50, /* so few may show a timestamp, or light that leaks past a cap */
    CLEAR_LEAD = 8,         /* of blocks with detail over that share, which ends the search */
    /* These two are in grey levels. */
    FAINTEST_DETAIL = 5,  /* above the noise that demosaicing or compression has smoothed */
    STRONGEST_NOISE = 30, /* between neighbours; more is a fine texture */
    SCATTER = 15485863    /* a prime above any count of blocks, to visit them in no order */
};

static bool has_detail(const uint8_t *rows, size_t stride) {
    int cells[BLOCK_CELLS][BLOCK_CELLS] = {{0}}, steps = 0, curvature = 0;
    for (int y = 0; y < BLOCK; y++, rows += stride) {
        for (int x = 0; x < BLOCK; x++)
            cells[y / CELL][x / CELL] += rows[x];
        for (int x = 1; x < BLOCK; x++)
            steps += abs(rows[x] - rows[x - 1]);
    }
    for (int y = 0; y < BLOCK_CELLS; y++)
        for (int x = 2; x < BLOCK_CELLS; x++)
            curvature += abs(cells[y][x] - 2 * cells[y][x - 1] + cells[y][x - 2]);
    /* For white noise, the second is under half of the first. */
    const int noise = steps / (BLOCK * (BLOCK - 1));
    const int detail = curvature / (CELL * CELL * BLOCK_CELLS * (BLOCK_CELLS - 2));
    return detail >= noise + FAINTEST_DETAIL || noise > STRONGEST_NOISE;
}

bool shows_only_noise(grey_image view, extent size) {
    const int columns = size.width / BLOCK, blocks = columns * (size.height / BLOCK);
    const int tried = min_int(blocks, MAX_BLOCKS);
    const int needed = divide_up(tried, BLOCKS_PER_DETAIL);
    int found = 0;
    for (int i = 0; i < tried; i++) {
        const size_t block = (uint64_t)i * SCATTER % blocks;
        found += has_detail(view.pixels + block / columns * BLOCK * view.stride +
                                block % columns * BLOCK,
                            view.stride);
        if (found >= min_int(needed, CLEAR_LEAD + i / BLOCKS_PER_DETAIL))
            return false;
    }
    return tried > 0;
}
