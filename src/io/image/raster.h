/* Writing an image whose rows are made as they are needed. These fail with errno set. */
#ifndef STEREO_IO_IMAGE_RASTER_H
#define STEREO_IO_IMAGE_RASTER_H

#include <stdio.h>

#include "io/image/image.h"

typedef struct raster raster;
struct raster {
    int width, height;
    const void *source;
    void (*fill_row)(const raster *self, int y, void *row); /* on several threads at once */
    const char *keyword, *formula; /* how to decode the values, where the format has room */
};

/* Rows hold floats. */
bool write_pfm(FILE *file, const raster *rows);
bool write_tiff(FILE *file, const raster *rows);
bool write_npy(FILE *file, const raster *rows); /* with NaN for all that is not finite */

typedef enum png_samples {
    SAMPLES_GREY8,
    SAMPLES_RGB8,
    SAMPLES_GREY16 /* as put_png_sample leaves them */
} png_samples;

static inline void put_png_sample(uint8_t *row, int x, int value) {
    row[2 * x] = (uint8_t)(value >> 8);
    row[2 * x + 1] = (uint8_t)value;
}

bool write_png(FILE *file, const raster *rows, png_samples samples);

/* The picture is 8-bit grey or RGB. */
bool write_png_picture(FILE *file, const stereo_image *picture);

#endif
