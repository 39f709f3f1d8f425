/* The input is a file in the cache, and then, to get past the checksum, a tuning file's content. */
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "api/tuning.h"
#include "core/cache.h"
#include "fuzz.h"

static char folder[] = "/tmp/stereo-fuzz-XXXXXX";
static const cache_entry PROGRAM = {folder, "program", 0};
static const device_list DEVICES = {.count = 2, .devices = {{.nvidia_capability = 90}}};

static void remove_folder(void) {
    char pattern[sizeof folder + 2];
    snprintf(pattern, sizeof pattern, "%s/*", folder);
    glob_t files;
    glob(pattern, 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++)
        unlink(files.gl_pathv[i]);
    globfree(&files);
    rmdir(folder);
}

static bool reads_as_tuning(const void *content, size_t bytes, preference *found) {
    REQUIRE(cache_write(tuning_entry(folder, STEREO_METHOD_SAD, &DEVICES), content, bytes));
    return tuning_read(folder, STEREO_METHOD_SAD, &DEVICES, found);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *input = fuzz_path(data, size);
    static char link[sizeof folder + 32];
    if (!*link) {
        REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
        snprintf(link, sizeof link, "%s/program-0000000000000000", folder);
        REQUIRE(symlink(input, link) == 0);
    }
    size_t bytes;
    void *content = cache_read(PROGRAM, &bytes);
    REQUIRE(!content || memmem(data, size, content, bytes));
    free(content);

    preference found;
    if (reads_as_tuning(data, size, &found) && found.device != PREFERS_CPU) {
        REQUIRE(found.device >= 0 && found.device < DEVICES.count);
        REQUIRE(found.max_work_group >= 0);
        REQUIRE(memchr(found.variant, 0, sizeof found.variant));
    }
    return 0;
}
