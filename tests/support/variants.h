/* Running a suite once for each kernel variant of the default OpenCL device. */
#ifndef STEREO_TESTS_VARIANTS_H
#define STEREO_TESTS_VARIANTS_H

#include "support/compare.h"

/* Returns main's exit status: 77, a skip, if there is no device. */
int run_for_each_variant(const struct CMUnitTest *tests, size_t count);

/* Asks for the variant under test. */
stereo_config variant_config(void);

#endif
