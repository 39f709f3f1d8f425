/* From the fixed-point map to the caller's format. Sixteenths are exact as floats. */
#include <math.h>
#include <string.h>

#include "reference/reference.h"

void reference_output(extent size, const int16_t *map, stereo_output format, void *out,
                      size_t stride) {
    for (int y = 0; y < size.height; y++, map += size.width) {
        void *row = (char *)out + (size_t)y * stride;
        if (format == STEREO_OUTPUT_FIXED16) {
            memcpy(row, map, size.width * sizeof *map);
            continue;
        }
        for (int x = 0; x < size.width; x++)
            ((float *)row)[x] =
                map[x] == STEREO_FIXED_INVALID ? INFINITY : (float)map[x] / STEREO_FIXED_SCALE;
    }
}
