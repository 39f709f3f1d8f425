/* Both views from one file. */
#include <stdlib.h>

#include "io/arguments.h"
#include "io/image/mpo.h"
#include "io/image/pair.h"
#include "io/image/seekable.h"
#include "io/log.h"
#include "io/path.h"

static stereo_status load_mpo(const char *path, const stereo_log *log, stereo_pair **pair,
                              stereo_error *error) {
    FILE *file;
    const stereo_status status = open_input(path, &file, error);
    if (status)
        return status;
    int64_t starts[2];
    const bool seekable = is_seekable(file), found = seekable && mpo_find_views(file, starts);
    fclose(file);
    if (found)
        return pair_read((const char *const[]){path, path}, starts, log, pair, error);
    return FAIL(error, STEREO_ERROR_READ, "cannot read %s: %s", path,
                seekable ? "it is not an MPO file with two views; editors and messengers drop the "
                           "second, so take the camera's own file"
                         : "an MPO file cannot come through a pipe; name a file instead");
}

/* Narrows the image to its first half. Returns a view of the second, or NULL. A line that is left
 * over lies between them. */
static stereo_image *split(stereo_image *image, bool over_under) {
    image->stride = image_row_bytes(image);
    const size_t step = over_under ? image->stride : image->stride / image->width;
    int *side = over_under ? &image->height : &image->width;
    const int second_start = (*side + 1) / 2;
    *side /= 2;
    stereo_image *second = malloc(sizeof *second);
    if (second) {
        *second = *image;
        second->pixels = (const uint8_t *)image->pixels + second_start * step;
    }
    return second;
}

static stereo_status load_halves(const char *path, stereo_packing packing, const stereo_log *log,
                                 stereo_pair **pair, stereo_error *error) {
    stereo_image *first;
    const stereo_status status = stereo_image_load(path, log, &first, error);
    if (status)
        return status;
    const bool over_under = packing == STEREO_PACKING_OVER_UNDER;
    const int side = over_under ? first->height : first->width;
    const char *dimension = over_under ? "high" : "wide";
    if (side == 1) {
        stereo_image_free(first);
        return FAIL(error, STEREO_ERROR_READ,
                    "%s is 1 pixel %s, so it has no two halves; give a picture of both views", path,
                    dimension);
    }
    if (side % 2)
        log_warning(log,
                    "%s is %d pixels %s, an odd number, so its middle %s is left out; if the spare "
                    "one is at an edge, crop it",
                    path, side, dimension, over_under ? "row" : "column");
    stereo_image *second = split(first, over_under);
    return packing == STEREO_PACKING_CROSS_EYED ? pair_adopt(second, first, pair, error)
                                                : pair_adopt(first, second, pair, error);
}

stereo_status stereo_pair_load_packed(const char *path, stereo_packing packing,
                                      const stereo_log *log, stereo_pair **pair,
                                      stereo_error *error) {
    if (!pair)
        return missing_argument("place for the pair", error);
    *pair = NULL;
    if ((unsigned)packing > STEREO_PACKING_MPO)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "there is no packing %d; use a stereo_packing",
                    (int)packing);
    return packing == STEREO_PACKING_MPO ? load_mpo(path, log, pair, error)
                                         : load_halves(path, packing, log, pair, error);
}
