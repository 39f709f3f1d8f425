/* Stands in for libFuzzer's main: runs the target once on each file named. */
#include "fuzz.h"

static bool replay(const char *path) {
    static uint8_t data[1 << 20];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return false;
    }
    size_t size = fread(data, 1, sizeof data, file);
    fclose(file);
    LLVMFuzzerTestOneInput(data, size);
    return true;
}

int main(int argc, char **argv) {
    if (argc < 2)
        fprintf(stderr, "usage: %s SEED...\n", argv[0]);
    bool done = argc >= 2;
    for (int i = 1; done && i < argc; i++)
        done = replay(argv[i]);
    return !done;
}
