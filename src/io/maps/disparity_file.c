#include "io/maps/disparity_file.h"

#include "io/image/image_file.h"
#include "io/image/raster.h"
#include "io/log.h"
#include "io/maps/disparity_map.h"

typedef struct encoded_map {
    disparity_map map;
    stereo_encoding encoding;
} encoded_map;

static void fill_floats(const raster *self, int y, void *row) {
    const disparity_map map = ((const encoded_map *)self->source)->map;
    for (int x = 0; x < map.width; x++) {
        const int16_t fixed = fixed_disparity(map, x, y);
        ((float *)row)[x] =
            fixed == STEREO_FIXED_INVALID ? INFINITY : (float)fixed / STEREO_FIXED_SCALE;
    }
}

static void fill_integers(const raster *self, int y, void *row) {
    const encoded_map *source = self->source;
    const disparity_map map = source->map;
    const int scale = source->encoding.scale, offset = source->encoding.offset;
    for (int x = 0; x < map.width; x++)
        put_png_sample(row, x, encode_disparity(scale, offset, fixed_disparity(map, x, y)));
}

bool disparity_write(const output_file *file, const stereo_result *result) {
    const map_format format = map_format_of(file->path);
    const bool png = format == MAP_PNG;
    const encoded_map source = {disparity_map_of(result),
                                png ? encoding_for_range(result->params) : FLOAT_ENCODING};
    const raster rows = {result->width,     result->height,
                         &source,           png ? fill_integers : fill_floats,
                         DISPARITY_KEYWORD, source.encoding.formula};
    if (png)
        return write_png(file->stream, &rows, SAMPLES_GREY16);
    return write_floats(format, file->stream, &rows);
}

void warn_of_disparity_png(const char *path, const stereo_result *result, const stereo_log *log) {
    const disparity_map map = disparity_map_of(result);
    const stereo_encoding encoding = encoding_for_range(result->params);
    if (!is_kitti_encoding(encoding))
        log_warning(log,
                    "the range %d to %d does not fit KITTI's encoding, so %s has another scale or "
                    "offset (%s); decode it that way, or write a .pfm",
                    map.lowest, map.highest, path, encoding.formula);
}
