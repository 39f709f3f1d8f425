#include "io/video/format.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/integer.h"
#include "io/arguments.h"
#include "io/image/image.h"

/* A C tag is one of these names, and for deep samples their bits, as in 420p10. */
static const chroma_layout LAYOUTS[] = {
    {"420jpeg", 2, 2, 2, false},  {"420mpeg2", 2, 2, 2, false}, {"420paldv", 2, 2, 2, false},
    {"420", 2, 2, 2, false},      {"411", 2, 4, 1, false},      {"422", 2, 2, 1, false},
    {"444alpha", 3, 1, 1, false}, {"444", 2, 1, 1, false},      {"mono", 0, 1, 1, false}};

bool read_line(FILE *file, char line[STEREO_MAX_VIDEO_LINE]) {
    if (!fgets(line, STEREO_MAX_VIDEO_LINE, file))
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

static bool parse_layout(const char *text, video_format *parsed) {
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

static bool parse_tag(const char *tag, video_format *parsed) {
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
        return FAIL(error, false, "the video's header gives no width or no height; " Y4M_REMEDY);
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

bool read_y4m_header(FILE *file, video_format *parsed, stereo_error *error) {
    char line[STEREO_MAX_VIDEO_LINE];
    bool whole = read_line(file, line);
    if (!*line && feof(file))
        return FAIL(error, false, "the input is empty; check the command that should make it");
    if (strncmp(line, Y4M_SIGNATURE, strlen(Y4M_SIGNATURE)) != 0)
        return FAIL(
            error, false,
            "the input is not YUV4MPEG2; describe headerless frames with --raw, or " Y4M_REMEDY);
    if (!whole)
        return FAIL(error, false,
                    "the video's header is cut short or over %d bytes long; " Y4M_REMEDY,
                    STEREO_MAX_VIDEO_LINE - 2);
    *parsed = (video_format){.bits = 8, .layout = LAYOUTS};
    for (char *rest = line + strlen(Y4M_SIGNATURE), *tag; (tag = strsep(&rest, " \r"));)
        if (!parse_tag(tag, parsed))
            return FAIL(error, false, "cannot use the tag %.40s in the video's header; " Y4M_REMEDY,
                        tag);
    return check_size(parsed->width, parsed->height, error);
}

bool parse_raw_format(const char *text, video_format *parsed, stereo_error *error) {
    /* By GStreamer's names, and those of V4L2 and ffmpeg. */
    static const struct {
        chroma_layout layout;
        int bits;
    } FORMATS[] = {{{"GRAY8", 0, 1, 1, false}, 8},      {{"GREY", 0, 1, 1, false}, 8},
                   {{"gray", 0, 1, 1, false}, 8},       {{"GRAY16", 0, 1, 1, false}, 16},
                   {{"GRAY16_LE", 0, 1, 1, false}, 16}, {{"gray16le", 0, 1, 1, false}, 16},
                   {{"YUYV", 0, 1, 1, true}, 8},        {{"YUY2", 0, 1, 1, true}, 8},
                   {{"yuyv422", 0, 1, 1, true}, 8},     {{"NV12", 2, 2, 2, false}, 8}};
    *parsed = (video_format){.raw = true};
    const char *rest = scan_number(text, 'x', &parsed->width);
    rest = rest ? scan_number(rest, ':', &parsed->height) : NULL;
    for (size_t i = 0; rest && parsed->width && parsed->height && i < COUNT_OF(FORMATS); i++)
        if (strcasecmp(rest, FORMATS[i].layout.name) == 0) {
            parsed->layout = &FORMATS[i].layout;
            parsed->bits = FORMATS[i].bits;
            return check_size(parsed->width, parsed->height, error);
        }
    return FAIL(error, false,
                "cannot use '%.40s' for raw frames; give the size of both views together and "
                "GRAY8, GRAY16, YUYV or NV12, as in 1280x480:YUYV",
                text);
}
