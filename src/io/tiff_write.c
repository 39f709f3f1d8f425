#include <stdlib.h>

#include "io/disparity_file.h"
#include "io/seekable.h"
#include "io/tiff_stream.h"

static void describe_floats(TIFF *tiff, const disparity_map *map) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, map->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, map->height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 32);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(tiff, 0));
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, FLOAT_FORMULA);
}

static bool write_seekable(FILE *file, const disparity_map *map) {
    tiff_stream stream = {.file = file};
    TIFF *tiff = tiff_open(&stream, "w");
    if (!tiff)
        return false;
    describe_floats(tiff, map);
    float *row = malloc((size_t)map->width * sizeof *row);
    bool done = row != NULL;
    for (int y = 0; done && y < map->height; y++) {
        disparity_float_row(map, y, row);
        done = TIFFWriteScanline(tiff, row, (uint32_t)y, 0) == 1;
    }
    done = done && TIFFFlush(tiff);
    TIFFClose(tiff);
    free(row);
    return done;
}

bool write_disparity_tiff(output_file *file, const disparity_map *map, stereo_error *error) {
    if (is_seekable(file->stream))
        return write_seekable(file->stream, map) || output_failure(file, error);
    FILE *copy = tmpfile();
    bool done = (copy && write_seekable(copy, map) && fseeko(copy, 0, SEEK_SET) == 0 &&
                 copy_stream(copy, file->stream)) ||
                output_failure(file, error);
    if (copy)
        fclose(copy);
    return done;
}
