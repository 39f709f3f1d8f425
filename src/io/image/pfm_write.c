#include <stdlib.h>

#include "io/image/raster.h"

/* The floats go out in the host's byte order, which the sign of the scale declares. */
#define PFM_SCALE (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-1.0" : "1.0")

bool write_pfm(FILE *file, const raster *rows) {
    size_t width = (size_t)rows->width;
    float *row = malloc(width * sizeof *row);
    bool done = row && fprintf(file, "Pf\n%d %d\n%s\n", rows->width, rows->height, PFM_SCALE) > 0;
    for (int y = rows->height - 1; done && y >= 0; y--) {
        rows->fill_row(rows, y, row);
        done = fwrite(row, sizeof *row, width, file) == width;
    }
    free(row);
    return done;
}
