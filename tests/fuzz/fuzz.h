/* What the fuzz targets share. */
#ifndef STEREO_TESTS_FUZZ_H
#define STEREO_TESTS_FUZZ_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Each target defines this, and returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Unlike assert, this also holds in a release build. */
#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* The bytes as a stream, for the caller to close. */
FILE *fuzz_stream(const uint8_t *data, size_t size);

/* The path of a file that holds the bytes until the call after next. */
const char *fuzz_path(const uint8_t *data, size_t size);

#endif
