#include "io/image/image.h"

#include <stdlib.h>

stereo_image *image_create(int width, int height, stereo_layout layout, stereo_sample sample) {
    const stereo_image shape = {
        .size = sizeof shape, .width = width, .height = height, .layout = layout, .sample = sample};
    const uint64_t bytes = sizeof shape + (uint64_t)height * image_row_bytes(&shape);
    stereo_image *image = bytes == (size_t)bytes ? malloc((size_t)bytes) : NULL;
    if (image) {
        *image = shape;
        image->pixels = image + 1;
    }
    return image;
}

void stereo_image_free(stereo_image *image) {
    free(image);
}
