/* The constants of the filters after matching, which reference/fill.c, median.c and confidence.c
 * define. Disparities are in sixteenths of a pixel. */
#ifndef STEREO_CORE_DENSE_H
#define STEREO_CORE_DENSE_H

enum {
    FILL_STEP = 32, /* the ends of a hole in one surface differ by at most this, */
    FILL_SLOPE = 2, /* and this for each pixel between them */

    MEDIAN_FIRST_SPACING = 4, /* halved after each pass, down to 1 */
    MEDIAN_LIKENESS = 32,     /* a tap's weight, less its difference in intensity */
    MEDIAN_LEAST_LIKENESS = 2,
    MEDIAN_MEASURED_FACTOR = 3,

    CONFIDENCE_SPACING = 3,
    CONFIDENCE_PAIRS = 13, /* of a 5x5 grid, with its centre */
    CONFIDENCE_TOLERANCE = 32,

    /* In rows. */
    MEDIAN_HALO = 2 * MEDIAN_FIRST_SPACING - 1,
    CONFIDENCE_HALO = 2 * CONFIDENCE_SPACING
};

#endif
