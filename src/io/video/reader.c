/* Reading side-by-side frames: the bare planes, in YUV4MPEG2 after a line that starts with FRAME.
 */
#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/integer.h"
#include "io/arguments.h"
#include "io/video/format.h"

#define FRAME_MARK "FRAME"

enum {
    CHUNK_BYTES = 16384
};

struct stereo_video_reader {
    FILE *file;
    stereo_video_info info;
    bool interleaved;
    uint64_t bytes_after_luma;
    int64_t frames_read;
    char line[STEREO_MAX_VIDEO_LINE]; /* before the latest frame */
};

static stereo_video_reader reader_for(FILE *file, const video_format *parsed) {
    const int sample_bytes = divide_up(parsed->bits, 8), width = parsed->width / 2;
    const chroma_layout *layout = parsed->layout;
    return (stereo_video_reader){
        .file = file,
        .info = {.sample = sample_bytes == 2 ? STEREO_SAMPLE_UINT16 : STEREO_SAMPLE_UINT8,
                 .width = width,
                 .height = parsed->height,
                 .bits = parsed->bits,
                 .view_bytes = (size_t)width * (size_t)parsed->height * (size_t)sample_bytes,
                 .rate = {parsed->rate[0], parsed->rate[1]},
                 .aspect = {parsed->aspect[0], parsed->aspect[1]},
                 .raw = parsed->raw},
        .interleaved = layout->interleaved,
        .bytes_after_luma = (uint64_t)sample_bytes * layout->further_planes *
                            divide_up(parsed->width, layout->step_x) *
                            divide_up(parsed->height, layout->step_y)};
}

stereo_status stereo_video_reader_create_raw(FILE *file, const char *format,
                                             stereo_video_reader **reader, stereo_video_info *info,
                                             stereo_error *error) {
    if (!reader)
        return missing_argument("place for the reader", error);
    *reader = NULL;
    if (!file)
        return missing_argument("file", error);
    if (check_struct("stereo_video_info", info, error))
        return STEREO_ERROR_ARGUMENT;
    video_format parsed;
    if (format && !parse_raw_format(format, &parsed, error))
        return STEREO_ERROR_ARGUMENT;
    if (!format && !read_y4m_header(file, &parsed, error))
        return STEREO_ERROR_READ;
    *reader = malloc(sizeof **reader);
    if (!*reader)
        return out_of_memory(error);
    **reader = reader_for(file, &parsed);
    return_struct(&(*reader)->info, sizeof *info, info);
    return STEREO_OK;
}

stereo_status stereo_video_reader_create(FILE *file, stereo_video_reader **reader,
                                         stereo_video_info *info, stereo_error *error) {
    return stereo_video_reader_create_raw(file, NULL, reader, info, error);
}

void stereo_video_reader_destroy(stereo_video_reader *reader) {
    free(reader);
}

static bool read_luma(const stereo_video_reader *reader, uint8_t *restrict luma, size_t bytes) {
    if (!reader->interleaved)
        return fread(luma, bytes, 1, reader->file);
    uint8_t pairs[CHUNK_BYTES / 2][2];
    for (size_t count; bytes; bytes -= count, luma += count) {
        count = (size_t)min_u64(bytes, COUNT_OF(pairs));
        if (!fread(pairs, count * sizeof *pairs, 1, reader->file))
            return false;
        for (size_t i = 0; i < count; i++)
            luma[i] = pairs[i][0];
    }
    return true;
}

static bool read_planes(const stereo_video_reader *reader, uint8_t *left, uint8_t *right) {
    const size_t row = reader->info.view_bytes / (size_t)reader->info.height;
    for (size_t at = 0; at < reader->info.view_bytes; at += row)
        if (!read_luma(reader, left + at, row) || !read_luma(reader, right + at, row))
            return false;
    uint8_t unused[CHUNK_BYTES];
    for (uint64_t rest = reader->bytes_after_luma, part; rest; rest -= part) {
        part = rest < sizeof unused ? rest : sizeof unused;
        if (!fread(unused, (size_t)part, 1, reader->file))
            return false;
    }
    return true;
}

static void to_host_order(uint16_t *samples, size_t bytes) {
    for (size_t i = 0; BYTE_ORDER != LITTLE_ENDIAN && i < bytes / 2; i++)
        samples[i] = le16toh(samples[i]);
}

static stereo_status frame_failure(const stereo_video_reader *reader, stereo_error *error) {
    int64_t number = reader->frames_read + 1;
    if (ferror(reader->file))
        return FAIL(error, STEREO_ERROR_READ, "cannot read frame %" PRId64 ": %s; check the input",
                    number, strerror(errno));
    if (feof(reader->file))
        return FAIL(error, STEREO_ERROR_READ,
                    "frame %" PRId64
                    " is cut short; check what made the input, which ended early%s",
                    number, reader->info.raw ? ", and the size and format that --raw gives" : "");
    return FAIL(error, STEREO_ERROR_READ,
                "frame %" PRId64 " does not start with FRAME, so the header does not fit the "
                "frames; " Y4M_REMEDY,
                number);
}

static bool is_at_end(FILE *file) {
    return ungetc(getc(file), file) == EOF && feof(file);
}

static bool read_mark(stereo_video_reader *reader) {
    return reader->info.raw || (read_line(reader->file, reader->line) &&
                                strncmp(reader->line, FRAME_MARK, strlen(FRAME_MARK)) == 0);
}

stereo_status stereo_video_read(stereo_video_reader *reader, void *left, void *right,
                                stereo_error *error) {
    if (!reader || !left || !right)
        return missing_argument(reader ? "memory for a view" : "reader", error);
    if (is_at_end(reader->file))
        return FAIL(error, STEREO_END_OF_VIDEO, "the video has no %s",
                    reader->frames_read ? "more frames" : "frames; check what made it");
    if (!read_mark(reader) || !read_planes(reader, left, right))
        return frame_failure(reader, error);
    const size_t signature = strlen(Y4M_SIGNATURE);
    if (reader->info.raw && !reader->frames_read && reader->info.view_bytes >= signature &&
        memcmp(left, Y4M_SIGNATURE, signature) == 0)
        return FAIL(error, STEREO_ERROR_READ, "the input is YUV4MPEG2; leave --raw out");
    reader->frames_read++;
    if (reader->info.sample == STEREO_SAMPLE_UINT16) {
        to_host_order(left, reader->info.view_bytes);
        to_host_order(right, reader->info.view_bytes);
    }
    return STEREO_OK;
}

const char *stereo_video_tags(const stereo_video_reader *reader) {
    const char *space = reader ? strchr(reader->line, ' ') : NULL;
    return space ? space + 1 : "";
}
