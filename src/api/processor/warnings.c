#include "api/processor/warnings.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/params.h"
#include "features/diagnosis.h"
#include "geometry/rig.h"

enum {
    FEW_MEASURED_PERCENT = 25, /* the public benchmarks' scenes stay above this */
    FEW_UNMASKED_DIVISOR = 8,  /* a mask that leaves a smaller part is probably inverted */
    NEARLY_EMPTY_PERCENT = 1,  /* depth limits that leave less are probably in the wrong unit */
    SMALL_IMAGE_SPECKLES = 8   /* an image with room for fewer speckles loses real surfaces too */
};

/* Messages give fractions as two integers, since %f follows the locale. */
#define TENTHS "%ld.%ld"
#define IN_TENTHS(value) lround(10 * (value)) / 10, lround(10 * (value)) % 10

__attribute__((format(printf, 3, 4))) static void warn(warning_list *list, stereo_finding code,
                                                       const char *format, ...) {
    char *message = list->messages[list->count];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, WARNING_BYTES, format, arguments);
    va_end(arguments);
    list->items[list->count++] = (stereo_warning){code, message};
}

static void warn_of_rows(const pair_facts *facts, warning_list *list) {
    const char *prefix = facts->option_prefix;
    const bool alignable = rows_can_be_aligned(facts->diagnosis);
    if (alignable && facts->searched->align_rows)
        return;
    char remedy[160] = "check that the images are raw and in the calibration's order, or "
                       "calibrate again, as the calibration may have drifted";
    const bool tried_auto = facts->searched->rectify == STEREO_RECTIFY_AUTO;
    if (!facts->rig || !facts->rig->info.warps || !rig_has_cameras(facts->rig))
        snprintf(remedy, sizeof remedy, "give the rig's calibration%s%s%s%s",
                 facts->rig && rig_has_cameras(facts->rig) ? " for raw images" : "",
                 *prefix ? " with " : "", prefix, *prefix ? "calib" : "");
    char alternative[96] = "";
    if (!tried_auto && alignable)
        snprintf(alternative, sizeof alternative, ", or add %srectify auto or %salign-rows on",
                 prefix, prefix);
    else if (!tried_auto)
        snprintf(alternative, sizeof alternative, ", or add %srectify auto", prefix);
    else if (alignable)
        snprintf(alternative, sizeof alternative, ", or add %salign-rows on", prefix);
    warn(list, STEREO_FINDING_NOT_RECTIFIED,
         "the images do not look rectified: matching points lie " TENTHS " rows apart, so the map "
         "will be poor; %s%s",
         IN_TENTHS((double)facts->diagnosis->row_error), remedy, alternative);
}

static void warn_of_images(const pair_facts *facts, warning_list *list) {
    const stereo_finding finding = facts->diagnosis->finding;
    if (finding == STEREO_FINDING_NO_TEXTURE)
        warn(list, finding,
             "at least one view has almost no texture, so there is little to match; check the "
             "exposure, the focus and the lens caps, or project a pattern onto the scene");
    else if (finding == STEREO_FINDING_IDENTICAL)
        warn(list, finding,
             "the two views look identical, so every disparity is 0; give one image from each "
             "camera");
    else if (finding == STEREO_FINDING_NOT_RECTIFIED)
        warn_of_rows(facts, list);
    else if (finding == STEREO_FINDING_SWAPPED)
        warn(list, finding,
             "left and right look swapped: nearly all disparities are negative; give the left "
             "image first, or exchange the halves of a side-by-side one. If the cameras converge "
             "instead, say so with a negative %smin-disparity",
             facts->option_prefix);
    else if (finding == STEREO_FINDING_NO_MATCH)
        warn(list, finding,
             "the views do not match: hardly any point of one is found in the other; check that "
             "both show one scene at one moment, that neither is mirrored or upside down, and that "
             "a side-by-side image is not over-under");
}

/* A video keeps a finding until its sign is well past the threshold, so that none flickers. */
static double persistence(const pair_facts *facts, stereo_finding code) {
    return facts->previous == code ? 1.3 : 1;
}

/* The share of the valid pixels that an end of an ample range stays under in real scenes. Without
 * the filters, the mismatches of blank surfaces gather there. */
static double crowded_percent(const stereo_params *params) {
    return params->lr_tolerance >= 0 && params->speckle_size > 0 ? 1.5 : 12;
}

/* Corners show what lies beyond the range; the map shows only surfaces that cross its ends. */
static void warn_of_top_end(const pair_facts *facts, warning_list *list) {
    const stereo_diagnosis *diagnosis = facts->diagnosis;
    const char *prefix = facts->option_prefix;
    const int highest = facts->searched->min_disparity + facts->searched->disparities - 1;
    const double share = percent_of(facts->counts.at_highest, facts->counts.valid);
    const float surveyed = (float)(highest + facts->excess);
    const float nearest =
        diagnosis && diagnosis->points ? fmaxf(diagnosis->nearest, surveyed) : surveyed;
    if (nearest > (float)highest + 1)
        warn(list, STEREO_FINDING_NEARER_THAN_RANGE,
             "parts of the scene lie at disparity %.0f, beyond the top end of the range (%d); "
             "raise %sdisparities or use %sdisparities auto",
             nearest, highest, prefix, prefix);
    else if (share * persistence(facts, STEREO_FINDING_NEARER_THAN_RANGE) >
             crowded_percent(facts->searched))
        warn(list, STEREO_FINDING_NEARER_THAN_RANGE,
             TENTHS "%% of the valid pixels sit at the top end of the range (%d), so near objects "
                    "may lie beyond it; raise %sdisparities or use %sdisparities auto",
             IN_TENTHS(share), highest, prefix, prefix);
}

