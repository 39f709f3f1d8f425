#include "core/param_table.h"

static const stereo_keyword METHODS[] = {
    {"sad", STEREO_METHOD_SAD}, {"sgm", STEREO_METHOD_SGM}, {0}};
static const stereo_keyword PRESETS[] = {
    {"standard", STEREO_PRESET_STANDARD}, {"raw", STEREO_PRESET_RAW},
    {"dense", STEREO_PRESET_DENSE},       {"safe", STEREO_PRESET_SAFE},
    {"best", STEREO_PRESET_BEST},         {0}};
static const stereo_keyword ON_OR_OFF[] = {{"on", 1}, {"off", 0}, {0}};
static const stereo_keyword AUTO[] = {{"auto", STEREO_AUTO}, {0}};
static const stereo_keyword AUTO_AS_0[] = {{"auto", 0}, {0}};
static const stereo_keyword OFF[] = {{"off", -1}, {0}};
static const stereo_keyword OFF_AS_0[] = {{"off", 0}, {0}};
static const stereo_keyword UNKNOWNS[] = {
    {"inf", STEREO_UNKNOWN_INFINITY}, {"nan", STEREO_UNKNOWN_NAN}, {0}};
static const stereo_keyword RECTIFICATIONS[] = {
    {"off", STEREO_RECTIFY_OFF}, {"auto", STEREO_RECTIFY_AUTO}, {0}};
static const stereo_keyword FRAMINGS[] = {
    {"default", 0}, {"tight", STEREO_FRAMING_TIGHT}, {"whole", STEREO_FRAMING_WHOLE}, {0}};

/* clang-format off */
#define FIELD(field) .offset = offsetof(stereo_params, field)
#define INTEGER(field, low, high) STEREO_PARAM_INTEGER, FIELD(field), .lowest = (low), .highest = (high)
#define SWITCH(field) STEREO_PARAM_SWITCH, FIELD(field), .keywords = ON_OR_OFF
#define ONLY(method) .only_for = 1u << STEREO_METHOD_##method
/* A preset's values for SAD and for SGM. Those left out are 0. */
#define IN(preset, sad, sgm) .values[STEREO_PRESET_##preset] = {sad, sgm}

