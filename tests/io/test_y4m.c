/* stereo/video.h: what the command's tests of whole streams do not reach. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <stereo/video.h>

static void deep_samples_come_as_the_header_states(void **state) {
    (void)state;
    char bytes[] = "YUV4MPEG2 W4 H1 F25:1 Cmono12\nFRAME\n\1\0\2\0\3\0\xff\x0f";
    FILE *file = fmemopen(bytes, sizeof bytes - 1, "rb");
    stereo_video_reader *reader;
    stereo_video_info info = {.size = sizeof info};
    assert_int_equal(stereo_video_reader_create(file, &reader, &info, NULL), STEREO_OK);
    assert_int_equal(info.bits, 12);
    assert_int_equal(info.sample, STEREO_SAMPLE_UINT16);
    uint16_t views[2][2];
    assert_int_equal(info.view_bytes, sizeof *views);
    assert_int_equal(stereo_video_read(reader, views[0], views[1], NULL), STEREO_OK);
    assert_memory_equal(views, ((uint16_t[]){1, 2, 3, 4095}), sizeof views);
    assert_int_equal(stereo_video_read(reader, views[0], views[1], NULL), STEREO_END_OF_VIDEO);
    stereo_video_reader_destroy(reader);
    fclose(file);
}

static void count_warning(void *count, const char *message) {
    assert_non_null(strstr(message, "-8 to 311"));
    ++*(int *)count;
}

static void values_keep_their_meaning_when_the_range_widens(void **state) {
    (void)state;
    char *bytes;
    size_t length;
    FILE *file = open_memstream(&bytes, &length);
    stereo_video_writer *writer;
    assert_int_equal(stereo_video_writer_create(file, STEREO_FILE_DISPARITY, NULL, &writer, NULL),
                     0);
    int warnings = 0;
    const stereo_log log = {count_warning, &warnings};
    stereo_result result = {.width = 3,
                            .height = 1,
                            .disparity = (float[]){0, 2, 63},
                            .params = &(stereo_params){.disparities = 64}};
    assert_int_equal(stereo_video_write(writer, &result, &log, NULL), STEREO_OK);
    result.disparity = (float[]){-1, 2, 300};
    result.params = &(stereo_params){.min_disparity = -8, .disparities = 320};
    for (int i = 0; i < 2; i++)
        assert_int_equal(stereo_video_write(writer, &result, &log, NULL), STEREO_OK);
    assert_int_equal(warnings, 1);
    result.width = 2;
    assert_int_equal(stereo_video_write(writer, &result, &log, NULL), STEREO_ERROR_SIZE);
    stereo_video_writer_destroy(writer);
    fclose(file);

    static const char expected[] = "YUV4MPEG2 W3 H1 F0:0 Ip A0:0 Cmono16 XCOLORRANGE=FULL\n"
                                   "FRAME\n\1\0\0\2\0\x3f"
                                   "FRAME\n\0\0\0\2\0\0"
                                   "FRAME\n\0\0\0\2\0\0";
    assert_int_equal(length, sizeof expected - 1);
    assert_memory_equal(bytes, expected, length);
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deep_samples_come_as_the_header_states),
        cmocka_unit_test(values_keep_their_meaning_when_the_range_widens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
