/* Reading YUV4MPEG2: a line of tags, then frames, each a line that starts with FRAME and the bare
 * planes. Only the luma is used. */
#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include <stereo/video.h>

#include "core/integer.h"
#include "io/arguments.h"
#include "io/image/image.h"

#define SIGNATURE "YUV4MPEG2 "
#define REMEDY "make the input with ffmpeg -i INPUT -pix_fmt gray -f yuv4mpegpipe -"

enum {
    MAX_LINE = 1024
};

/* A C tag is one of these names, and for deep samples their bits, as in 420p10. */
static const struct layout {
    const char *name;
    int further_planes, step_x, step_y;
} LAYOUTS[] = {{"420jpeg", 2, 2, 2},  {"420mpeg2", 2, 2, 2}, {"420paldv", 2, 2, 2},
               {"420", 2, 2, 2},      {"411", 2, 4, 1},      {"422", 2, 2, 1},
               {"444alpha", 3, 1, 1}, {"444", 2, 1, 1},      {"mono", 0, 1, 1}};

typedef struct header {
    int width, height, bits;
    const struct layout *layout;
    int rate[2], aspect[2];
} header;

struct stereo_video_reader {
    FILE *file;
    stereo_video_info info;
    uint64_t bytes_after_luma;
    int64_t frames_read;
};

/* Fails on a line that is too long or has no end. */
static bool read_line(FILE *file, char line[MAX_LINE]) {
    if (!fgets(line, MAX_LINE, file))
        *line = 0;
    char *end = strchr(line, '\n');
    if (end)
        *end = 0;
    return end != NULL;
}

/* Reads digits that must be followed by `after`. Returns the text beyond that, or NULL. */
static const char *scan_number(const char *text, char after, int *value) {
    size_t digits = strspn(text, "0123456789");
    long long number = strtoll(text, NULL, 10);
    *value = (int)number;
    return digits && text[digits] == after && number <= INT_MAX ? text + digits + 1 : NULL;
}

static bool parse_ratio(const char *text, int ratio[2]) {
    text = scan_number(text, ':', &ratio[0]);
    return text && scan_number(text, 0, &ratio[1]);
}

static bool parse_layout(const char *text, header *parsed) {
    for (size_t i = 0; i < sizeof LAYOUTS / sizeof *LAYOUTS; i++) {
        size_t length = strlen(LAYOUTS[i].name);
        if (strncmp(text, LAYOUTS[i].name, length) != 0)
            continue;
        const char *depth = text + length;
        parsed->layout = &LAYOUTS[i];
        parsed->bits = 8;
        return !*depth || (scan_number(depth + (*depth == 'p'), 0, &parsed->bits) &&
                           parsed->bits >= 8 && parsed->bits <= 16);
    }
    return false;
}

static bool parse_tag(const char *tag, header *parsed) {
    switch (*tag) {
    case 'W':
        return scan_number(tag + 1, 0, &parsed->width);
    case 'H':
        return scan_number(tag + 1, 0, &parsed->height);
    case 'F':
        return parse_ratio(tag + 1, parsed->rate);
    case 'A':
        return parse_ratio(tag + 1, parsed->aspect);
    case 'C':
        return parse_layout(tag + 1, parsed);
    default:
        return true;
    }
}

static bool check_size(int width, int height, stereo_error *error) {
    if (!width || !height)
        return FAIL(error, false, "the video's header gives no width or no height; " REMEDY);
    if (!size_within_limits((uint64_t)width / 2, (uint64_t)height))
        return FAIL(error, false,
                    "the video claims %dx%d pixels, which is too large: the limit for a view is %d "
                    "a side and %d megapixels; crop or shrink it",
                    width, height, STEREO_MAX_SIDE, STEREO_MAX_PIXELS / 1000000);
    if (width % 2)
        return FAIL(error, false,
                    "the video is %d pixels wide, an odd number, so it has no two equal halves; "
                    "crop it",
                    width);
    return true;
}

