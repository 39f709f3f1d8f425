/* NumPy arrays of (height, width), or with 1 or 3 channels last. */
#include <stdlib.h>

#include "io/image/decoder.h"
#include "io/npy.h"

typedef struct array_shape {
    size_t height, width, channels;
} array_shape;

static bool read_header(FILE *file, npy_header *header) {
    /* The header ends with its first newline after the binary preamble. */
    char bytes[NPY_MAX_HEADER_BYTES];
    size_t length = 0;
    for (int next; length < sizeof bytes && (next = getc(file)) != EOF;) {
        bytes[length++] = (char)next;
        if (next == '\n' && npy_parse_header(bytes, length, header))
            return header->data_offset == length;
    }
    return false;
}

/* Leading sides of 1 do not count, as a network's batch and channel. */
static bool find_shape(const npy_header *header, array_shape *shape) {
    const size_t *sides = header->sides;
    int rank = header->rank;
    if (rank > NPY_MAX_RANK)
        return false;
    while (rank > 2 && *sides == 1)
        sides++, rank--;
    *shape = (array_shape){sides[0], sides[1], rank == 3 ? sides[2] : 1};
    return (rank == 2 || rank == 3) && (shape->channels == 1 || shape->channels == 3);
}

static void put_samples(npy_header header, array_shape shape, const char *data,
                        const stereo_image *image) {
    const bool by_columns = header.fortran_order;
    void *out = image_row(image, 0);
    header.fortran_order = false; /* npy_number knows it for two sides only */
    for (size_t i = 0; i < header.count; i++) {
        const size_t channel = i % shape.channels, pixel = i / shape.channels;
        const size_t x = pixel % shape.width, y = pixel / shape.width;
        const double value = npy_number(
            &header, data, by_columns ? (channel * shape.width + x) * shape.height + y : i);
        if (image->sample == STEREO_SAMPLE_FLOAT)
            ((float *)out)[i] = (float)value;
        else if (image->sample == STEREO_SAMPLE_UINT16)
            ((uint16_t *)out)[i] = (uint16_t)value;
        else
            ((uint8_t *)out)[i] = header.kind == 'b' && value != 0 ? UINT8_MAX : (uint8_t)value;
    }
}

bool decode_npy(FILE *file, image_builder *builder, stereo_error *cause) {
    npy_header header;
    array_shape shape;
    if (!read_header(file, &header))
        return FAIL(cause, false, "its NumPy header is damaged; save it again with numpy.save");
    const bool floats = header.kind == 'f';
    const bool is_mask =
        header.kind == 'b' && header.item_bytes == 1 && builder->purpose != READ_MAP;
    if (!npy_holds_numbers(&header) ||
        !(floats || is_mask || (header.kind == 'u' && header.item_bytes <= 2)))
        return FAIL(cause, false,
                    "its type is not uint8, uint16, float32 or float64; convert it, and a map to "
                    "floats in pixels");
    if (!find_shape(&header, &shape))
        return FAIL(cause, false,
                    "its shape is not (height, width) or (height, width, 3); reshape it");
    builder->found.floats_may_be_picture = builder->purpose == READ_PICTURE;
    if (!builder_begin(builder, shape.width, shape.height, (int)shape.channels,
                       (int)(floats ? sizeof(float) : header.item_bytes), cause))
        return false;
    char *data = calloc(header.count, header.item_bytes);
    if (!data)
        return fail_for_memory(builder, cause);
    const bool whole = fread(data, header.item_bytes, header.count, file) == header.count;
    if (whole)
        put_samples(header, shape, data, builder->found.image);
    free(data);
    return whole || FAIL(cause, false, CAUSE_TRUNCATED);
}
