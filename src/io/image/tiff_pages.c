#include "io/image/tiff_pages.h"

#include <stdint.h>

enum {
    MAX_PAGES = 8,      /* to look at, of either kind; a long stack should not cost time */
    THUMBNAIL_SHARE = 4 /* an unmarked page is one if another has so many times its pixels */
};

typedef struct page {
    uint64_t offset, pixels;
} page;

static page current_page(TIFF *tiff) {
    uint32_t width = 0, height = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    return (page){TIFFCurrentDirOffset(tiff), (uint64_t)width * height};
}

static page larger_page(page best, page other) {
    return other.pixels > best.pixels ? other : best;
}

bool tiff_select_page(TIFF *tiff) {
    const page first = current_page(tiff);
    uint32_t type = 0;
    TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &type);
    /* libtiff frees its list on leaving the page. */
    uint64_t sub_pages[MAX_PAGES] = {0}, *listed = NULL;
    uint16_t count = 0;
    TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &listed);
    for (int i = 0; i < count && i < MAX_PAGES; i++)
        sub_pages[i] = listed[i];
    if (!count && TIFFLastDirectory(tiff))
        return true;

    page largest = first;
    for (int i = 0; i < MAX_PAGES && TIFFReadDirectory(tiff); i++)
        largest = larger_page(largest, current_page(tiff));
    for (int i = 0; i < MAX_PAGES && sub_pages[i] && TIFFSetSubDirectory(tiff, sub_pages[i]); i++)
        largest = larger_page(largest, current_page(tiff));
    const bool is_thumbnail =
        type & FILETYPE_REDUCEDIMAGE || largest.pixels / THUMBNAIL_SHARE >= first.pixels;
    return TIFFSetSubDirectory(tiff, is_thumbnail ? largest.offset : first.offset);
}
