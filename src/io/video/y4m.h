/* YUV4MPEG2: side-by-side frames in, maps out. A stream is a line of tags, then frames, each a line
 * that starts with FRAME and the bare planes. */
#ifndef STEREO_IO_VIDEO_Y4M_H
#define STEREO_IO_VIDEO_Y4M_H

#include "io/draw/canvas.h"
#include "io/image/pair.h"
#include "io/maps/disparity_file.h"

typedef struct y4m_ratio {
    int numerator, denominator; /* 0:0 is unknown */
} y4m_ratio;

typedef struct y4m_reader {
    FILE *file;
    int view_width, height, sample_bytes;
    uint64_t bytes_after_luma;
    y4m_ratio rate, aspect;
    int64_t frames_read;
} y4m_reader;

bool y4m_read_header(y4m_reader *reader, FILE *file, stereo_error *error);

/* The room that each view needs while a frame is read. */
static inline size_t y4m_view_bytes(const y4m_reader *reader) {
    return (size_t)reader->view_width * (size_t)reader->height * (size_t)reader->sample_bytes;
}

typedef enum y4m_result {
    Y4M_FRAME,
    Y4M_END,
    Y4M_FAILED
} y4m_result;

/* Reads the luma's halves into the room at pair->left.grey and pair->right.grey, and leaves the 8
 * bits that would be matched of the same pair in files. Waits for no byte of the next frame. */
y4m_result y4m_read_frame(y4m_reader *reader, image_pair *pair, stereo_error *error);

/* Writes 16-bit grey with the values of a disparity PNG, or a preview in 4:4:4. */
typedef struct y4m_writer {
    FILE *file;
    canvas preview; /* zeroed if there is none */
    int width, height;
    void *planes;
} y4m_writer;

/* `map` gives the size and range of all frames. These two fail with errno set. Call y4m_writer_free
 * whatever the result. */
bool y4m_write_header(y4m_writer *writer, FILE *file, const y4m_reader *source,
                      const disparity_map *map, bool as_preview);
/* Flushes the frame. */
bool y4m_write_frame(y4m_writer *writer, const disparity_map *map);

void y4m_writer_free(y4m_writer *writer);

#endif
