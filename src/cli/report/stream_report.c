#include "report/stream_report.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "report/clock.h"
#include "report/text.h"

stereo_file_kind stream_file_kind(const options *given) {
    if (given->preview)
        return STEREO_FILE_PREVIEW;
    return given->output == CONTENT_DEPTH ? STEREO_FILE_DEPTH : STEREO_FILE_DISPARITY;
}

void warn_of_change(const frame_stamp *stamp, const stereo_result *result) {
    if (!result->finding_changed)
        return;
    if (!result->warning_count)
        WARN("from frame %" PRId64 ", all is well again", stamp->number);
    for (int i = 0; i < result->warning_count; i++)
        WARN("from frame %" PRId64 ", %s", stamp->number, result->warnings[i].message);
}

exit_status write_frame_status(FILE *file, const stream_record *record, const frame_stamp *stamp,
                               const stereo_result *result) {
    json_object object = {.file = file};
    stereo_coverage coverage = {.size = sizeof coverage};
    stereo_result_coverage(result, &coverage);
    json_integer(&object, "frame", stamp->number);
    json_exact_number(&object, "time", stamp->seconds);
    json_string(&object, "tags", stamp->tags);
    json_string(&object, "finding", stereo_finding_name(result->finding));
    json_string(&object, "warning", result->warning_count ? result->warnings[0].message : NULL);
    json_number(&object, "valid_percent", coverage.valid);
    json_integer(&object, "min_disparity", result->params->min_disparity);
    json_integer(&object, "disparities", result->params->disparities);
    json_integer(&object, "dropped", record->dropped);
    json_number(&object, "match_ms", result->match_ms);
    json_number(&object, "latency_ms", clock_ms() - stamp->arrival_ms);
    json_end(&object);
    if (fflush(file) != 0)
        return STOP(EXIT_FAILED, "cannot write the status: %s; check where it goes",
                    strerror(errno));
    return EXIT_DONE;
}

void print_stream_report(const options *given, const stream_record *record) {
    const match_record *match = &record->match;
    const stereo_encoding encoding = encoding_of(stream_file_kind(given), NULL, &match->params);
    const double total_ms = clock_ms() - record->start_ms;
    if (given->json) {
        json_object object = {0};
        json_setup(&object, match);
        json_input(&object, match);
        json_integer(&object, "frames", record->frames);
        json_integer(&object, "dropped", record->dropped);
        json_number(&object, "total_ms", total_ms);
        json_encoding(&object, &encoding);
        json_end(&object);
        return;
    }
    print_input(match);
    print_range(match);
    print_scale(match);
    print_setup(match);
    printf("frames    %" PRId64, record->frames);
    if (record->frames > 1)
        printf(", %.1f a second", 1000 * (double)(record->frames - 1) / total_ms);
    if (given->live)
        printf("; %" PRId64 " dropped", record->dropped);
    putchar('\n');
    print_field("output", "%s", given->preview ? "colours, with a legend" : encoding.formula);
}
