#include "fuzz.h"
#include "io/image/mpo.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *stream = fuzz_stream(data, size);
    int64_t starts[2];
    if (mpo_find_views(stream, starts))
        REQUIRE(starts[0] >= 0 && starts[1] > 0);
    fclose(stream);
    return 0;
}
