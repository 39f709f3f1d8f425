/* Writing results as video: grey with the values of a PNG, or a preview in 4:4:4. */
#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <stereo/video.h>

#include "core/integer.h"
#include "io/arguments.h"
#include "io/draw/preview.h"
#include "io/log.h"
#include "io/maps/encoding.h"

struct stereo_video_writer {
    FILE *file;
    stereo_file_kind kind;
    stereo_video_info source;

    /* Set by the first frame. */
    int width, height; /* of the video */
    void *planes;
    stereo_encoding encoding; /* its scale is 0 while every frame has been blind */
    canvas preview;

    disparity_map previous; /* only its size and range are used */
};

static const struct {
    size_t pixel_bytes;
    const char *tags;
} KINDS[] = {[STEREO_FILE_DISPARITY] = {2, "Cmono16 XCOLORRANGE=FULL"},
             [STEREO_FILE_PREVIEW] = {3, "C444 XCOLORRANGE=LIMITED"},
             [STEREO_FILE_CONFIDENCE] = {1, "Cmono XCOLORRANGE=FULL"},
             [STEREO_FILE_DEPTH] = {2, "Cmono16 XCOLORRANGE=FULL"}};

static size_t plane_samples(const stereo_video_writer *writer) {
    return (size_t)writer->width * (size_t)writer->height;
}

static size_t frame_bytes(const stereo_video_writer *writer) {
    return plane_samples(writer) * KINDS[writer->kind].pixel_bytes;
}

static bool allocate_planes(stereo_video_writer *writer, disparity_map map) {
    writer->width = map.width;
    writer->height = map.height;
    if (writer->kind == STEREO_FILE_PREVIEW) {
        free(writer->preview.pixels); /* of an attempt that failed */
        if (!preview_begin(&writer->preview, map))
            return false;
        /* Most video codecs take only even sides. */
        writer->width = round_up(writer->preview.width, 2);
        writer->height = round_up(writer->preview.height, 2);
    }
    writer->planes = malloc(frame_bytes(writer));
    return writer->planes != NULL;
}

static bool write_header(const stereo_video_writer *writer) {
    const stereo_video_info *source = &writer->source;
    return fprintf(writer->file, "YUV4MPEG2 W%d H%d F%d:%d Ip A%d:%d %s\n", writer->width,
                   writer->height, source->rate[0], source->rate[1], source->aspect[0],
                   source->aspect[1], KINDS[writer->kind].tags) > 0;
}

static void encode_values(const stereo_video_writer *writer, disparity_map map) {
    const int scale = writer->encoding.scale, offset = writer->encoding.offset;
    uint16_t *sample = writer->planes;
    for (int y = 0; y < map.height; y++)
        for (int x = 0; x < map.width; x++)
            *sample++ = htole16(encode_disparity(scale, offset, fixed_disparity(map, x, y)));
}

static void encode_depths(const stereo_video_writer *writer, const float *metres) {
    uint16_t *samples = writer->planes;
    for (size_t i = 0, count = plane_samples(writer); i < count; i++)
        samples[i] = htole16(encode_depth(metres[i]));
}

/* BT.601 in limited range, which is what readers take the format to hold. */
static void encode_colours(const stereo_video_writer *writer) {
    const canvas *picture = &writer->preview;
    uint8_t *luma = writer->planes, *cb = luma + plane_samples(writer);
    uint8_t *cr = cb + plane_samples(writer);
    for (int y = 0, width = writer->width, last_x = picture->width - 1; y < writer->height; y++) {
        const colour *row =
            picture->pixels + (size_t)min_int(y, picture->height - 1) * (size_t)picture->width;
        for (int x = 0; x < width; x++) {
            const uint8_t *rgb = row[min_int(x, last_x)].channel;
            int red = rgb[0], green = rgb[1], blue = rgb[2];
            *luma++ = (uint8_t)((66 * red + 129 * green + 25 * blue + (16 << 8) + 128) >> 8);
            *cb++ = (uint8_t)((-38 * red - 74 * green + 112 * blue + (128 << 8) + 128) >> 8);
            *cr++ = (uint8_t)((112 * red - 94 * green - 18 * blue + (128 << 8) + 128) >> 8);
        }
    }
}

static void warn_of_range(const stereo_video_writer *writer, disparity_map map, bool is_first,
                          const stereo_log *log) {
    const stereo_encoding encoding = writer->encoding;
    if (is_first && !is_kitti_encoding(encoding))
        log_warning(log, "the range %d to %d does not fit KITTI's encoding; decode the video as %s",
                    map.lowest, map.highest, encoding.formula);
    if (map.lowest < encoding.offset ||
        (map.highest - encoding.offset) * encoding.scale > UINT16_MAX)
        log_warning(log,
                    "the range is now %d to %d, and what the first frame's encoding cannot hold is "
                    "invalid (%s); fix the range with --min-disparity and --disparities",
                    map.lowest, map.highest, encoding.formula);
}

