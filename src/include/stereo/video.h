/* libstereo-io for video: YUV4MPEG2 or headerless streams, with side-by-side frames in and maps
 * out.
 *
 * Nothing is allocated after the first frame. The caller opens and closes the FILE, and uses a
 * reader or writer from one thread at a time. */
#ifndef STEREO_VIDEO_H
#define STEREO_VIDEO_H

#include <stdio.h>

#include <stereo/io.h>

#ifdef __cplusplus
extern "C" {
#endif

#define STEREO_MAX_VIDEO_LINE 1024 /* bytes of a header, or of the line before a frame */

typedef struct stereo_video_info {
    uint32_t size;
    stereo_sample sample;
    int width, height;      /* of one view, which is grey */
    int bits;               /* of a sample, as the header states them: 8 to 16 */
    size_t view_bytes;      /* of one view, with packed rows */
    int rate[2], aspect[2]; /* frames a second and a pixel's shape, as fractions; 0/0 is unknown */
    int raw;                /* 1: there is no header, and nothing between the frames */
} stereo_video_info;

typedef struct stereo_video_reader stereo_video_reader;

/* Reads the header into `info`. After a failure *reader is NULL. */
STEREO_API stereo_status stereo_video_reader_create(FILE *file, stereo_video_reader **reader,
                                                    stereo_video_info *info, stereo_error *error);

/* For headerless frames with packed rows. `format` is "WxH:FORMAT": the size of both views
 * together, and GRAY8, GRAY16 (little-endian), YUYV or NV12. NULL means YUV4MPEG2. */
STEREO_API stereo_status stereo_video_reader_create_raw(FILE *file, const char *format,
                                                        stereo_video_reader **reader,
                                                        stereo_video_info *info,
                                                        stereo_error *error);

/* Reads the next frame's views into view_bytes of memory each, or returns STEREO_END_OF_VIDEO. It
 * waits for no byte of the frame after. Its thread may be cancelled meanwhile. */
STEREO_API stereo_status stereo_video_read(stereo_video_reader *reader, void *left, void *right,
                                           stereo_error *error);

/* What followed "FRAME " before the frame that was read last, such as a timestamp; often "". It is
 * valid until the next read. */
STEREO_API const char *stereo_video_tags(const stereo_video_reader *reader);

/* NULL is ignored. */
STEREO_API void stereo_video_reader_destroy(stereo_video_reader *reader);

typedef struct stereo_video_writer stereo_video_writer;

/* STEREO_FILE_DISPARITY, _DEPTH and _CONFIDENCE give grey with the values of their PNGs, and
 * STEREO_FILE_PREVIEW colours with a legend. `source` lends its rate, aspect and `raw`, and may be
 * NULL. After a failure *writer is NULL. */
STEREO_API stereo_status stereo_video_writer_create(FILE *file, stereo_file_kind kind,
                                                    const stereo_video_info *source,
                                                    stereo_video_writer **writer,
                                                    stereo_error *error);

/* Writes and flushes a frame. The first brings the header, and fixes the size. The first that is
 * not blind fixes the encoding (stereo_file_encoding of its params). Later disparities that the
 * encoding cannot hold become invalid, with a warning. */
STEREO_API stereo_status stereo_video_write(stereo_video_writer *writer,
                                            const stereo_result *result, const stereo_log *log,
                                            stereo_error *error);

/* The same, with one line of tags after "FRAME ", unless the video is raw. */
STEREO_API stereo_status stereo_video_write_tagged(stereo_video_writer *writer,
                                                   const stereo_result *result, const char *tags,
                                                   const stereo_log *log, stereo_error *error);

/* NULL is ignored. */
STEREO_API void stereo_video_writer_destroy(stereo_video_writer *writer);

#ifdef __cplusplus
}
#endif

#endif
