/* Writing an image whose rows are made as they are needed. */
#ifndef STEREO_IO_IMAGE_RASTER_H
#define STEREO_IO_IMAGE_RASTER_H

#include "io/image/image.h"
#include "io/output.h"

typedef struct raster raster;
struct raster {
    int width, height;
    const void *source;
    void (*fill_row)(const raster *self, int y, void *row);
    const char *keyword, *formula; /* how to decode the values, where the format has room */
};

/* Rows hold floats. */
bool write_pfm(output_file *file, const raster *rows, stereo_error *error);
bool write_tiff(output_file *file, const raster *rows, stereo_error *error);

typedef enum png_samples {
    SAMPLES_GREY8,
    SAMPLES_RGB8,
    SAMPLES_GREY16 /* as put_png_sample leaves them */
} png_samples;

static inline void put_png_sample(uint8_t *row, int x, int value) {
    row[2 * x] = (uint8_t)(value >> 8);
    row[2 * x + 1] = (uint8_t)value;
}

bool write_png(output_file *file, const raster *rows, png_samples samples, stereo_error *error);

/* A PNG of an 8-bit picture: in colour if it has RGB, else grey. */
bool picture_write(output_file *file, const image *picture, stereo_error *error);

#endif
