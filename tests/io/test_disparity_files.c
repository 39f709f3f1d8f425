#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "io/draw/preview.h"

static int16_t VALUES[] = {16, STEREO_FIXED_INVALID, 0, -40};
static const disparity_map MAP = {
    .width = 2, .height = 2, .lowest = -4, .highest = 3, .values = VALUES};

static void pfm_has_these_bytes(void **state) {
    (void)state;
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    static const char expected[] = "Pf\n2 2\n-1.0\n"
                                   "\0\0\0\0\0\0\x20\xc0"      /* the bottom row: 0, -2.5 */
                                   "\0\0\x80\x3f\0\0\x80\x7f"; /* 1, +infinity */
#else
    static const char expected[] = "Pf\n2 2\n1.0\n\0\0\0\0\xc0\x20\0\0\x3f\x80\0\0\x7f\x80\0\0";
#endif
    char *bytes;
    size_t length;
    output_file file = {.path = "map.PFM", .stream = open_memstream(&bytes, &length)};
    assert_true(disparity_write(&file, &MAP, NULL) && output_close(&file, NULL));
    assert_int_equal(length, sizeof expected - 1);
    assert_memory_equal(bytes, expected, length);
    free(bytes);
}

static void png_encoding_holds_every_range(void **state) {
    (void)state;
    for (int lowest = -STEREO_DISPARITY_LIMIT; lowest <= STEREO_DISPARITY_LIMIT; lowest += 23) {
        for (int highest = lowest;
             highest <= STEREO_DISPARITY_LIMIT && highest - lowest < STEREO_MAX_DISPARITIES;
             highest++) {
            png_encoding encoding =
                png_encoding_for(&(disparity_map){.lowest = lowest, .highest = highest});
            assert_int_equal(encoding.is_kitti, lowest >= 0 && highest <= 255);
            assert_true(encoding.scale >= STEREO_FIXED_SCALE);
            assert_true(lowest == 0 || lowest > encoding.offset);
            assert_in_range((highest - encoding.offset) * encoding.scale, 0, UINT16_MAX);
        }
    }
}

static ssize_t write_to_full_disk(void *cookie, const char *bytes, size_t count) {
    (void)cookie;
    (void)bytes;
    (void)count;
    errno = ENOSPC;
    return 0;
}

static void assert_full_disk_reported(const char *path, int buffering,
                                      bool (*write)(output_file *, const disparity_map *,
                                                    stereo_error *)) {
    output_file file = {
        .path = path,
        .stream = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_to_full_disk})};
    setvbuf(file.stream, NULL, buffering, 0);
    stereo_error error;
    assert_false(write(&file, &MAP, &error) && output_close(&file, &error));
    assert_non_null(strstr(error.message, path));
    assert_non_null(strstr(error.message, "free some space"));
    output_release(&file);
}

static void full_disk_is_reported(void **state) {
    (void)state;
    static const int bufferings[] = {_IONBF, _IOFBF}; /* it shows while writing, or on closing */
    for (int i = 0; i < 2; i++) {
        assert_full_disk_reported("map.png", bufferings[i], disparity_write);
        assert_full_disk_reported("map.pfm", bufferings[i], disparity_write);
        assert_full_disk_reported("map.tif", bufferings[i], disparity_write);
        assert_full_disk_reported("colour.png", bufferings[i], preview_write);
        assert_full_disk_reported("colour.jpg", bufferings[i], preview_write);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pfm_has_these_bytes),
        cmocka_unit_test(png_encoding_holds_every_range),
        cmocka_unit_test(full_disk_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
