#include "report/job_report.h"

#include <math.h>

#include "report/text.h"

job_record record_job(const match_record *match, const stereo_result *result, double total_ms) {
    job_record record = {.match = *match,
                         .coverage = {.size = sizeof record.coverage},
                         .point_count = stereo_result_point_count(result),
                         .diagnosed = result->diagnosis != NULL,
                         .compared = result->difference != NULL,
                         .startup_ms = result->startup_ms,
                         .match_ms = result->match_ms,
                         .total_ms = total_ms};
    stereo_result_coverage(result, &record.coverage);
    if (result->diagnosis)
        record.diagnosis = *result->diagnosis;
    if (result->difference)
        record.difference = *result->difference;
    return record;
}

static void print_output(const stereo_file *file, const job_record *record) {
    switch (file->kind) {
    case STEREO_FILE_DISPARITY:
    case STEREO_FILE_DEPTH:
        print_field(file->kind == STEREO_FILE_DEPTH ? "depth" : "output", "%s (%s)", file->path,
                    encoding_of(file->kind, file->path, &record->match.params).formula);
        break;
    case STEREO_FILE_PREVIEW:
        print_field("preview", "%s", file->path);
        break;
    case STEREO_FILE_DEPTH_PICTURE:
        print_field("picture", "%s (near is white)", file->path);
        break;
    case STEREO_FILE_CONFIDENCE:
        print_field("confidence", "%s (higher is surer; 0 is invalid, below %d filled)", file->path,
                    STEREO_CONFIDENCE_MEASURED);
        break;
    case STEREO_FILE_RIGHT_DISPARITY:
        print_field("right map", "%s (%s)", file->path,
                    encoding_of(file->kind, file->path, &record->match.params).formula);
        break;
    case STEREO_FILE_OCCLUSION:
        print_field("occlusion", "%s (%d is seen in both views, %d hidden, 0 unknown)", file->path,
                    STEREO_VISIBLE, STEREO_OCCLUDED);
        break;
    case STEREO_FILE_CLOUD:
        print_field("cloud", "%s (%zu points, in metres)", file->path, record->point_count);
        break;
    default:
        print_field("rectified", "%s", file->path);
    }
}

void print_job_summary(const job_files *files, const job_record *record) {
    const match_record *match = &record->match;
    print_input(match);
    print_range(match);
    print_scale(match);
    print_setup(match);
    print_field("time", "%.1f ms in all, %.1f ms to set up and match", record->total_ms,
                record->match_ms);
    if (match->matcher.backend == STEREO_BACKEND_OPENCL &&
        record->startup_ms > record->total_ms / 2)
        print_field("start-up",
                    "%.1f ms of that went on starting OpenCL; try --backend cpu for one pair, or "
                    "stereo batch for many",
                    record->startup_ms);
    printf("valid     %.1f%% of the pixels", record->coverage.valid);
    if (match->params.fill || match->params.refine)
        printf("; %.1f%% measured, the rest filled in", record->coverage.measured);
    putchar('\n');
    if (record->compared)
        print_field("verify", "%zu of %zu pixels differ from the reference",
                    record->difference.pixels, (size_t)match->width * (size_t)match->height);
    for (int kind = 0; kind < OUTPUT_COUNT; kind++)
        if (files->outputs[kind].path)
            print_output(&files->outputs[kind], record);
}

static void json_files(json_object *object, const job_files *files, const job_record *record) {
    const stereo_file *outputs = files->outputs;
    json_string(object, "left", files->left);
    json_string(object, "right", files->right);
    json_string(object, "output", outputs[STEREO_FILE_DISPARITY].path);
    json_string(object, "preview", outputs[STEREO_FILE_PREVIEW].path);
    json_string(object, "confidence", outputs[STEREO_FILE_CONFIDENCE].path);
    json_string(object, "right_disparity", outputs[STEREO_FILE_RIGHT_DISPARITY].path);
    json_string(object, "occlusion", outputs[STEREO_FILE_OCCLUSION].path);
    json_string(object, "depth_picture", outputs[STEREO_FILE_DEPTH_PICTURE].path);
    if (!record->match.calibration && !record->match.params.rectify)
        return;
    json_string(object, "depth", outputs[STEREO_FILE_DEPTH].path);
    json_string(object, "cloud", outputs[STEREO_FILE_CLOUD].path);
    json_string(object, "rectified_left", outputs[STEREO_FILE_RECTIFIED_LEFT].path);
    json_string(object, "rectified_right", outputs[STEREO_FILE_RECTIFIED_RIGHT].path);
    if (outputs[STEREO_FILE_DEPTH].path || outputs[STEREO_FILE_CLOUD].path)
        json_integer(object, "points", (int64_t)record->point_count);
}

static void json_difference(json_object *object, const stereo_difference *difference) {
    json_boolean(object, "verified", !difference->pixels);
    json_integer(object, "differing_pixels", (int64_t)difference->pixels);
    if (difference->pixels) {
        json_integer(object, "first_difference_x", difference->x);
        json_integer(object, "first_difference_y", difference->y);
    }
}

void print_job_json(const job_files *files, const job_record *record) {
    const stereo_diagnosis *diagnosis = &record->diagnosis;
    const stereo_encoding encoding = encoding_of(
        STEREO_FILE_DISPARITY, files->outputs[STEREO_FILE_DISPARITY].path, &record->match.params);
    json_object object = {0};
    json_files(&object, files, record);
    json_setup(&object, &record->match);
    json_input(&object, &record->match);
    json_string(&object, "finding",
                record->diagnosed ? stereo_finding_name(diagnosis->finding) : NULL);
    json_number(&object, "row_error", diagnosis->points ? diagnosis->row_error : NAN);
    json_number(&object, "startup_ms", record->startup_ms);
    json_number(&object, "match_ms", record->match_ms);
    json_number(&object, "total_ms", record->total_ms);
    json_number(&object, "valid_percent", record->coverage.valid);
    json_number(&object, "measured_percent", record->coverage.measured);
    json_encoding(&object, &encoding);
    if (record->compared)
        json_difference(&object, &record->difference);
    json_end(&object);
}
