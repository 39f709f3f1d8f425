#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/integer.h"
#include "io/video/y4m.h"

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
    y4m_ratio rate, aspect;
} header;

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

static bool parse_ratio(const char *text, y4m_ratio *ratio) {
    text = scan_number(text, ':', &ratio->numerator);
    return text && scan_number(text, 0, &ratio->denominator);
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
        return parse_ratio(tag + 1, &parsed->rate);
    case 'A':
        return parse_ratio(tag + 1, &parsed->aspect);
    case 'C':
        return parse_layout(tag + 1, parsed);
    default:
        return true;
    }
}

static bool check_size(int width, int height, stereo_error *error) {
    if (!width || !height)
        return FAIL(error, false, "the video's header gives no width or no height; " REMEDY);
    if (width / 2 > STEREO_MAX_SIDE || height > STEREO_MAX_SIDE ||
        (int64_t)(width / 2) * height > STEREO_MAX_PIXELS)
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

bool y4m_read_header(y4m_reader *reader, FILE *file, stereo_error *error) {
    char line[MAX_LINE];
    bool whole = read_line(file, line);
    if (!*line && feof(file))
        return FAIL(error, false, "the input is empty; check the command that should make it");
    if (strncmp(line, SIGNATURE, strlen(SIGNATURE)) != 0)
        return FAIL(error, false, "the input is not YUV4MPEG2; " REMEDY);
    if (!whole)
        return FAIL(error, false, "the video's header is cut short or over %d bytes long; " REMEDY,
                    MAX_LINE - 2);
    header parsed = {.bits = 8, .layout = LAYOUTS};
    for (char *rest = line + strlen(SIGNATURE), *tag; (tag = strsep(&rest, " \r"));)
        if (!parse_tag(tag, &parsed))
            return FAIL(error, false, "cannot use the tag %.40s in the video's header; " REMEDY,
                        tag);
    if (!check_size(parsed.width, parsed.height, error))
        return false;
    int sample_bytes = divide_up(parsed.bits, 8);
    *reader =
        (y4m_reader){.file = file,
                     .view_width = parsed.width / 2,
                     .height = parsed.height,
                     .sample_bytes = sample_bytes,
                     .bytes_after_luma = (uint64_t)sample_bytes * parsed.layout->further_planes *
                                         divide_up(parsed.width, parsed.layout->step_x) *
                                         divide_up(parsed.height, parsed.layout->step_y),
                     .rate = parsed.rate,
                     .aspect = parsed.aspect};
    return true;
}

static bool read_planes(const y4m_reader *reader, uint8_t *left, uint8_t *right) {
    size_t row = (size_t)reader->view_width * (size_t)reader->sample_bytes;
    for (size_t at = 0; at < y4m_view_bytes(reader); at += row)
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

/* Puts the samples in the host's byte order, and says whether all are 8-bit values times 257. */
static bool take_deep_samples(image *view) {
    uint16_t *samples = view->grey, differing = 0;
    for (size_t i = 0, count = image_pixels(view); i < count; i++) {
        samples[i] = le16toh(samples[i]);
        differing |= (uint8_t)(samples[i] ^ samples[i] >> 8);
    }
    return !differing;
}

static void narrow(image_pair *pair) {
    bool left_is_shallow = take_deep_samples(&pair->left);
    pair->bits = 16;
    if (!take_deep_samples(&pair->right) || !left_is_shallow)
        pair_find_bits(pair);
    pair_narrow(pair);
}

static y4m_result frame_failure(const y4m_reader *reader, stereo_error *error) {
    int64_t number = reader->frames_read + 1;
    if (ferror(reader->file))
        return FAIL(error, Y4M_FAILED, "cannot read frame %" PRId64 ": %s; check the input", number,
                    strerror(errno));
    if (feof(reader->file))
        return FAIL(error, Y4M_FAILED,
                    "frame %" PRId64 " is cut short; check what made the input, which ended early",
                    number);
    return FAIL(error, Y4M_FAILED,
                "frame %" PRId64 " does not start with FRAME, so the header does not fit the "
                "frames; " REMEDY,
                number);
}

y4m_result y4m_read_frame(y4m_reader *reader, image_pair *pair, stereo_error *error) {
    char line[MAX_LINE];
    bool whole = read_line(reader->file, line);
    if (!*line && feof(reader->file))
        return Y4M_END;
    if (!whole || strncmp(line, "FRAME", 5) != 0 ||
        !read_planes(reader, pair->left.grey, pair->right.grey))
        return frame_failure(reader, error);
    reader->frames_read++;
    pair->left.width = pair->right.width = reader->view_width;
    pair->left.height = pair->right.height = reader->height;
    pair->left.sample_bytes = pair->right.sample_bytes = reader->sample_bytes;
    pair->bits = 8;
    if (reader->sample_bytes == 2)
        narrow(pair);
    return Y4M_FRAME;
}
