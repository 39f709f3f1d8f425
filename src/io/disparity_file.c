#include "io/disparity_file.h"

disparity_format disparity_format_of(const char *path) {
    if (path_has_ending(path, ".png"))
        return DISPARITY_FORMAT_PNG;
    return path_has_ending(path, ".pfm") ? DISPARITY_FORMAT_PFM : DISPARITY_FORMAT_UNKNOWN;
}

bool disparity_write(output_file *file, const disparity_map *map, stereo_error *error) {
    if (disparity_format_of(file->path) == DISPARITY_FORMAT_PFM)
        return write_disparity_pfm(file, map, error);
    return write_disparity_png(file, map, error);
}
