/* Reading an image file of any known format. */
#ifndef STEREO_IO_IMAGE_IMAGE_FILE_H
#define STEREO_IO_IMAGE_IMAGE_FILE_H

#include "io/image/image.h"

/* The keywords of the PNG text chunks that say how to decode a map. */
#define DISPARITY_KEYWORD "Disparity"
#define DEPTH_KEYWORD "Depth"

/* The descriptions of TIFFs that hold disparity or depth. */
#define FLOAT_FORMULA "disparity = value; +infinity is invalid"
#define DEPTH_NAN_FORMULA "metres = value; NaN is invalid"
#define DEPTH_FORMULA "metres = value; +infinity is invalid"

enum {
    FORMULA_BYTES = sizeof((stereo_encoding *)0)->formula
};

typedef enum image_purpose {
    READ_PICTURE,
    READ_MAP,   /* samples are never scaled */
    READ_HEADER /* as for a map, but stops before the pixels */
} image_purpose;

typedef struct image_file {
    stereo_image *image;         /* upright; NULL after a failure, and with READ_HEADER */
    int channels;                /* 1 or 3, once the header is read */
    int sample_bytes;            /* 1, 2, or 4 for floats */
    char formula[FORMULA_BYTES]; /* not with READ_PICTURE: how a map says to decode it, or empty */
    bool floats_may_be_picture;  /* as in a TIFF that is not one of our maps */
} image_file;

/* Reads a file or pipe. The caller frees found->image. */
stereo_status image_file_read(const char *path, image_purpose purpose, const stereo_log *log,
                              image_file *found, stereo_error *error);

/* As stereo_image_load, of a picture that starts so many bytes into the file. */
stereo_status picture_read_at(const char *path, int64_t start, const stereo_log *log,
                              stereo_image **image, stereo_error *error);

/* Whether the path holds an image that is not a map: neither a PFM, nor with a formula. */
bool file_is_picture(const char *path);

#endif
