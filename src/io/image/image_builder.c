#include <inttypes.h>
#include <string.h>

#include "core/error.h"
#include "io/image/decoder.h"

static stereo_sample sample_of(int bytes) {
    if (bytes == sizeof(float))
        return STEREO_SAMPLE_FLOAT;
    return bytes == 2 ? STEREO_SAMPLE_UINT16 : STEREO_SAMPLE_UINT8;
}

bool builder_begin(image_builder *builder, uint64_t width, uint64_t height, int channels,
                   int sample_bytes, stereo_error *cause) {
    image_file *found = &builder->found;
    found->channels = channels;
    found->sample_bytes = sample_bytes;
    if (builder->purpose == READ_HEADER)
        return FAIL(cause, false, "only its header was asked for");
    if (width == 0 || height == 0)
        return FAIL(cause, false, "its header gives a width or height of 0; save it again");
    if (!size_within_limits(width, height))
        return FAIL(cause, false,
                    "its header claims %" PRIu64 "x%" PRIu64 " pixels, which is too large: the "
                    "limit is %d a side and %d megapixels; crop or shrink the image",
                    width, height, STEREO_MAX_SIDE, STEREO_MAX_PIXELS / 1000000);
    const stereo_sample sample = sample_of(sample_bytes);
    if (sample == STEREO_SAMPLE_FLOAT && builder->purpose == READ_PICTURE &&
        !found->floats_may_be_picture)
        return FAIL(cause, false,
                    "it holds floating-point numbers, as a disparity map does; give a picture of "
                    "8 or 16 bits");
    if (sample == STEREO_SAMPLE_FLOAT && builder->purpose == READ_MAP && channels != 1)
        return FAIL(cause, false, "it has %d channels of floats; save the map with one", channels);
    found->image = image_create((int)width, (int)height,
                                channels == 1 ? STEREO_LAYOUT_GREY : STEREO_LAYOUT_RGB, sample);
    return found->image || fail_for_memory(builder, cause);
}

void builder_put_row(image_builder *builder, int y, const uint8_t *samples) {
    const stereo_image *image = builder->found.image;
    if (image->sample != STEREO_SAMPLE_UINT16) {
        memcpy(image_row(image, y), samples, image_row_bytes(image));
        return;
    }
    uint16_t *row = image_row(image, y);
    for (int i = 0, count = image->width * image_channels(image); i < count; i++)
        row[i] = (uint16_t)(samples[2 * i] << 8 | samples[2 * i + 1]);
}
