#include <math.h>
#include <stdlib.h>

#include "io/image/raster.h"

#define FLOAT_TYPE (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "<f4" : ">f4")

enum {
    DICT_BYTES = 118 /* after 10 bytes of preamble, so that the data is aligned to 64 */
};

static bool write_header(FILE *file, const raster *rows) {
    char dict[DICT_BYTES];
    snprintf(dict, sizeof dict, "{'descr': '%s', 'fortran_order': False, 'shape': (%d, %d), }",
             FLOAT_TYPE, rows->height, rows->width);
    return fprintf(file, "\x93NUMPY\1%c%c%c%-*s\n", 0, DICT_BYTES, 0, DICT_BYTES - 1, dict) > 0;
}

bool write_npy(FILE *file, const raster *rows) {
    const size_t width = (size_t)rows->width;
    float *row = malloc(width * sizeof *row);
    bool done = row && write_header(file, rows);
    for (int y = 0; done && y < rows->height; y++) {
        rows->fill_row(rows, y, row);
        for (size_t x = 0; x < width; x++)
            row[x] = isfinite(row[x]) ? row[x] : NAN;
        done = fwrite(row, sizeof *row, width, file) == width;
    }
    free(row);
    return done;
}
