#include <stereo/video.h>

#include "fuzz.h"

static stereo_status read_frames(stereo_video_reader *reader, const stereo_video_info *info,
                                 stereo_error *error) {
    REQUIRE(info->bits >= 8 && info->bits <= 16 && info->width >= 1 && info->height >= 1);
    void *left = malloc(info->view_bytes), *right = malloc(info->view_bytes);
    stereo_status status = left && right ? STEREO_OK : STEREO_END_OF_VIDEO;
    while (!status)
        status = stereo_video_read(reader, left, right, error);
    free(left);
    free(right);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *stream = fuzz_stream(data, size);
    stereo_video_reader *reader;
    stereo_video_info info = {.size = sizeof info};
    stereo_error error = {""};
    if (stereo_video_reader_create(stream, &reader, &info, &error) ||
        read_frames(reader, &info, &error) != STEREO_END_OF_VIDEO)
        REQUIRE(*error.message);
    stereo_video_reader_destroy(reader);
    fclose(stream);
    return 0;
}
