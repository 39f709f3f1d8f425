#include "report/stream_report.h"

#include <inttypes.h>

#include "report/clock.h"
#include "report/text.h"

void print_stream_report(const options *given, const stream_record *record) {
    const match_record *match = &record->match;
    const stereo_encoding encoding = encoding_of(STEREO_FILE_DISPARITY, NULL, &match->params);
    const double total_ms = clock_ms() - record->start_ms;
    if (given->json) {
        json_object object = {0};
        json_setup(&object, match);
        json_input(&object, match);
        json_integer(&object, "frames", record->frames);
        json_number(&object, "total_ms", total_ms);
        json_encoding(&object, &encoding);
        json_end(&object);
        return;
    }
    print_input(match);
    print_range(match);
    print_setup(match);
    printf("frames    %" PRId64, record->frames);
    if (record->frames > 1)
        printf(", %.1f a second", 1000 * (double)(record->frames - 1) / total_ms);
    putchar('\n');
    print_field("output", "%s", given->preview ? "colours, with a legend" : encoding.formula);
}
