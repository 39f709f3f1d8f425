/* Saving results, through the public header. The tests work in a folder of their own. */
#include <dirent.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>
#include <stereo/score.h>

static const int16_t FIXED[] = {16, STEREO_FIXED_INVALID, 0, -40};
static const float FLOATS[] = {1, INFINITY, 0, -2.5F};
static const stereo_params RANGE = {.min_disparity = -4, .disparities = 8};
static const stereo_result RESULTS[] = {{.width = 2,
                                         .height = 2,
                                         .output = STEREO_OUTPUT_FIXED16,
                                         .disparity = FIXED,
                                         .params = &RANGE},
                                        {.width = 2,
                                         .height = 2,
                                         .output = STEREO_OUTPUT_FLOAT,
                                         .disparity = FLOATS,
                                         .params = &RANGE}};

/* Returns how many there were. */
static int remove_files(void) {
    int count = 0;
    DIR *folder = opendir(".");
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        count += unlink(entry->d_name) == 0;
    if (folder)
        closedir(folder);
    return count;
}

static void pfm_has_these_bytes(void **state) {
    (void)state;
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    static const char expected[] = "Pf\n2 2\n-1.0\n"
                                   "\0\0\0\0\0\0\x20\xc0"      /* the bottom row: 0, -2.5 */
                                   "\0\0\x80\x3f\0\0\x80\x7f"; /* 1, +infinity */
#else
    static const char expected[] = "Pf\n2 2\n1.0\n\0\0\0\0\xc0\x20\0\0\x3f\x80\0\0\x7f\x80\0\0";
#endif
    assert_int_equal(stereo_result_save(RESULTS, STEREO_FILE_DISPARITY, "map.PFM", NULL, NULL), 0);
    char bytes[64];
    FILE *file = fopen("map.PFM", "rb");
    assert_int_equal(fread(bytes, 1, sizeof bytes, file), sizeof expected - 1);
    fclose(file);
    assert_memory_equal(bytes, expected, sizeof expected - 1);
    assert_int_equal(remove_files(), 1);
}

static void every_format_keeps_either_output(void **state) {
    (void)state;
    static const char *const names[] = {"map.png", "map.pfm", "map.tif"};
    for (int i = 0; i < 6; i++) {
        const stereo_map_request request = {.size = sizeof request, .path = names[i / 2]};
        stereo_image *map;
        assert_int_equal(
            stereo_result_save(&RESULTS[i % 2], STEREO_FILE_DISPARITY, request.path, NULL, NULL),
            0);
        assert_int_equal(stereo_map_load(&request, NULL, &map, NULL, NULL), 0);
        assert_memory_equal(map->pixels, FLOATS, sizeof FLOATS);
        stereo_image_free(map);
    }
    assert_int_equal(remove_files(), 3); /* so an earlier map leaves no backup */
}

static void png_encoding_holds_every_range(void **state) {
    (void)state;
    for (int lowest = -STEREO_DISPARITY_LIMIT; lowest <= STEREO_DISPARITY_LIMIT; lowest += 23) {
        for (int highest = lowest;
             highest <= STEREO_DISPARITY_LIMIT && highest - lowest < STEREO_MAX_DISPARITIES;
             highest++) {
            const stereo_params range = {.min_disparity = lowest,
                                         .disparities = highest - lowest + 1};
            stereo_encoding encoding = {.size = sizeof encoding};
            stereo_file_encoding(STEREO_FILE_DISPARITY, ".png", &range, &encoding);
            assert_int_equal(encoding.scale == 256 && !encoding.offset,
                             lowest >= 0 && highest <= 255);
            assert_true(encoding.scale >= STEREO_FIXED_SCALE);
            assert_true(lowest == 0 || lowest > encoding.offset);
            assert_in_range((highest - encoding.offset) * encoding.scale, 0, UINT16_MAX);
        }
    }
}

static void full_disk_has_its_own_status(void **state) {
    (void)state;
    /* A small file fails on closing, and a large one while it is written. */
    static int16_t noise[256 * 256];
    for (unsigned i = 0; i < 256 * 256; i++)
        noise[i] = (int16_t)(i * i * 2654435761U >> 27);
    stereo_result sizes[] = {RESULTS[0], RESULTS[0]};
    sizes[1].width = sizes[1].height = 256;
    sizes[1].disparity = noise;
    static const stereo_file files[] = {{STEREO_FILE_DISPARITY, "map.png"},
                                        {STEREO_FILE_DISPARITY, "map.pfm"},
                                        {STEREO_FILE_DISPARITY, "map.tif"},
                                        {STEREO_FILE_PREVIEW, "colour.png"},
                                        {STEREO_FILE_PREVIEW, "colour.jpg"}};
    for (int i = 0; i < 10; i++) {
        const stereo_file *file = &files[i / 2];
        assert_int_equal(symlink("/dev/full", file->path), 0);
        stereo_error error;
        assert_int_equal(stereo_result_save_all(&sizes[i % 2], file, 1, NULL, &error),
                         STEREO_ERROR_DISK_FULL);
        assert_non_null(strstr(error.message, file->path));
        assert_non_null(strstr(error.message, "free some space"));
        assert_int_equal(remove_files(), 1);
    }
}

static void one_failure_leaves_no_file(void **state) {
    (void)state;
    stereo_file files[] = {{STEREO_FILE_DISPARITY, "map.png"},
                           {STEREO_FILE_PREVIEW, "no/view.png"}};
    stereo_error error;
    assert_int_equal(stereo_result_save_all(RESULTS, files, 2, NULL, &error), STEREO_ERROR_WRITE);
    files[1] = (stereo_file){STEREO_FILE_CLOUD, "cloud.ply"};
    assert_int_equal(stereo_result_save_all(RESULTS, files, 2, NULL, &error),
                     STEREO_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "STEREO_WANT_POINTS"));
    assert_int_equal(remove_files(), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pfm_has_these_bytes),
        cmocka_unit_test(every_format_keeps_either_output),
        cmocka_unit_test(png_encoding_holds_every_range),
        cmocka_unit_test(full_disk_has_its_own_status),
        cmocka_unit_test(one_failure_leaves_no_file),
    };
    char folder[] = "save-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return EXIT_FAILURE;
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    return failed || chdir("..") != 0 || rmdir(folder) != 0;
}
