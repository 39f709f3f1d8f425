/* What the tests on the emulation layer share. */
#ifndef STEREO_TESTS_EMULATION_H
#define STEREO_TESTS_EMULATION_H

#include "faults/layer/layer.h"
#include "support/compare.h"

/* Each test starts on plain PoCL, and must leave no object behind. */
#define EMULATED_TEST(test) cmocka_unit_test_setup_teardown(test, reset_layer, expect_no_objects)

int reset_layer(void **state);
int expect_no_objects(void **state);

/* The last notice to a matcher with emulated_config; empty at the start of a test. */
extern stereo_error last_notice;

/* With fixed-point output. */
stereo_config emulated_config(stereo_backend backend, test_pair pair);

/* The parameters that most tests use, so that few programs are compiled. */
stereo_params usual_params(stereo_method method, stereo_preset preset);

test_pair usual_pair(int width, int height);

stereo_frame frame_of(test_pair pair, void *map);

/* Copies the pair into three buffers of the matcher's. */
stereo_frame pinned_frame(stereo_matcher *matcher, test_pair pair);

/* To be freed. */
int16_t *reference_map(const stereo_params *params, test_pair pair);

/* Expects two frames to equal the reference, and returns the matcher's info after them. */
stereo_matcher_info expect_right(stereo_config config, const stereo_params *params, test_pair pair);

/* Expects making a matcher to fail with this status, and with `words` in the message. */
void expect_refusal(stereo_config config, const stereo_params *params, stereo_status status,
                    const char *words);

void expect_words(const char *message, const char *words);

#endif
