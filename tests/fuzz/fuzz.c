#include "fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

FILE *fuzz_stream(const uint8_t *data, size_t size) {
    FILE *stream = fmemopen((void *)data, size, "rb");
    REQUIRE(stream);
    return stream;
}

const char *fuzz_path(const uint8_t *data, size_t size) {
    static char paths[2][32];
    static int files[2], turn;
    char *path = paths[turn ^= 1];
    if (!*path) {
        files[turn] = memfd_create("input", 0);
        snprintf(path, sizeof *paths, "/proc/self/fd/%d", files[turn]);
    }
    const int file = files[turn];
    REQUIRE(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == (ssize_t)size);
    return path;
}