static void warn_of_bottom_end(const pair_facts *facts, warning_list *list) {
    const stereo_diagnosis *diagnosis = facts->diagnosis;
    const int lowest = facts->searched->min_disparity;
    const double share = percent_of(facts->counts.at_lowest, facts->counts.valid);
    if (diagnosis && diagnosis->points && diagnosis->farthest < (float)lowest - 1)
        warn(list, STEREO_FINDING_FARTHER_THAN_RANGE,
             "parts of the scene lie at disparity %.0f, beyond the bottom end of the range (%d); "
             "lower %smin-disparity",
             diagnosis->farthest, lowest, facts->option_prefix);
    /* Disparity 0 is where every distant background lies. */
    else if (lowest != 0 && share * persistence(facts, STEREO_FINDING_FARTHER_THAN_RANGE) >
                                crowded_percent(facts->searched))
        warn(list, STEREO_FINDING_FARTHER_THAN_RANGE,
             TENTHS "%% of the valid pixels sit at the bottom end of the range (%d), so far "
                    "objects may lie beyond it; lower %smin-disparity",
             IN_TENTHS(share), lowest, facts->option_prefix);
}

/* Only an end that the user chose, or that cannot move, gets a warning. */
static void warn_of_range(const pair_facts *facts, warning_list *list) {
    const bool chose_top = facts->asked->disparities != STEREO_AUTO;
    if (chose_top)
        warn_of_top_end(facts, list);
    else if (facts->outgrew_range)
        warn(list, STEREO_FINDING_NEARER_THAN_RANGE,
             "parts of the scene lie beyond disparity %d, and the estimated range cannot widen "
             "further without changing how maps are stored; give a wider one with %sdisparities",
             facts->searched->min_disparity + facts->searched->disparities - 1,
             facts->option_prefix);
    if (chose_top || facts->asked->min_disparity != STEREO_AUTO)
        warn_of_bottom_end(facts, list);
}

typedef struct likely_cause {
    const char *text, *option; /* the text ends where the option's name goes */
} likely_cause;

static bool is_nearly_all_masked(map_counts counts) {
    return counts.unmasked < counts.pixels / FEW_UNMASKED_DIVISOR;
}

/* Then the pixels that the map lacks may be just those that the user did not want. */
static bool is_thinned_by_limits(const pair_facts *facts) {
    return params_limit_depth(facts->searched) && !facts->few_patches_match &&
           !is_nearly_all_masked(facts->counts);
}

static likely_cause cause_of_few_measured(const pair_facts *facts) {
    const stereo_params *params = facts->searched;
    if (is_nearly_all_masked(facts->counts))
        return (likely_cause){
            "nothing is matched where the mask is black or the image is NaN; check ", "mask"};
    if (is_thinned_by_limits(facts))
        return (likely_cause){"most of the scene may lie outside the depth limits; check ",
                              params->max_depth > 0 ? "max-depth" : "min-depth"};
    if (params->min_confidence > STEREO_CONFIDENCE_MEASURED)
        return (likely_cause){"most measurements may fall short of the threshold; lower ",
                              "min-confidence"};
    if ((size_t)params->speckle_size * SMALL_IMAGE_SPECKLES > facts->counts.unmasked)
        return (likely_cause){"in so small an image most surfaces count as speckles; lower ",
                              "speckle-size"};
    if (!facts->diagnosis)
        return (likely_cause){
            "the pair may be blank, swapped or not of one scene; to find out, match it alone with ",
            "diagnose on"};
    if (!facts->diagnosis->points && facts->asked->disparities != STEREO_AUTO)
        return (likely_cause){"the scene may repeat itself, or lie outside the range; try ",
                              "disparities auto"};
    if (params->method == STEREO_METHOD_SAD)
        return (likely_cause){"the scene probably has too little texture, or one that repeats; add "
                              "light or a projected pattern, or try ",
                              "method sgm"};
    return (likely_cause){"the scene probably has too little texture, or one that repeats; add "
                          "light or a projected pattern, or lower ",
                          "uniqueness"};
}

static void warn_of_few_measured(const pair_facts *facts, warning_list *list) {
    const map_counts counts = facts->counts;
    const size_t wanted = is_nearly_all_masked(counts) ? counts.pixels : counts.unmasked;
    const double share = percent_of(counts.measured, wanted);
    const int least = is_thinned_by_limits(facts) ? NEARLY_EMPTY_PERCENT : FEW_MEASURED_PERCENT;
    if (share >= least * persistence(facts, STEREO_FINDING_FEW_MEASURED))
        return;
    const likely_cause cause = cause_of_few_measured(facts);
    const bool guessed = counts.valid > wanted / 2;
    warn(list, STEREO_FINDING_FEW_MEASURED,
         "only " TENTHS "%% of the %spixels were measured, so the map is mostly %s: %s%s%s",
         IN_TENTHS(share), wanted < counts.pixels ? "unmasked " : "", guessed ? "guessed" : "empty",
         cause.text, facts->option_prefix, cause.option);
}

void find_warnings(const pair_facts *facts, warning_list *list) {
    list->count = 0;
    if (facts->blind)
        warn(list, STEREO_FINDING_BLIND,
             "a camera is blind: its view has almost no texture, so every pixel is invalid; check "
             "for a covered lens, and the light and the exposure");
    else if (facts->is_mosaic)
        warn(
            list, STEREO_FINDING_MOSAIC,
            "the images look like a colour sensor's raw Bayer mosaic, whose pattern matches itself "
            "and gives wrong disparities; add %sbayer rggb, or the sensor's own order",
            facts->option_prefix);
    else if (facts->diagnosis)
        warn_of_images(facts, list);
    if (!list->count)
        warn_of_range(facts, list);
    if (!list->count)
        warn_of_few_measured(facts, list);
}
