/* The size of the images that a calibration is for. */
#include <math.h>

#include "io/calibration/dialects/parts.h"

int to_side(double number) {
    return number >= 0 && number <= STEREO_MAX_SIDE && number == floor(number) ? (int)number : -1;
}

void take_size(field_reader reader, const field *stated, double width, double height,
               calibration_file *result) {
    stereo_calibration *values = &result->values;
    if (to_side(width) < 1 || to_side(height) < 1)
        reject_field(reader, stated, "gives a size of %gx%g; give the images' size in pixels",
                     width, height);
    if (result->has_size && (width != values->width || height != values->height))
        reject_field(reader, stated,
                     "gives a size of %gx%g, and the other camera has %dx%d; calibrate both at "
                     "one size",
                     width, height, values->width, values->height);
    result->has_size = true;
    values->width = to_side(width);
    values->height = to_side(height);
}

void read_size(field_reader reader, calibration_file *result) {
    static const char *const sides[][2] = {{"image_width", "image_height"},
                                           {"width", "height"},
                                           {"image_size.width", "image_size.height"},
                                           {"resolution.width", "resolution.height"}};
    static const char pair_names[] = "resolution image_size img_size size S_rect";
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        const field *stated = find_field(reader, sides[i][0]);
        if (stated) {
            const double width = read_number(reader, sides[i][0]);
            take_size(reader, stated, width, read_number(reader, sides[i][1]), result);
            return;
        }
    }
    const field *stated = find_field(reader, pair_names);
    if (stated) {
        double size[2] = {0, 0};
        read_numbers(reader, pair_names, 2, size);
        take_size(reader, stated, size[0], size[1], result);
    }
}

int size_fit(const stereo_calibration_request *request, double width, double height) {
    stereo_calibration trial = {
        .size = sizeof trial, .width = to_side(width), .height = to_side(height)};
    if (trial.width == request->width && trial.height == request->height)
        return 2;
    return stereo_calibration_resize(&trial, request->width, request->height, NULL) == STEREO_OK;
}

void take_size_if_centred(int width, int height, calibration_file *result) {
    stereo_calibration *values = &result->values;
    const bool raw = values->matrix[0][0] != 0;
    const double x = raw ? values->matrix[0][2] : values->projection[0][2];
    const double y = raw ? values->matrix[0][5] : values->projection[0][6];
    if (hypot(2 * x - width, 2 * y - height) >=
        hypot(2 * x - values->width, 2 * y - values->height))
        return;
    result->has_size = true;
    values->width = width;
    values->height = height;
}
