#include "cli/commands/job.h"

#include "cli/diagnose.h"
#include "cli/report/text.h"

static void json_scene(json_object *object, const match_job *job) {
    const char *const *outputs = job->files.outputs;
    json_string(object, "depth", outputs[OUTPUT_DEPTH]);
    json_string(object, "cloud", outputs[OUTPUT_CLOUD]);
    json_string(object, "rectified_left", outputs[OUTPUT_RECTIFIED_LEFT]);
    json_string(object, "rectified_right", outputs[OUTPUT_RECTIFIED_RIGHT]);
    if (outputs[OUTPUT_DEPTH] || outputs[OUTPUT_CLOUD])
        json_integer(object, "points", (int64_t)job->scene.point_count);
}

static void print_scene(const match_job *job) {
    const char *const *outputs = job->files.outputs;
    stereo_encoding depth = {.size = sizeof depth};
    stereo_file_encoding(STEREO_FILE_DEPTH, outputs[OUTPUT_DEPTH], NULL, &depth);
    if (outputs[OUTPUT_DEPTH])
        print_field("depth", "%s (%s)", outputs[OUTPUT_DEPTH], depth.formula);
    if (outputs[OUTPUT_CLOUD])
        print_field("cloud", "%s (%zu points, in metres)", outputs[OUTPUT_CLOUD],
                    job->scene.point_count);
    for (int i = OUTPUT_RECTIFIED_LEFT; i <= OUTPUT_RECTIFIED_RIGHT; i++)
        if (outputs[i])
            print_field("rectified", "%s", outputs[i]);
}

void job_print_json(const match_job *job) {
    stereo_encoding encoding =
        disparity_encoding(job->files.outputs[OUTPUT_MAP], &job->setup.params);
    json_object object = {0};
    json_string(&object, "left", job->files.left);
    json_string(&object, "right", job->files.right);
    json_string(&object, "output", job->files.outputs[OUTPUT_MAP]);
    json_string(&object, "preview", job->files.outputs[OUTPUT_PREVIEW]);
    json_string(&object, "confidence", job->files.outputs[OUTPUT_CONFIDENCE]);
    if (job->setup.cameras)
        json_scene(&object, job);
    json_setup(&object, &job->setup, &job->info);
    json_boolean(&object, "range_estimated", range_is_estimated(job->given));
    json_integer(&object, "input_bits", job->pair.bits);
    json_diagnosis(&object, &job->diagnosis);
    json_number(&object, "match_ms", job->match_ms);
    json_number(&object, "total_ms", job->total_ms);
    json_number(&object, "valid_percent", job->counts.valid_percent);
    json_integer(&object, "scale", encoding.scale);
    json_integer(&object, "offset", encoding.offset);
    json_string(&object, "formula", encoding.formula);
    if (job->given->verify) {
        json_boolean(&object, "verified", !job->difference.pixels);
        json_integer(&object, "differing_pixels", (int64_t)job->difference.pixels);
    }
    if (job->difference.pixels) {
        json_integer(&object, "first_difference_x", job->difference.x);
        json_integer(&object, "first_difference_y", job->difference.y);
    }
    json_end(&object);
}

void job_print_summary(const match_job *job) {
    const disparity_map *map = &job->map;
    stereo_encoding encoding =
        disparity_encoding(job->files.outputs[OUTPUT_MAP], &job->setup.params);
    print_field("size", "%dx%d, %d-bit", map->width, map->height, job->pair.bits);
    print_range(job->given, &job->setup);
    print_setup(&job->setup, &job->info);
    print_field("time", "%.1f ms in all, %.1f ms to set up and match", job->total_ms,
                job->match_ms);
    print_field("valid", "%.1f%% of the pixels", job->counts.valid_percent);
    if (job->given->verify)
        print_field("verify", "%zu of %zu pixels differ from the reference", job->difference.pixels,
                    disparity_pixels(map));
    print_field("output", "%s (%s)", job->files.outputs[OUTPUT_MAP], encoding.formula);
    if (job->files.outputs[OUTPUT_PREVIEW])
        print_field("preview", "%s", job->files.outputs[OUTPUT_PREVIEW]);
    if (job->files.outputs[OUTPUT_CONFIDENCE])
        print_field("confidence", "%s (higher is surer; 0 is invalid, below %d filled)",
                    job->files.outputs[OUTPUT_CONFIDENCE], STEREO_CONFIDENCE_MEASURED);
    print_scene(job);
}

void job_print_warnings(const match_job *job) {
    warn_of_short_range(job->given, &job->setup.params, &job->counts, &job->diagnosis);
}
