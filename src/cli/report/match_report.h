/* What every command that matches reports: what ran, where, and on which rig. */
#ifndef STEREO_CLI_REPORT_MATCH_REPORT_H
#define STEREO_CLI_REPORT_MATCH_REPORT_H

#include "options/calibration_options.h"
#include "report/json.h"

/* The facts of a result, which outlive its pixels. */
typedef struct match_record {
    int width, height;
    int input_bits, input_low, input_high;
    bool bits_guessed, range_estimated, scale_chosen;
    const char *preset;
    stereo_params params;
    stereo_matcher_info matcher;
    const loaded_calibration *calibration; /* NULL without one; then `rig` is not set */
    stereo_rig_info rig;
} match_record;

match_record record_match(const options *given, const stereo_pair *pair,
                          const loaded_calibration *calibration, const stereo_result *result);

const char *backend_name(const stereo_matcher_info *matcher);

/* Lines of a summary. print_setup gives the method, the back end and the rig. */
void print_input(const match_record *record);
void print_range(const match_record *record);
void print_scale(const match_record *record); /* nothing at full size */
void print_setup(const match_record *record);

typedef struct value_text {
    char text[48];
} value_text;

/* As WxH+X+Y. */
value_text rectangle_text(stereo_rectangle part);

/* Members of a JSON object. */
void json_setup(json_object *object, const match_record *record);
void json_input(json_object *object, const match_record *record);
void json_encoding(json_object *object, const stereo_encoding *encoding);

/* As stereo_file_encoding. */
stereo_encoding encoding_of(stereo_file_kind kind, const char *path, const stereo_params *params);

/* Warns of a baseline that suggests a wrong unit. */
void warn_of_baseline(const options *given, const match_record *record);

/* Gives that warning, and the result's. */
void warn_of_result(const options *given, const match_record *record, const stereo_result *result);

/* Reports a difference from the reference as an error. Says nothing of none, or of NULL. */
exit_status report_difference(const stereo_difference *difference);

#endif
