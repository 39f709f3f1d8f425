/* The cache of compiled programs, and the preference that tuning saves beside them. */
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "faults/emulation.h"

#define FOLDER STEREO_TEST_CACHE "/made/on/demand"

static void for_each_file(void (*action)(const char *path)) {
    glob_t found = {0};
    glob(FOLDER "/*", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        action(found.gl_pathv[i]);
    globfree(&found);
}

static void remove_file(const char *path) {
    assert_int_equal(unlink(path), 0);
}

static void cut_short(const char *path) {
    assert_int_equal(truncate(path, 50), 0);
}

static void flip_byte(const char *path, long place) {
    FILE *file = fopen(path, "r+b");
    assert_non_null(file);
    fseek(file, place, SEEK_SET);
    const int byte = fgetc(file);
    fseek(file, place, SEEK_SET);
    fputc(byte ^ 1, file);
    fclose(file);
}

static void change_content(const char *path) {
    flip_byte(path, 36);
}

static void change_version(const char *path) {
    flip_byte(path, 6);
}

static stereo_params params(void) {
    return usual_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD);
}

static stereo_matcher_info run(const char *folder) {
    const test_pair pair = usual_pair(60, 40);
    stereo_config config = emulated_config(STEREO_BACKEND_AUTO, pair);
    config.cache_dir = folder;
    layer.tally = (struct layer_tally){0};
    const stereo_params wanted = params();
    const stereo_matcher_info info = expect_right(config, &wanted, pair);
    free_pair(pair);
    return info;
}

static void expect_compiling(const char *folder) {
    run(folder);
    assert_true(layer.tally.source_programs > 0);
    assert_int_equal(layer.tally.binary_programs, 0);
}

static void expect_loading(void) {
    run(FOLDER);
    assert_true(layer.tally.binary_programs > 0);
    assert_int_equal(layer.tally.source_programs, 0);
}

static void start_empty(void) {
    layer.model = layer_model("beignet");
    for_each_file(remove_file);
}

static void a_damaged_program_is_replaced(void **state) {
    (void)state;
    void (*const corruptions[])(const char *) = {remove_file, cut_short, change_content,
                                                 change_version};
    start_empty();
    for (size_t i = 0; i < sizeof corruptions / sizeof *corruptions; i++) {
        for_each_file(corruptions[i]);
        expect_compiling(FOLDER);
        expect_loading();
    }
    layer.model.version = "OpenCL 1.2 beignet 1.4";
    expect_compiling(FOLDER);
}

static void a_program_that_answers_wrongly_is_compiled_again(void **state) {
    (void)state;
    start_empty();
    run(FOLDER);
    layer.model.miscompiled = "speckle_tiled";
    const test_pair size = {.width = 60, .height = 40};
    stereo_config config = emulated_config(STEREO_BACKEND_OPENCL, size);
    config.cache_dir = FOLDER;
    config.variant = "portable";
    layer.tally = (struct layer_tally){0};
    const stereo_params wanted = params();
    expect_refusal(config, &wanted, STEREO_ERROR_DEVICE, "wrong answer");
    assert_true(layer.tally.binary_programs > 0);
    assert_int_equal(layer.tally.source_programs, layer.tally.binary_programs);
}

static void a_folder_that_cannot_be_written_does_no_harm(void **state) {
    (void)state;
    start_empty();
    expect_compiling("/dev/null/cache");
    assert_string_equal(last_notice.message, "");
}

static void set_time(const char *path, time_t seconds) {
    const struct timespec times[2] = {{.tv_sec = seconds}, {.tv_sec = seconds}};
    assert_int_equal(utimensat(AT_FDCWD, path, times, 0), 0);
}

static void make_oldest(const char *path) {
    set_time(path, 1);
}

static void make_sparse_file(const char *path, off_t mebibytes, time_t used) {
    const int file = creat(path, S_IRUSR | S_IWUSR);
    assert_int_equal(ftruncate(file, mebibytes << 20), 0);
    close(file);
    set_time(path, used);
}

