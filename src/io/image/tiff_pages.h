/* Choosing among the pages of a TIFF. */
#ifndef STEREO_IO_IMAGE_TIFF_PAGES_H
#define STEREO_IO_IMAGE_TIFF_PAGES_H

#include <stdbool.h>
#include <tiffio.h>

/* Stays on the first page, unless that is a thumbnail of a later page or of a sub-page. Fails if
 * the chosen page cannot be read. */
bool tiff_select_page(TIFF *tiff);

#endif
