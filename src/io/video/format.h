/* What a video's frames hold, from a YUV4MPEG2 header or from the user's words. */
#ifndef STEREO_IO_VIDEO_FORMAT_H
#define STEREO_IO_VIDEO_FORMAT_H

#include <stdbool.h>

#include <stereo/video.h>

#define Y4M_SIGNATURE "YUV4MPEG2 "
#define Y4M_REMEDY "make the input with ffmpeg -i INPUT -pix_fmt gray -f yuv4mpegpipe -"

/* What comes with the luma, which alone is used. */
typedef struct chroma_layout {
    const char *name;
    int further_planes, step_x, step_y;
    bool interleaved; /* a byte of chroma follows each of luma */
} chroma_layout;

typedef struct video_format {
    int width, height, bits; /* the width holds both views */
    const chroma_layout *layout;
    int rate[2], aspect[2];
    bool raw;
} video_format;

/* Fails on a line that is too long or has no end. */
bool read_line(FILE *file, char line[STEREO_MAX_VIDEO_LINE]);

bool read_y4m_header(FILE *file, video_format *parsed, stereo_error *error);

/* Takes WxH:FORMAT. */
bool parse_raw_format(const char *text, video_format *parsed, stereo_error *error);

#endif
