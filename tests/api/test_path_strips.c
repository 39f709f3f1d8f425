/* The plan for semi-global matching under a memory budget. */
#include "core/integer.h"
#include "core/path_strips.h"
#include "opencl/frames.h"
#include "support/compare.h"

static void takes_the_fewest_strips_that_fit(void **state) {
    (void)state;
    const path_demand demand = {100, 100, 40, 10};
    assert_int_equal(plan_path_strips(demand, 4000).count, 1);
    assert_int_equal(plan_path_strips(demand, 3999).rows, 50);
    assert_int_equal(plan_path_strips(demand, 2010).bytes, 2010);
    assert_int_equal(plan_path_strips(demand, 2009).rows, 34);
    assert_int_equal(plan_path_strips((path_demand){100, 30, 40, 10}, UINT64_MAX).rows, 25);
}

static void names_the_least_budget_that_works(void **state) {
    (void)state;
    rng random = rng_for(1);
    for (int i = 0; i < 200; i++) {
        const path_demand demand = {rng_between(&random, 1, 4000), rng_between(&random, 1, 5000),
                                    (uint64_t)rng_between(&random, 1, 1 << 20) << 8,
                                    rng_between(&random, 1, 1 << 26)};
        const path_strips least = plan_path_strips(demand, 0);
        assert_int_equal(least.count, divide_up(demand.height, least.rows));
        assert_in_range(least.rows, 1, demand.max_rows);
        for (int rows = 1; rows <= min_int(demand.max_rows, demand.height); rows++)
            assert_true(least.bytes <=
                        rows * demand.row_bytes +
                            (divide_up(demand.height, rows) - 1) * demand.checkpoint_bytes);
    }
}

static void strips_leave_half_of_unified_memory(void **state) {
    (void)state;
    const uint64_t memory = (uint64_t)4 << 30;
    gpu board = {.device.info = {.unified_memory = 1,
                                 .max_work_group = 256,
                                 .global_memory = memory,
                                 .max_allocation = memory}};
    const stereo_params params = preset_params(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, 256);
    const stereo_config config = {.width = 3840, .height = 2160, .queue_depth = 1};
    assert_in_range(frames_measure(&board, variant_at(&board.device, 0), &config, &params), 1,
                    memory / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_the_fewest_strips_that_fit),
        cmocka_unit_test(names_the_least_budget_that_works),
        cmocka_unit_test(strips_leave_half_of_unified_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
