#include "io/maps/depth_file.h"

#include <math.h>
#include <string.h>

#include "core/integer.h"
#include "io/image/image_file.h"
#include "io/image/raster.h"
#include "io/log.h"
#include "io/maps/encoding.h"

#define PLY_BYTE_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "little" : "big")

enum {
    POINT_BYTES = 3 * sizeof(float),
    VERTEX_BYTES = POINT_BYTES + 3,
    VERTICES_PER_WRITE = 1024
};

static float depth_at(const stereo_result *result, size_t pixel) {
    return result->depth ? result->depth[pixel] : result->points[3 * pixel + 2];
}

/* The points whose depth is finite and at least this. */
static size_t count_points_from(const stereo_result *result, double metres) {
    size_t count = 0;
    for (size_t i = 0, pixels = (size_t)result->width * (size_t)result->height; i < pixels; i++)
        count += isfinite(depth_at(result, i)) && depth_at(result, i) >= metres;
    return count;
}

size_t stereo_result_point_count(const stereo_result *result) {
    return result && (result->depth || result->points) ? count_points_from(result, 0) : 0;
}

static void fill_metres(const raster *self, int y, void *row) {
    for (int x = 0; x < self->width; x++)
        ((float *)row)[x] = depth_at(self->source, (size_t)y * self->width + x);
}

static void fill_millimetres(const raster *self, int y, void *row) {
    for (int x = 0; x < self->width; x++)
        put_png_sample(row, x, encode_depth(depth_at(self->source, (size_t)y * self->width + x)));
}

bool depth_write(const output_file *file, const stereo_result *result) {
    const map_format format = map_format_of(file->path);
    const bool png = format == MAP_PNG;
    const raster rows = {result->width, result->height,
                         result,        png ? fill_millimetres : fill_metres,
                         DEPTH_KEYWORD, png ? DEPTH_PNG_FORMULA : depth_formula(result->params)};
    if (png)
        return write_png(file->stream, &rows, SAMPLES_GREY16);
    return write_floats(format, file->stream, &rows);
}

void warn_of_depth_png(const char *path, const stereo_result *result, const stereo_log *log) {
    const size_t too_far = count_points_from(result, DEPTH_PNG_LIMIT);
    if (too_far)
        log_warning(log,
                    "%zu of %zu points lie beyond the 65.535 metres that a PNG holds, and are "
                    "invalid in %s; write a .pfm to keep them",
                    too_far, stereo_result_point_count(result), path);
}

/* Writes the finite ones among so many pixels of row y, from x. */
static bool write_vertices(FILE *stream, const stereo_result *result, int x, int y, int pixels) {
    const bool grey = image_channels(result->rectified[0]) == 1;
    const uint8_t *colours = image_row(result->rectified[0], y);
    const float *points = result->points + 3 * (size_t)y * (size_t)result->width;
    uint8_t vertices[VERTICES_PER_WRITE][VERTEX_BYTES];
    size_t count = 0;
    for (const int end = x + pixels; x < end; x++) {
        memcpy(vertices[count], points + 3 * x, POINT_BYTES);
        if (grey)
            memset(vertices[count] + POINT_BYTES, colours[x], 3);
        else
            memcpy(vertices[count] + POINT_BYTES, colours + 3 * x, 3);
        count += isfinite(points[3 * x + 2]) != 0;
    }
    return fwrite(vertices, VERTEX_BYTES, count, stream) == count;
}

bool cloud_write(const output_file *file, const stereo_result *result) {
    const int header = fprintf(file->stream,
                               "ply\n"
                               "format binary_%s_endian 1.0\n"
                               "comment metres; x right, y down, z forward\n"
                               "element vertex %zu\n"
                               "property float x\nproperty float y\nproperty float z\n"
                               "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                               "end_header\n",
                               PLY_BYTE_ORDER, stereo_result_point_count(result));
    bool done = header > 0;
    for (int y = 0; done && y < result->height; y++)
        for (int x = 0; done && x < result->width; x += VERTICES_PER_WRITE)
            done = write_vertices(file->stream, result, x, y,
                                  min_int(VERTICES_PER_WRITE, result->width - x));
    return done;
}
