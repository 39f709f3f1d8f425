/* What the fuzz targets of the image decoders share. */
#ifndef STEREO_TESTS_FUZZ_IMAGES_H
#define STEREO_TESTS_FUZZ_IMAGES_H

#include "fuzz.h"
#include "io/image/decoder.h"

/* Checks a decoded picture's shape, and reads all of its samples. */
void require_whole_image(const stereo_image *picture);

/* Requires a whole picture or a cause. */
void fuzz_decoder(image_decoder *decode, const uint8_t *data, size_t size);

#endif
