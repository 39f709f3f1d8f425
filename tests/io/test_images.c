#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>
#include <jpeglib.h>

#include "io/image/image.h"
#include "io/image/orientation.h"

static bool read_bytes(const void *bytes, size_t length, image *picture, stereo_error *error) {
    char path[] = "image-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, bytes, length), length);
    close(file);
    bool done = image_read(path, IMAGE_GREY_AND_RGB, picture, error);
    unlink(path);
    return done;
}

static image read_text(const char *text) {
    image picture;
    assert_true(read_bytes(text, strlen(text), &picture, NULL));
    return picture;
}

static void colours_give_luma_and_are_kept(void **state) {
    (void)state;
    image picture = read_text("P3 4 1 255  255 0 0  0 255 0  0 0 255  77 77 77");
    assert_memory_equal(picture.grey, ((uint8_t[]){76, 150, 29, 77}), 4);
    assert_memory_equal(picture.rgb, ((uint8_t[]){255, 0, 0, 0, 255, 0, 0, 0, 255, 77}), 10);
    image_free(&picture);
}

static void maxval_is_white(void **state) {
    (void)state;
    image picture = read_text("P2 3 1 15  0 1 15");
    assert_int_equal(picture.sample_bytes, 1);
    assert_memory_equal(picture.grey, ((uint8_t[]){0, 17, 255}), 3);
    image_free(&picture);

    picture = read_text("P2#a\n2#b\n1 1023  512 1023");
    assert_int_equal(picture.sample_bytes, 2);
    assert_memory_equal(picture.grey, ((uint16_t[]){32800, 65535}), 4);
    assert_null(picture.rgb);
    image_free(&picture);
}

static void binary_samples_may_look_like_spaces(void **state) {
    (void)state;
    image picture = read_text("P5 3 1 255\n\n #");
    assert_memory_equal(picture.grey, "\n #", 3);
    image_free(&picture);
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
        image picture;
        assert_true(read_bytes(bytes, length, &picture, NULL));
        const uint8_t *rgb = picture.rgb;
        assert_in_range(rgb[21], 198, 202);
        assert_in_range(rgb[22], 98, 102);
        assert_in_range(rgb[23], 0, 2);
        image_free(&picture);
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

static void turning_moves_colour_with_grey(void **state) {
    (void)state;
    image picture = read_text("P3 3 2 255  1 1 1 2 2 2 3 3 3  4 4 4 5 5 5 6 6 6");
    assert_true(turn_upright(&picture, 6));
    assert_int_equal(picture.width, 2);
    assert_memory_equal(picture.grey, ((uint8_t[]){4, 1, 5, 2, 6, 3}), 6);
    assert_memory_equal(picture.rgb, ((uint8_t[]){4, 4, 4, 1, 1, 1, 5}), 7);
    image_free(&picture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_give_luma_and_are_kept),
        cmocka_unit_test(maxval_is_white),
        cmocka_unit_test(binary_samples_may_look_like_spaces),
        cmocka_unit_test(cmyk_jpeg_gives_its_colour),
        cmocka_unit_test(cut_exif_is_upright),
        cmocka_unit_test(turning_moves_colour_with_grey),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
