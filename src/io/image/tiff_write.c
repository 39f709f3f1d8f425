#include <stdlib.h>
#include <string.h>

#include "io/image/image_file.h"
#include "io/image/raster.h"
#include "io/image/seekable.h"
#include "io/image/tiff_no_data.h"

static void describe_floats(TIFF *tiff, const raster *rows) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, rows->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, rows->height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 32);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(tiff, 0));
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, rows->formula);
}

static bool write_seekable(FILE *file, const raster *rows) {
    tiff_stream stream = {.file = file};
    TIFF *tiff = tiff_open(&stream, "w");
    if (!tiff)
        return false;
    describe_floats(tiff, rows);
    float *row = malloc((size_t)rows->width * sizeof *row);
    bool done = row && tiff_set_no_data(
                           tiff, strcmp(rows->formula, DEPTH_NAN_FORMULA) == 0 ? "nan" : "inf");
    for (int y = 0; done && y < rows->height; y++) {
        rows->fill_row(rows, y, row);
        done = TIFFWriteScanline(tiff, row, (uint32_t)y, 0) == 1;
    }
    done = done && TIFFFlush(tiff);
    TIFFClose(tiff);
    free(row);
    return done;
}

bool write_tiff(FILE *file, const raster *rows) {
    if (is_seekable(file))
        return write_seekable(file, rows);
    FILE *copy = tmpfile();
    bool done = copy && write_seekable(copy, rows) && fseeko(copy, 0, SEEK_SET) == 0 &&
                copy_stream(copy, file);
    if (copy)
        fclose(copy);
    return done;
}