static void the_least_recently_used_programs_are_pruned(void **state) {
    (void)state;
    const struct {
        const char *path;
        bool kept;
    } newest_first[] = {{FOLDER "/program-00000000000000aa", true},
                        {FOLDER "/program-00000000000000bb", true},
                        {FOLDER "/program-00000000000000cc", false},
                        {FOLDER "/program-00000000000000dd.Xy12ab", false},
                        {FOLDER "/tuning-00000000000000ee", true},
                        {FOLDER "/program-00000000000000ff.txt", true},
                        {FOLDER "/program-notes", true}};
    const size_t count = sizeof newest_first / sizeof *newest_first;
    start_empty();
    run(FOLDER);
    for_each_file(make_oldest);
    for (size_t i = 0; i < count; i++)
        make_sparse_file(newest_first[i].path, 50, (time_t)(1000 - i));
    expect_loading(); /* which makes the real programs the newest */

    layer.model.version = "OpenCL 1.2 beignet 1.4";
    expect_compiling(FOLDER);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(access(newest_first[i].path, F_OK) == 0, newest_first[i].kept);
    layer.model = layer_model("beignet");
    expect_loading();
    start_empty();
}

static stereo_status prefer(stereo_config config, const char *folder) {
    const stereo_params wanted = params();
    stereo_matcher *matcher = create_matcher(config, &wanted, (test_pair){.width = 9, .height = 9});
    const stereo_status status = stereo_matcher_prefer(matcher, folder, NULL);
    stereo_matcher_destroy(matcher);
    return status;
}

static void auto_takes_the_preference(void **state) {
    (void)state;
    start_empty();
    const stereo_config shaped = {
        .backend = STEREO_BACKEND_OPENCL, .variant = "vector", .max_work_group = 8};
    assert_int_equal(prefer(shaped, FOLDER), STEREO_OK);
    const stereo_matcher_info info = run(FOLDER);
    assert_string_equal(info.variant, "vector");
    assert_int_equal(info.max_work_group, 8);
    for_each_file(change_content);
    assert_string_equal(run(FOLDER).variant, "portable");

    const stereo_config cpu = {.backend = STEREO_BACKEND_CPU};
    assert_int_equal(prefer(cpu, "/dev/null/cache"), STEREO_ERROR_ARGUMENT);
    assert_int_equal(prefer(cpu, FOLDER), STEREO_OK);
    assert_int_equal(run(FOLDER).backend, STEREO_BACKEND_CPU);
    layer.model.version = "OpenCL 1.2 beignet 1.4";
    assert_int_equal(run(FOLDER).backend, STEREO_BACKEND_OPENCL);
}

/* The files are those that releases 0.1.0 and 0.2.0 write for this model, on a 64-bit machine. */
static void an_earlier_releases_preference_is_used(void **state) {
    (void)state;
    static const struct saved_file {
        char format[8];
        uint64_t key, bytes, checksum;
        int32_t device, max_work_group;
        char variant[32], known_variants[128];
    } files[] = {{"stereo1", 0x41dc55e426245b79, 40, 0xa359bc1541ea554a, 0, 8, "vector", ""},
                 {"stereo1", 0x41dc55e426245b79, 168, 0xd6f7999977fbc989, 0, 8, "vector",
                  "portable mali vector"}};
    if (sizeof(void *) != 8)
        skip();
    start_empty();
    run(FOLDER);
    for (const struct saved_file *saved = files; saved < files + sizeof files / sizeof *files;
         saved++) {
        FILE *file = fopen(FOLDER "/tuning-41dc55e426245b79", "wb");
        assert_int_equal(fwrite(saved, offsetof(struct saved_file, device) + saved->bytes, 1, file),
                         1);
        fclose(file);
        const stereo_matcher_info info = run(FOLDER);
        assert_string_equal(info.variant, "vector");
        assert_int_equal(info.max_work_group, 8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EMULATED_TEST(a_damaged_program_is_replaced),
        EMULATED_TEST(a_program_that_answers_wrongly_is_compiled_again),
        EMULATED_TEST(a_folder_that_cannot_be_written_does_no_harm),
        EMULATED_TEST(the_least_recently_used_programs_are_pruned),
        EMULATED_TEST(auto_takes_the_preference),
        EMULATED_TEST(an_earlier_releases_preference_is_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
