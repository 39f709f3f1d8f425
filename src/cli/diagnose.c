#include "cli/diagnose.h"

#include <math.h>

static const keyword FINDING_NAMES[] = {
    {"none", STEREO_FINDING_NONE},           {"no texture", STEREO_FINDING_NO_TEXTURE},
    {"identical", STEREO_FINDING_IDENTICAL}, {"not rectified", STEREO_FINDING_NOT_RECTIFIED},
    {"swapped", STEREO_FINDING_SWAPPED},     {0}};

static bool is_alignable(const stereo_diagnosis *diagnosis) {
    return diagnosis->finding == STEREO_FINDING_NOT_RECTIFIED &&
           diagnosis->row_error <= STEREO_MAX_ROW_OFFSET;
}

static void warn(const options *given, const stereo_diagnosis *diagnosis) {
    switch (diagnosis->finding) {
    case STEREO_FINDING_NO_TEXTURE:
        WARN("at least one view has almost no texture, so there is little to match; check the "
             "exposure, the focus and the lens caps, or project a pattern onto the scene");
        break;
    case STEREO_FINDING_IDENTICAL:
        WARN("the two views look identical, so every disparity is 0; give one image from each "
             "camera");
        break;
    case STEREO_FINDING_NOT_RECTIFIED:
        WARN(
            "the images do not look rectified: matching points lie %.1f rows apart, so the map "
            "will be poor; %s%s",
            diagnosis->row_error,
            given->calib[0]
                ? "check that the images are raw and in the calibration's order, or calibrate again"
                : "give the rig's calibration with --calib",
            is_alignable(diagnosis) ? ", or add --align-rows on" : "");
        break;
    case STEREO_FINDING_SWAPPED:
        WARN("left and right look swapped: nearly all disparities are negative; %s. If the "
             "cameras converge instead, say so with a negative --min-disparity",
             given->side_by_side ? "exchange the halves of the image"
                                 : "give the left image first");
        break;
    default:
        break;
    }
}

/* Whoever asks for negative disparities expects them, and so does a rig whose principal points
 * differ enough. An estimated range goes a quarter further than what was seen. */
static bool expects_negative(const options *given, const match_setup *setup) {
    const double offset = setup->cameras ? setup->cameras->info.disparity_offset : 0;
    const int lowest = setup->params.min_disparity;
    return given_or(given->min_disparity, 0) < 0 || (lowest < 0 && 0.75 * lowest + offset >= 0);
}

exit_status diagnose(const options *given, const match_setup *setup, const image_pair *pair,
                     stereo_diagnosis *diagnosis) {
    stereo_frame frame = {.size = sizeof frame, .left = pair->left.grey, .right = pair->right.grey};
    *diagnosis = (stereo_diagnosis){.size = sizeof *diagnosis};
    stereo_error error;
    stereo_status status = stereo_diagnose(&setup->config, &frame, diagnosis, &error);
    if (diagnosis->finding == STEREO_FINDING_SWAPPED && expects_negative(given, setup))
        diagnosis->finding = STEREO_FINDING_NONE;
    if (!setup->params.align_rows || !is_alignable(diagnosis))
        warn(given, diagnosis);
    return exit_for(status, &error);
}

void json_diagnosis(json_object *object, const stereo_diagnosis *diagnosis) {
    json_string(object, "finding",
                diagnosis->size ? keyword_for(FINDING_NAMES, (int)diagnosis->finding) : NULL);
    json_number(object, "row_error", diagnosis->points ? diagnosis->row_error : NAN);
}
