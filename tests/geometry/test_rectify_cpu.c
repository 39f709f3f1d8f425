/* Rectification on the CPU gives the reference's bytes, with every instruction set. */
#include <stdlib.h>
#include <string.h>

#include "cpu/kernels.h"
#include "support/rigs.h"

static void expect_same_cells(const mesh *view, raw_image raw, const cpu_kernels *kernels) {
    for (int top = 0; top < view->height; top += MESH_CELL) {
        for (int left = 0; left < view->width; left += MESH_CELL) {
            uint8_t expected[MESH_CELL * MESH_CELL] = {0}, actual[MESH_CELL * MESH_CELL] = {0};
            reference_rectify_cell(view, raw, left, top, expected, MESH_CELL);
            kernels->rectify_cell(view, raw, left, top, actual, MESH_CELL);
            if (memcmp(actual, expected, sizeof actual) != 0)
                fail_msg("%s differs in the cell at (%d, %d)", kernels->name, left, top);
        }
    }
}

static void cells_equal_the_reference(void **state) {
    (void)state;
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 8);
    for (int round = 0; round < test_rounds(100); round++) {
        rng random = rng_for(round);
        const int width = rng_between(&random, 1, 150), height = rng_between(&random, 1, 90);
        stereo_rig *rig = random_rig(&random, width, height);
        const test_pair pair =
            make_pair(&random, width, height, round % 4 ? SCENERY_NOISE : SCENERY_EXTREME, &params);
        for (int rank = 0; cpu_kernels_at(rank); rank++)
            expect_same_cells(&rig->views[0], (raw_image){pair.left, pair.left_stride, 1},
                              cpu_kernels_at(rank));
        free_pair(pair);
        stereo_rig_destroy(rig);
    }
}

static void maps_equal_the_reference(void **state) {
    (void)state;
    for (int round = 0; round < test_rounds(40); round++) {
        rng random = rng_for(round);
        const stereo_params params = random_params(&random, 24);
        const stereo_config config = {.backend = STEREO_BACKEND_CPU, .threads = 1 + round % 3};
        const int width = rng_between(&random, 1, 100), height = rng_between(&random, 1, 70);
        expect_reference_through_rig(&random, config, &params, width, height);
    }
}

static void bands_are_cut_from_the_rectified_views(void **state) {
    (void)state;
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 8);
    const stereo_config config = {.backend = STEREO_BACKEND_CPU, .memory_limit = 300 << 10};
    for (int round = 0; round < 4; round++) {
        rng random = rng_for(round);
        expect_reference_through_rig(&random, config, &params, 200, 180);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_equal_the_reference),
        cmocka_unit_test(maps_equal_the_reference),
        cmocka_unit_test(bands_are_cut_from_the_rectified_views),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
