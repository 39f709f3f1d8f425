#include "commands/evaluation.h"

typedef struct images {
    stereo_image *estimate, *truth, *mask;
} images;

static stereo_status load_map(const options *given, bool is_truth, scored_map *map,
                              stereo_image **image, stereo_error *error) {
    const stereo_map_request request = {
        .size = sizeof request,
        .path = map->path,
        .scale = given_or(is_truth ? given->truth_scale : given->estimate_scale, 0),
        .is_truth = is_truth,
        .zero_unknown = is_truth && given->truth_zero_unknown};
    map->encoding.size = sizeof map->encoding;
    return stereo_map_load(&request, &WARNINGS, image, &map->encoding, error);
}

static stereo_status score_files(const options *given, int ndisp, evaluation *job, images *loaded,
                                 stereo_error *error) {
    const stereo_file picture = {STEREO_FILE_ERROR_PICTURE, given->error_picture};
    const char *const inputs[] = {job->estimate.path, job->truth.path, given->mask};
    stereo_status status = stereo_check_names(&picture, 1, inputs, 3, error);
    if (!status)
        status = stereo_check_writable(&picture, 1, error);
    if (!status)
        status = load_map(given, false, &job->estimate, &loaded->estimate, error);
    if (!status)
        status = load_map(given, true, &job->truth, &loaded->truth, error);
    if (!status && given->mask)
        status = stereo_image_load(given->mask, &WARNINGS, &loaded->mask, error);
    if (status)
        return status;
    job->width = loaded->truth->width;
    job->height = loaded->truth->height;
    const int own_ndisp =
        (int)(((int64_t)ndisp * loaded->estimate->width + job->width - 1) / job->width);
    const stereo_score_options rules = {.size = sizeof rules,
                                        .mask = loaded->mask,
                                        .clip = given->clip != UNSET || ndisp,
                                        .clip_at = given_or(given->clip, own_ndisp),
                                        .round = given->round,
                                        .error_picture = given->error_picture,
                                        .estimate_name = job->estimate.path,
                                        .truth_name = job->truth.path,
                                        .mask_name = given->mask};
    return stereo_score_map(loaded->estimate, loaded->truth, &rules, &WARNINGS, &job->found.score,
                            error);
}

exit_status evaluate(const options *given, int ndisp, evaluation *job) {
    images loaded = {0};
    stereo_score *score = &job->found.score;
    score->size = sizeof *score;
    stereo_error error;
    const stereo_status status = score_files(given, ndisp, job, &loaded, &error);
    if (!status)
        job->found.density_percent =
            100.0 * (double)score->valid_pixels / (double)score->scored_pixels;
    stereo_image_free(loaded.estimate);
    stereo_image_free(loaded.truth);
    stereo_image_free(loaded.mask);
    return exit_for(status, &error);
}
