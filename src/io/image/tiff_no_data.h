/* GDAL's TIFF tag for the value that marks missing samples. */
#ifndef STEREO_IO_IMAGE_TIFF_NO_DATA_H
#define STEREO_IO_IMAGE_TIFF_NO_DATA_H

#include "io/image/image.h"
#include "io/image/tiff_stream.h"

/* NaN if the file has none. */
double tiff_no_data(TIFF *tiff);

/* `value` is a number as text, such as "inf". */
bool tiff_set_no_data(TIFF *tiff, const char *value);

/* In an image of floats, makes NaN of the pixels that have this value in every channel. */
void blank_no_data(const stereo_image *image, double value);

#endif