static bool read_header(FILE *file, header *parsed, stereo_error *error) {
    char line[MAX_LINE];
    bool whole = read_line(file, line);
    if (!*line && feof(file))
        return FAIL(error, false, "the input is empty; check the command that should make it");
    if (strncmp(line, SIGNATURE, strlen(SIGNATURE)) != 0)
        return FAIL(error, false, "the input is not YUV4MPEG2; " REMEDY);
    if (!whole)
        return FAIL(error, false, "the video's header is cut short or over %d bytes long; " REMEDY,
                    MAX_LINE - 2);
    *parsed = (header){.bits = 8, .layout = LAYOUTS};
    for (char *rest = line + strlen(SIGNATURE), *tag; (tag = strsep(&rest, " \r"));)
        if (!parse_tag(tag, parsed))
            return FAIL(error, false, "cannot use the tag %.40s in the video's header; " REMEDY,
                        tag);
    return check_size(parsed->width, parsed->height, error);
}

static stereo_video_reader reader_for(FILE *file, const header *parsed) {
    const int sample_bytes = divide_up(parsed->bits, 8), width = parsed->width / 2;
    const struct layout *layout = parsed->layout;
    return (stereo_video_reader){
        .file = file,
        .info = {.sample = sample_bytes == 2 ? STEREO_SAMPLE_UINT16 : STEREO_SAMPLE_UINT8,
                 .width = width,
                 .height = parsed->height,
                 .bits = parsed->bits,
                 .view_bytes = (size_t)width * (size_t)parsed->height * (size_t)sample_bytes,
                 .rate = {parsed->rate[0], parsed->rate[1]},
                 .aspect = {parsed->aspect[0], parsed->aspect[1]}},
        .bytes_after_luma = (uint64_t)sample_bytes * layout->further_planes *
                            divide_up(parsed->width, layout->step_x) *
                            divide_up(parsed->height, layout->step_y)};
}

stereo_status stereo_video_reader_create(FILE *file, stereo_video_reader **reader,
                                         stereo_video_info *info, stereo_error *error) {
    if (!reader)
        return missing_argument("place for the reader", error);
    *reader = NULL;
    if (!file)
        return missing_argument("file", error);
    if (check_struct("stereo_video_info", info, error))
        return STEREO_ERROR_ARGUMENT;
    header parsed;
    if (!read_header(file, &parsed, error))
        return STEREO_ERROR_READ;
    *reader = malloc(sizeof **reader);
    if (!*reader)
        return out_of_memory(error);
    **reader = reader_for(file, &parsed);
    return_struct(&(*reader)->info, sizeof *info, info);
    return STEREO_OK;
}

void stereo_video_reader_destroy(stereo_video_reader *reader) {
    free(reader);
}

static bool read_planes(const stereo_video_reader *reader, uint8_t *left, uint8_t *right) {
    const size_t row = reader->info.view_bytes / (size_t)reader->info.height;
    for (size_t at = 0; at < reader->info.view_bytes; at += row)
        if (!fread(left + at, row, 1, reader->file) || !fread(right + at, row, 1, reader->file))
            return false;
    uint8_t unused[16384];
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
                    "frame %" PRId64 " is cut short; check what made the input, which ended early",
                    number);
    return FAIL(error, STEREO_ERROR_READ,
                "frame %" PRId64 " does not start with FRAME, so the header does not fit the "
                "frames; " REMEDY,
                number);
}

stereo_status stereo_video_read(stereo_video_reader *reader, void *left, void *right,
                                stereo_error *error) {
    if (!reader || !left || !right)
        return missing_argument(reader ? "memory for a view" : "reader", error);
    char line[MAX_LINE];
    bool whole = read_line(reader->file, line);
    if (!*line && feof(reader->file))
        return FAIL(error, STEREO_END_OF_VIDEO, "the video has no %s",
                    reader->frames_read ? "more frames" : "frames; check what made it");
    if (!whole || strncmp(line, "FRAME", 5) != 0 || !read_planes(reader, left, right))
        return frame_failure(reader, error);
    reader->frames_read++;
    if (reader->info.sample == STEREO_SAMPLE_UINT16) {
        to_host_order(left, reader->info.view_bytes);
        to_host_order(right, reader->info.view_bytes);
    }
    return STEREO_OK;
}
