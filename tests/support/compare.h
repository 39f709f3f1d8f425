/* Running a matcher under watch, and comparing it with the reference. Includes cmocka. */
#ifndef STEREO_TESTS_COMPARE_H
#define STEREO_TESTS_COMPARE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "support/cases.h"

/* Fails the test with the library's message. */
#define EXPECT_OK(call, error)                                                                     \
    do {                                                                                           \
        if ((call) != STEREO_OK)                                                                   \
            fail_msg("%s", (error).message);                                                       \
    } while (0)

/* Sets the config's size field, width and height, and expects any memory limit to be kept. */
stereo_matcher *create_matcher(stereo_config config, const stereo_params *params, test_pair pair);

/* The packed fixed-point map, to be freed, whatever config.output is. The matcher first runs on
 * the swapped pair and the output starts dirty, so stale values show; so do writes between rows.
 * With config.confidence, that follows as a second map. */
int16_t *match_pair(stereo_config config, const stereo_params *params, test_pair pair);

/* Fails at the first difference, naming the case. */
void expect_same_map(const int16_t *actual, const int16_t *expected, const stereo_params *params,
                     test_pair pair);

/* Compares the confidence too, if the config asks for it. */
void expect_reference(stereo_config config, const stereo_params *params, test_pair pair);

/* expect_reference under a memory limit: this share of what the matcher takes without one. */
void expect_reference_in_strips(stereo_config config, const stereo_params *params, test_pair pair,
                                int percent);

/* expect_reference on a pair of random size and scenery, with a random choice of outputs. */
void expect_reference_on_random_pair(rng *random, stereo_config config, const stereo_params *params,
                                     int max_width, int max_height);

#endif
