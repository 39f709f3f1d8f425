/* The input is a file in the cache, and then, to get past the checksum, a tuning file's content. */
#include <glob.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "api/tuning.h"
#include "core/cache.h"
#include "fuzz.h"

static void remove_folder(const char *folder) {
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/*", folder);
    glob_t files;
    REQUIRE(glob(pattern, 0, NULL, &files) == 0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        unlink(files.gl_pathv[i]);
    globfree(&files);
    rmdir(folder);
}

static void read_as_file(const char *folder, const uint8_t *data, size_t size) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/program-0000000000000000", folder);
    REQUIRE(symlink(fuzz_path(data, size), path) == 0);
    size_t bytes;
    void *content = cache_read((cache_entry){folder, "program", 0}, &bytes);
    REQUIRE(!content || memmem(data, size, content, bytes));
    free(content);
}

static void read_as_tuning(const char *folder, const uint8_t *data, size_t size) {
    static const device_list devices = {.count = 2, .devices = {{.nvidia_capability = 90}}};
    REQUIRE(cache_write(tuning_entry(folder, STEREO_METHOD_SAD, &devices), data, size));
    preference found;
    if (!tuning_read(folder, STEREO_METHOD_SAD, &devices, &found) || found.device == PREFERS_CPU)
        return;
    REQUIRE(found.device >= 0 && found.device < devices.count && found.max_work_group >= 0);
    REQUIRE(memchr(found.variant, 0, sizeof found.variant));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char folder[] = "/tmp/stereo-fuzz-XXXXXX";
    REQUIRE(mkdtemp(folder));
    read_as_file(folder, data, size);
    read_as_tuning(folder, data, size);
    remove_folder(folder);
    return 0;
}
