#include "fuzz.h"
#include "io/video/y4m.h"

static y4m_result read_frames(y4m_reader *reader, stereo_error *error) {
    image_pair pair = {.left.grey = malloc(y4m_view_bytes(reader)),
                       .right.grey = malloc(y4m_view_bytes(reader))};
    y4m_result result = pair.left.grey && pair.right.grey ? Y4M_FRAME : Y4M_END;
    while (result == Y4M_FRAME && (result = y4m_read_frame(reader, &pair, error)) == Y4M_FRAME) {
        REQUIRE(pair.bits == 8 && pair.left.sample_bytes == 1 && pair.right.sample_bytes == 1);
        require_whole_image(&pair.left);
        require_whole_image(&pair.right);
    }
    pair_free(&pair);
    return result;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *stream = fuzz_stream(data, size);
    y4m_reader reader;
    stereo_error error = {""};
    if (!y4m_read_header(&reader, stream, &error) || read_frames(&reader, &error) == Y4M_FAILED)
        REQUIRE(*error.message);
    fclose(stream);
    return 0;
}
