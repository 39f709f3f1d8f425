/* The kinds of file that a result is saved as: their names, needs and writers. */
#include <stdlib.h>

#include "core/integer.h"
#include "io/arguments.h"
#include "io/draw/depth_picture.h"
#include "io/draw/preview.h"
#include "io/image/image_file.h"
#include "io/image/raster.h"
#include "io/log.h"
#include "io/maps/depth_file.h"
#include "io/maps/disparity_file.h"
#include "io/output.h"
#include "io/path.h"

#define MAP_ENDINGS ".png .pfm .tif .tiff .npy", ".png, .pfm, .tif or .npy"
#define DRAWING_ENDINGS ".png .jpg .jpeg", ".png or .jpg"

static bool plane_write(const output_file *file, const stereo_result *result,
                        const uint8_t *plane) {
    const stereo_image picture = {
        .width = result->width, .height = result->height, .pixels = plane};
    return write_png_picture(file->stream, &picture);
}

static bool confidence_write(const output_file *file, const stereo_result *result) {
    return plane_write(file, result, result->confidence);
}

static bool occlusion_write(const output_file *file, const stereo_result *result) {
    return plane_write(file, result, result->occlusion);
}

static bool right_disparity_write(const output_file *file, const stereo_result *result) {
    const stereo_result right = {.width = result->width,
                                 .height = result->height,
                                 .output = result->output,
                                 .disparity = result->right_disparity,
                                 .params = result->params};
    return disparity_write(file, &right);
}

static bool left_view_write(const output_file *file, const stereo_result *result) {
    return write_png_picture(file->stream, result->rectified[0]);
}

static bool right_view_write(const output_file *file, const stereo_result *result) {
    return write_png_picture(file->stream, result->rectified[1]);
}

static const struct file_kind {
    const char *name, *endings, *endings_in_words;
    bool (*write)(const output_file *file, const stereo_result *result); /* fails with errno set */
    /* Only for maps, whose PNG form has limits to warn of. */
    void (*warn_of_png)(const char *path, const stereo_result *result, const stereo_log *log);
} KINDS[] = {
    [STEREO_FILE_DISPARITY] = {"output", MAP_ENDINGS, disparity_write, warn_of_disparity_png},
    [STEREO_FILE_PREVIEW] = {"preview", DRAWING_ENDINGS, preview_write, NULL},
    [STEREO_FILE_CONFIDENCE] = {"confidence file", ".png", ".png", confidence_write, NULL},
    [STEREO_FILE_DEPTH] = {"depth file", MAP_ENDINGS, depth_write, warn_of_depth_png},
    [STEREO_FILE_CLOUD] = {"cloud", ".ply", ".ply", cloud_write, NULL},
    [STEREO_FILE_RECTIFIED_LEFT] = {"rectified left image", ".png", ".png", left_view_write, NULL},
    [STEREO_FILE_RECTIFIED_RIGHT] = {"rectified right image", ".png", ".png", right_view_write,
                                     NULL},
    [STEREO_FILE_DEPTH_PICTURE] = {"depth picture", ".png", ".png", depth_picture_write, NULL},
    [STEREO_FILE_ERROR_PICTURE] = {"error picture", DRAWING_ENDINGS, NULL, NULL},
    [STEREO_FILE_RIGHT_DISPARITY] = {"right view's map", MAP_ENDINGS, right_disparity_write,
                                     warn_of_disparity_png},
    [STEREO_FILE_OCCLUSION] = {"occlusion mask", ".png", ".png", occlusion_write, NULL},
};

static bool is_map(stereo_file_kind kind) {
    return kind == STEREO_FILE_DISPARITY || kind == STEREO_FILE_DEPTH ||
           kind == STEREO_FILE_RIGHT_DISPARITY;
}

/* Checks the last of the files. */
static stereo_status check_name(const stereo_file *files, int last, const char *const *inputs,
                                int input_count, stereo_error *error) {
    const char *path = files[last].path;
    if ((size_t)files[last].kind >= COUNT_OF(KINDS))
        return FAIL(error, STEREO_ERROR_ARGUMENT, "%s is of no known kind; use a stereo_file_kind",
                    path);
    const struct file_kind *kind = &KINDS[files[last].kind];
    for (int i = 0; i < input_count; i++)
        if (stereo_same_file(path, inputs[i]))
            return FAIL(error, STEREO_ERROR_ARGUMENT,
                        "the %s %s is also an input; give it another name", kind->name, path);
    if (!path_has_ending(path, kind->endings))
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "cannot tell the format of the %s %s; end its name in %s", kind->name, path,
                    kind->endings_in_words);
    for (int i = 0; i < last; i++)
        if (stereo_same_file(path, files[i].path))
            return FAIL(error, STEREO_ERROR_ARGUMENT,
                        "the %s %s is also the %s; give it another name", kind->name, path,
                        KINDS[files[i].kind].name);
    return STEREO_OK;
}