const param_spec PARAM_TABLE[] = {
    {"method", "sad|sgm", "block matching (default), or semi-global",
     STEREO_PARAM_CHOICE, FIELD(method), .keywords = METHODS, .outside_presets = 1},
    {"preset", "raw|standard|safe|dense|best", "bare, checked (default), strict, no holes, learned",
     STEREO_PARAM_PRESET, .keywords = PRESETS, .outside_presets = 1},
    {"disparities", "N|auto", "search M to M+N-1; default: estimated",
     INTEGER(disparities, 1, STEREO_MAX_DISPARITIES), .keywords = AUTO, .outside_presets = 1},
    {"min-disparity", "M", "may be negative; 0 when only N is given",
     INTEGER(min_disparity, -STEREO_DISPARITY_LIMIT, STEREO_DISPARITY_LIMIT), .keywords = AUTO,
     .outside_presets = 1},
    {"rectify", "auto|off", "from the pair itself, or correct a calibration's drift",
     STEREO_PARAM_CHOICE, FIELD(rectify), .keywords = RECTIFICATIONS, .outside_presets = 1},
    {"downscale", "N", "shrink the images by N; results are in those pixels",
     INTEGER(downscale, 1, STEREO_MAX_DOWNSCALE), .keywords = OFF_AS_0, .outside_presets = 1},
    {"match-scale", "N|auto", "match at 1/N size, and enlarge the results again",
     INTEGER(match_scale, 1, STEREO_MAX_DOWNSCALE), .keywords = AUTO_AS_0, .outside_presets = 1},
    {"crop", "WxH+X+Y", "match only this part of the full-size rectified view",
     STEREO_PARAM_RECTANGLE, FIELD(crop), .highest = STEREO_MAX_SIDE, .outside_presets = 1},
    {"framing", "tight|whole|N", "of raw images: 1, no border, to 100, the whole view",
     INTEGER(framing, STEREO_FRAMING_TIGHT, STEREO_FRAMING_WHOLE), .keywords = FRAMINGS,
     .outside_presets = 1},
    {"unknown-depth", "inf|nan", "in depth as floats; to ROS, inf (default) means free",
     STEREO_PARAM_CHOICE, FIELD(unknown_depth), .keywords = UNKNOWNS, .outside_presets = 1},
    {"min-depth", "LENGTH", "drop nearer pixels, as in 0.3 (metres) or 30cm",
     STEREO_PARAM_LENGTH, FIELD(min_depth), .highest = MAX_LENGTH, .outside_presets = 1},
    {"max-depth", "LENGTH", "drop farther pixels",
     STEREO_PARAM_LENGTH, FIELD(max_depth), .highest = MAX_LENGTH, .outside_presets = 1},

    {"window", "N", "sad: side of the matching window, odd",
     INTEGER(window, 1, STEREO_MAX_WINDOW), ONLY(SAD),
     IN(RAW, 9, 9), IN(STANDARD, 9, 9), IN(SAFE, 13, 9), IN(DENSE, 9, 9), IN(BEST, 9, 9)},
    {"prefilter-cap", "N", "sad: match gradients clipped to N; 0: intensities",
     INTEGER(prefilter_cap, 0, 127), ONLY(SAD),
     IN(STANDARD, 31, 0), IN(SAFE, 31, 0), IN(DENSE, 31, 0), IN(BEST, 31, 0)},
    /* In `dense` the median removes noise, so the penalties and the tests are lighter. */
    {"p1", "N", "sgm: penalty for a change of disparity by 1",
     INTEGER(p1, 0, STEREO_MAX_PENALTY), ONLY(SGM),
     IN(RAW, 22, 22), IN(STANDARD, 22, 22), IN(SAFE, 22, 22), IN(DENSE, 17, 17),
     IN(BEST, 17, 15)},
    {"p2", "N", "sgm: penalty for a larger change",
     INTEGER(p2, 0, STEREO_MAX_PENALTY), ONLY(SGM),
     IN(RAW, 95, 95), IN(STANDARD, 95, 95), IN(SAFE, 95, 95), IN(DENSE, 75, 75),
     IN(BEST, 75, 70)},
    {"adaptive-p1", "on|off", "sgm: raise p1 in flat areas, and lower it at edges",
     SWITCH(adaptive_p1), ONLY(SGM),
     IN(STANDARD, 0, 1)},
    {"subpixel", "on|off", "refine to 1/16 pixel",
     SWITCH(subpixel),
     IN(STANDARD, 1, 1), IN(SAFE, 1, 1), IN(DENSE, 1, 1), IN(BEST, 1, 1)},
    {"uniqueness", "PERCENT", "margin over the best non-adjacent rival; 0: off",
     INTEGER(uniqueness, 0, 100),
     IN(STANDARD, 4, 5), IN(SAFE, 20, 20), IN(DENSE, 2, 2), IN(BEST, 2, 2)},
    {"lr-tolerance", "N|off", "pixels by which the two views may disagree",
     INTEGER(lr_tolerance, 0, 255), .keywords = OFF,
     IN(RAW, -1, -1), IN(STANDARD, 1, 1), IN(SAFE, 1, 1), IN(DENSE, 1, 1), IN(BEST, 1, 1)},
    {"min-texture", "N", "drop areas that vary by fewer grey levels; 0: off",
     INTEGER(min_texture, 0, 255),
     IN(STANDARD, 1, 2), IN(SAFE, 2, 2), IN(DENSE, 1, 1), IN(BEST, 1, 1)},
    {"range-check", "on|off", "drop matches at the near end of the range",
     SWITCH(range_check),
     IN(SAFE, 1, 1)},
    {"speckle-size", "N", "drop regions of at most N pixels; 0: off",
     INTEGER(speckle_size, 0, 1000000),
     IN(STANDARD, 100, 70), IN(SAFE, 600, 800), IN(DENSE, 70, 70), IN(BEST, 70, 40)},
    {"speckle-range", "N", "largest step in disparity within a region",
     INTEGER(speckle_range, 0, 255),
     IN(RAW, 1, 1), IN(STANDARD, 1, 1), IN(SAFE, 1, 1), IN(DENSE, 1, 2), IN(BEST, 1, 2)},
    {"speckle-margin", "N", "sixteenths of a pixel taken off that step",
     INTEGER(speckle_margin, 0, STEREO_FIXED_SCALE - 1),
     IN(STANDARD, 11, 7), IN(SAFE, 10, 6)},
    {"align-rows", "on|off", "first correct small vertical offsets between views",
     SWITCH(align_rows),
     IN(DENSE, 1, 1), IN(BEST, 1, 1)},
    {"fill", "on|off", "fill the holes, and refine the map along edges",
     SWITCH(fill),
     IN(DENSE, 1, 1), IN(BEST, 1, 1)},
    {"refine", "on|off", "sgm: learned matching and refinement; fills too",
     SWITCH(refine), ONLY(SGM),
     IN(BEST, 0, 1)},
    {"min-confidence", "N", "drop pixels of a lower confidence; 0: off",
     INTEGER(min_confidence, 0, 255)},
    {"temporal", "on|off", "for video: steady the map with earlier frames",
     SWITCH(temporal)},
    {0}};
/* clang-format on */
