#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>
#include <jpeglib.h>

#include "io/image/orientation.h"

static stereo_image *load_bytes(const void *bytes, size_t length) {
    char path[] = "image-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, bytes, length), length);
    close(file);
    stereo_image *picture;
    const stereo_status status = stereo_image_load(path, NULL, &picture, NULL);
    unlink(path);
    assert_int_equal(status, STEREO_OK);
    return picture;
}

static stereo_image *load_text(const char *text) {
    return load_bytes(text, strlen(text));
}

static void colours_and_depth_are_kept(void **state) {
    (void)state;
    stereo_image *picture = load_text("P3 2 1 65535  65535 0 257  1 2 3");
    assert_int_equal(picture->layout, STEREO_LAYOUT_RGB);
    assert_int_equal(picture->sample, STEREO_SAMPLE_UINT16);
    assert_memory_equal(picture->pixels, ((uint16_t[]){65535, 0, 257, 1, 2, 3}), 12);
    stereo_image_free(picture);
}

static void maxval_is_white(void **state) {
    (void)state;
    stereo_image *picture = load_text("P2 3 1 15  0 1 15");
    assert_int_equal(picture->sample, STEREO_SAMPLE_UINT8);
    assert_memory_equal(picture->pixels, ((uint8_t[]){0, 17, 255}), 3);
    stereo_image_free(picture);

    picture = load_text("P2#a\n2#b\n1 1023  512 1023");
    assert_int_equal(picture->sample, STEREO_SAMPLE_UINT16);
    assert_int_equal(picture->layout, STEREO_LAYOUT_GREY);
    assert_memory_equal(picture->pixels, ((uint16_t[]){32800, 65535}), 4);
    stereo_image_free(picture);
}

static void binary_samples_may_look_like_spaces(void **state) {
    (void)state;
    stereo_image *picture = load_text("P5 3 1 255\n\n #");
    assert_memory_equal(picture->pixels, "\n #", 3);
    stereo_image_free(picture);
}

/* An 8x8 JPEG of one colour, with inverted inks as Adobe's programs write them. */
static unsigned long make_ink_jpeg(J_COLOR_SPACE stored, const uint8_t inks[4], uint8_t **bytes) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned long length = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, bytes, &length);
    jpeg.image_width = jpeg.image_height = 8;
    jpeg.input_components = 4;
    jpeg.in_color_space = JCS_CMYK;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, stored);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg_start_compress(&jpeg, TRUE);
    uint8_t row[8 * 4];
    for (size_t i = 0; i < sizeof row; i++)
        row[i] = (uint8_t)~inks[i % 4];
    for (int y = 0; y < 8; y++)
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return length;
}

static void cmyk_jpeg_gives_its_colour(void **state) {
    (void)state;
    for (J_COLOR_SPACE stored = JCS_CMYK; stored <= JCS_YCCK; stored++) {
        uint8_t *bytes = NULL;
        unsigned long length = make_ink_jpeg(stored, (uint8_t[]){0, 127, 255, 55}, &bytes);
        stereo_image *picture = load_bytes(bytes, length);
        const uint8_t *rgb = picture->pixels;
        assert_in_range(rgb[21], 198, 202);
        assert_in_range(rgb[22], 98, 102);
        assert_in_range(rgb[23], 0, 2);
        stereo_image_free(picture);
        free(bytes);
    }
}

static void cut_exif_is_upright(void **state) {
    (void)state;
    static const char whole[] = "Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0";
    for (size_t length = 1; length <= sizeof whole; length++) {
        uint8_t *segment = malloc(length); /* so that a sanitizer sees any read past the end */
        memcpy(segment, whole, length);
        assert_int_equal(exif_orientation(segment, length),
                         length == sizeof whole ? 6 : ORIENTATION_UPRIGHT);
        free(segment);
    }
}

static void turning_moves_whole_pixels(void **state) {
    (void)state;
    stereo_image *picture = load_text("P3 3 2 255  1 1 1 2 2 2 3 3 3  4 4 4 5 5 5 6 6 6");
    assert_true(turn_upright(&picture, 6));
    assert_int_equal(picture->width, 2);
    assert_memory_equal(picture->pixels, ((uint8_t[]){4, 4, 4, 1, 1, 1, 5}), 7);
    stereo_image_free(picture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_and_depth_are_kept),
        cmocka_unit_test(maxval_is_white),
        cmocka_unit_test(binary_samples_may_look_like_spaces),
        cmocka_unit_test(cmyk_jpeg_gives_its_colour),
        cmocka_unit_test(cut_exif_is_upright),
        cmocka_unit_test(turning_moves_whole_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