stereo_status stereo_check_names(const stereo_file *files, int count, const char *const *inputs,
                                 int input_count, stereo_error *error) {
    if ((count > 0 && !files) || (input_count > 0 && !inputs))
        return missing_argument("list of files", error);
    stereo_status status = STEREO_OK;
    for (int i = 0; !status && i < count; i++)
        if (files[i].path)
            status = check_name(files, i, inputs, input_count, error);
    return status;
}

/* How to get what such a file needs, or NULL if the result has it. */
static const char *remedy_for_missing(const stereo_result *result, stereo_file_kind kind) {
    switch (kind) {
    case STEREO_FILE_CONFIDENCE:
        return result->confidence ? NULL : "process with STEREO_WANT_CONFIDENCE";
    case STEREO_FILE_DEPTH:
        return result->depth || result->points ? NULL : "process with STEREO_WANT_DEPTH";
    case STEREO_FILE_CLOUD:
        return result->points && result->rectified[0] ? NULL : "process with STEREO_WANT_POINTS";
    case STEREO_FILE_RECTIFIED_LEFT:
    case STEREO_FILE_RECTIFIED_RIGHT:
        return result->rectified[kind == STEREO_FILE_RECTIFIED_RIGHT]
                   ? NULL
                   : "process with STEREO_WANT_RECTIFIED";
    case STEREO_FILE_RIGHT_DISPARITY:
    case STEREO_FILE_OCCLUSION:
        return result->occlusion ? NULL : "process with STEREO_WANT_RIGHT_VIEW";
    case STEREO_FILE_ERROR_PICTURE:
        return "stereo_score_map writes it";
    default:
        return NULL;
    }
}

static stereo_status write_file(const stereo_result *result, stereo_file wanted, output_file *file,
                                stereo_error *error) {
    const struct file_kind *kind = &KINDS[wanted.kind];
    const char *remedy = remedy_for_missing(result, wanted.kind);
    if (remedy)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the result has nothing for the %s %s; %s",
                    kind->name, wanted.path, remedy);
    const stereo_status status = output_open(file, wanted.path, error);
    if (status)
        return status;
    /* A picture there is most likely an input that slipped into the output's place. */
    file->keeps_backup = is_map(wanted.kind) && file->target && file_is_picture(file->target);
    return output_close(file, kind->write(file, result), error);
}

static void warn_of_file(const stereo_result *result, const struct file_kind *kind,
                         const output_file *file, const stereo_log *log) {
    if (file->backup)
        log_warning(
            log,
            "the %s %s held a picture, not a map, which is kept as %s; if that is an input, "
            "rename it back and name another output",
            kind->name, file->path, file->backup);
    if (kind->warn_of_png && map_format_of(file->path) == MAP_PNG)
        kind->warn_of_png(file->path, result, log);
}

stereo_status stereo_result_save_all(const stereo_result *result, const stereo_file *files,
                                     int count, const stereo_log *log, stereo_error *error) {
    if (!result)
        return missing_argument("result", error);
    stereo_status status = stereo_check_names(files, count, NULL, 0, error);
    if (status || count <= 0)
        return status;
    output_file *opened = calloc((size_t)count, sizeof *opened);
    if (!opened)
        return out_of_memory(error);
    for (int i = 0; !status && i < count; i++)
        if (files[i].path)
            status = write_file(result, files[i], &opened[i], error);
    if (!status)
        status = output_publish(opened, count, error);
    for (int i = 0; i < count; i++) {
        if (!status && files[i].path)
            warn_of_file(result, &KINDS[files[i].kind], &opened[i], log);
        output_release(&opened[i]);
    }
    free(opened);
    return status;
}

stereo_status stereo_result_save(const stereo_result *result, stereo_file_kind kind,
                                 const char *path, const stereo_log *log, stereo_error *error) {
    if (!path)
        return missing_argument("path", error);
    return stereo_result_save_all(result, &(stereo_file){kind, path}, 1, log, error);
}
