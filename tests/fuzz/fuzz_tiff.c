#include "images.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_decoder(decode_tiff, data, size);
    return 0;
}