static void encode_disparities(stereo_video_writer *writer, const stereo_result *result,
                               bool new_range, const stereo_log *log) {
    if (result->finding == STEREO_FINDING_BLIND) {
        memset(writer->planes, 0, frame_bytes(writer)); /* invalid in every encoding */
        return;
    }
    const bool is_first = !writer->encoding.scale;
    if (is_first)
        writer->encoding = encoding_for_range(result->params);
    if (is_first || new_range)
        warn_of_range(writer, writer->previous, is_first, log);
    encode_values(writer, writer->previous);
}

static void encode_frame(stereo_video_writer *writer, const stereo_result *result, bool is_first,
                         const stereo_log *log) {
    const disparity_map map = disparity_map_of(result);
    const bool new_range = is_first || map.lowest != writer->previous.lowest ||
                           map.highest != writer->previous.highest;
    writer->previous = map;
    switch (writer->kind) {
    case STEREO_FILE_PREVIEW:
        if (new_range)
            preview_draw_video_legend(&writer->preview, map);
        preview_draw_video_frame(&writer->preview, map);
        encode_colours(writer);
        break;
    case STEREO_FILE_CONFIDENCE:
        memcpy(writer->planes, result->confidence, frame_bytes(writer));
        break;
    case STEREO_FILE_DEPTH:
        encode_depths(writer, result->depth);
        break;
    default:
        encode_disparities(writer, result, new_range, log);
    }
}

static stereo_status check_frame(const stereo_video_writer *writer, const stereo_result *result,
                                 const char *tags, stereo_error *error) {
    if (!writer || !result || !tags)
        return missing_argument(!writer   ? "writer"
                                : !result ? "result"
                                          : "text of the tags",
                                error);
    if ((writer->kind == STEREO_FILE_DEPTH && !result->depth) ||
        (writer->kind == STEREO_FILE_CONFIDENCE && !result->confidence))
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "the result lacks what this video holds; add it to the processor's outputs");
    if (strchr(tags, '\n'))
        return FAIL(error, STEREO_ERROR_ARGUMENT, "a frame's tags must be one line");
    const disparity_map *first = &writer->previous;
    if (writer->planes && (result->width != first->width || result->height != first->height))
        return FAIL(error, STEREO_ERROR_SIZE,
                    "a map of %dx%d cannot follow those of %dx%d; start another video",
                    result->width, result->height, first->width, first->height);
    return STEREO_OK;
}

static bool write_lines(const stereo_video_writer *writer, bool is_first, const char *tags) {
    return writer->source.raw || ((!is_first || write_header(writer)) &&
                                  fprintf(writer->file, "FRAME%s%s\n", *tags ? " " : "", tags) > 0);
}

stereo_status stereo_video_write_tagged(stereo_video_writer *writer, const stereo_result *result,
                                        const char *tags, const stereo_log *log,
                                        stereo_error *error) {
    const stereo_status status = check_frame(writer, result, tags, error);
    if (status)
        return status;
    const bool is_first = !writer->planes;
    if (is_first && !allocate_planes(writer, disparity_map_of(result)))
        return out_of_memory(error);
    if (is_first && writer->source.raw && writer->kind == STEREO_FILE_PREVIEW)
        log_warning(log,
                    "with their legend, the raw frames are %dx%d; read them as Y444 or yuv444p",
                    writer->width, writer->height);
    encode_frame(writer, result, is_first, log);
    if (write_lines(writer, is_first, tags) &&
        fwrite(writer->planes, frame_bytes(writer), 1, writer->file) && fflush(writer->file) == 0)
        return STEREO_OK;
    const int code = errno;
    return FAIL(error, write_status(code), "cannot write the video: %s; check where it goes",
                strerror(code));
}

stereo_status stereo_video_write(stereo_video_writer *writer, const stereo_result *result,
                                 const stereo_log *log, stereo_error *error) {
    return stereo_video_write_tagged(writer, result, "", log, error);
}

stereo_status stereo_video_writer_create(FILE *file, stereo_file_kind kind,
                                         const stereo_video_info *source,
                                         stereo_video_writer **writer, stereo_error *error) {
    if (!writer)
        return missing_argument("place for the writer", error);
    *writer = NULL;
    if (!file)
        return missing_argument("file", error);
    if ((size_t)kind >= COUNT_OF(KINDS))
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "a video holds disparity, a preview, confidence or depth; choose one");
    stereo_video_writer made = {.file = file, .kind = kind};
    if (source &&
        accept_struct("stereo_video_info", source, &made.source, sizeof made.source, error))
        return STEREO_ERROR_ARGUMENT;
    *writer = malloc(sizeof made);
    if (!*writer)
        return out_of_memory(error);
    **writer = made;
    return STEREO_OK;
}

void stereo_video_writer_destroy(stereo_video_writer *writer) {
    if (!writer)
        return;
    free(writer->preview.pixels);
    free(writer->planes);
    free(writer);
}
