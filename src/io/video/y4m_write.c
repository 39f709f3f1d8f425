/* Writing results as YUV4MPEG2: 16-bit grey with the values of a PNG, or a preview in 4:4:4. */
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
    bool is_preview;
    stereo_video_info source;

    /* Set by the first frame. */
    int width, height; /* of the video */
    void *planes;
    stereo_encoding encoding;
    canvas preview;

    disparity_map previous; /* only its size and range are used */
};

static size_t plane_samples(const stereo_video_writer *writer) {
    return (size_t)writer->width * (size_t)writer->height;
}

static size_t frame_bytes(const stereo_video_writer *writer) {
    return plane_samples(writer) * (writer->is_preview ? 3 : sizeof(uint16_t));
}

static bool allocate_planes(stereo_video_writer *writer, disparity_map map) {
    writer->width = map.width;
    writer->height = map.height;
    if (writer->is_preview) {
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
                   source->aspect[1],
                   writer->is_preview ? "C444 XCOLORRANGE=LIMITED" : "Cmono16 XCOLORRANGE=FULL") >
           0;
}

static void encode_values(const stereo_video_writer *writer, disparity_map map) {
    const int scale = writer->encoding.scale, offset = writer->encoding.offset;
    uint16_t *sample = writer->planes;
    for (int y = 0; y < map.height; y++)
        for (int x = 0; x < map.width; x++)
            *sample++ = htole16(encode_disparity(scale, offset, fixed_disparity(map, x, y)));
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

static void encode_frame(stereo_video_writer *writer, disparity_map map, bool is_first,
                         const stereo_log *log) {
    const bool new_range = is_first || map.lowest != writer->previous.lowest ||
                           map.highest != writer->previous.highest;
    writer->previous = map;
    if (writer->is_preview) {
        if (new_range)
            preview_draw_video_legend(&writer->preview, map);
        preview_draw_video_frame(&writer->preview, map);
        encode_colours(writer);
    } else {
        if (new_range)
            warn_of_range(writer, map, is_first, log);
        encode_values(writer, map);
    }
}

stereo_status stereo_video_write(stereo_video_writer *writer, const stereo_result *result,
                                 const stereo_log *log, stereo_error *error) {
    if (!writer || !result)
        return missing_argument(writer ? "result" : "writer", error);
    const disparity_map map = disparity_map_of(result);
    const bool is_first = !writer->planes;
    if (is_first) {
        if (!allocate_planes(writer, map))
            return out_of_memory(error);
        writer->encoding = encoding_for_range(result->params);
    } else if (map.width != writer->previous.width || map.height != writer->previous.height) {
        return FAIL(error, STEREO_ERROR_SIZE,
                    "a map of %dx%d cannot follow those of %dx%d; start another video", map.width,
                    map.height, writer->previous.width, writer->previous.height);
    }
    encode_frame(writer, map, is_first, log);
    if ((!is_first || write_header(writer)) && fputs("FRAME\n", writer->file) != EOF &&
        fwrite(writer->planes, frame_bytes(writer), 1, writer->file) && fflush(writer->file) == 0)
        return STEREO_OK;
    const int code = errno;
    return FAIL(error, write_status(code), "cannot write the video: %s; check where it goes",
                strerror(code));
}

stereo_status stereo_video_writer_create(FILE *file, stereo_file_kind kind,
                                         const stereo_video_info *source,
                                         stereo_video_writer **writer, stereo_error *error) {
    if (!writer)
        return missing_argument("place for the writer", error);
    *writer = NULL;
    if (!file)
        return missing_argument("file", error);
    if (kind != STEREO_FILE_DISPARITY && kind != STEREO_FILE_PREVIEW)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "a video holds STEREO_FILE_DISPARITY or STEREO_FILE_PREVIEW; choose one");
    stereo_video_writer made = {.file = file, .is_preview = kind == STEREO_FILE_PREVIEW};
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
