#include "cli/options/options.h"

#include <stereo/stereo.h>

const keyword METHOD_NAMES[] = {{"sad", STEREO_METHOD_SAD}, {"sgm", STEREO_METHOD_SGM}, {0}};
const keyword PRESET_NAMES[] = {{"raw", STEREO_PRESET_RAW},
                                {"standard", STEREO_PRESET_STANDARD},
                                {"dense", STEREO_PRESET_DENSE},
                                {0}};
const keyword BACKEND_NAMES[] = {{"auto", STEREO_BACKEND_AUTO},
                                 {"opencl", STEREO_BACKEND_OPENCL},
                                 {"cpu", STEREO_BACKEND_CPU},
                                 {"reference", STEREO_BACKEND_REFERENCE},
                                 {0}};
const keyword FORMAT_NAMES[] = {
    {"png", FORMAT_PNG}, {"pfm", FORMAT_PFM}, {"tif", FORMAT_TIFF}, {0}};

static const keyword ON_OR_OFF[] = {{"on", 1}, {"off", 0}, {0}};
static const keyword AUTO_RANGE[] = {{"auto", DISPARITIES_AUTO}, {0}};
static const keyword NO_LR_CHECK[] = {{"off", -1}, {0}};

#define FIELD(kind, groups, member) kind, groups, offsetof(options, member)
#define CAMERAS(kind, member) FIELD(kind, GROUP_ONE_PAIR | GROUP_STREAM | GROUP_BENCH, member)
#define MATCHING(member) FIELD(OPTION_INTEGER, GROUP_MATCHING, member)

const option_spec OPTION_TABLE[] = {
    {"method", "sad|sgm", MATCHING(method), .help = "block matching (default), or semi-global",
     .keywords = METHOD_NAMES, .heading = "Matching"},
    {"preset", "raw|standard|dense", MATCHING(preset),
     .help = "bare, checked (default), or most accurate, no holes", .keywords = PRESET_NAMES},
    {"disparities", "N|auto", MATCHING(disparities),
     .help = "search M to M+N-1; default: estimated", .keywords = AUTO_RANGE, .lowest = 1,
     .highest = STEREO_MAX_DISPARITIES},
    {"min-disparity", "M", MATCHING(min_disparity),
     .help = "may be negative; 0 when only N is given", .lowest = -STEREO_DISPARITY_LIMIT,
     .highest = STEREO_DISPARITY_LIMIT},
    {"side-by-side", "", FIELD(OPTION_FLAG, GROUP_ONE_PAIR | GROUP_STREAM, side_by_side),
     .help = "one image holds both views, the left one first"},

    {"window", "N", MATCHING(window), .help = "sad: side of the matching window, odd", .lowest = 1,
     .highest = STEREO_MAX_WINDOW,
     .heading = "Single parameters, which override the preset in any order"},
    {"prefilter-cap", "N", MATCHING(prefilter_cap),
     .help = "sad: match gradients clipped to N; 0: intensities", .highest = 127},
    {"p1", "N", MATCHING(p1), .help = "sgm: penalty for a change of disparity by 1",
     .highest = STEREO_MAX_PENALTY},
    {"p2", "N", MATCHING(p2), .help = "sgm: penalty for a larger change",
     .highest = STEREO_MAX_PENALTY},
    {"subpixel", "on|off", MATCHING(subpixel), .help = "refine to 1/16 pixel",
     .keywords = ON_OR_OFF},
    {"uniqueness", "PERCENT", MATCHING(uniqueness),
     .help = "margin over the best non-adjacent rival; 0: off", .highest = 100},
    {"lr-tolerance", "N|off", MATCHING(lr_tolerance),
     .help = "pixels by which the two views may disagree", .keywords = NO_LR_CHECK, .highest = 255},
    {"speckle-size", "N", MATCHING(speckle_size),
     .help = "drop regions of at most N pixels; 0: off", .highest = 1000000},
    {"speckle-range", "N", MATCHING(speckle_range),
     .help = "largest step in disparity within a region", .highest = 255},
    {"align-rows", "on|off", MATCHING(align_rows),
     .help = "first correct small vertical offsets between views", .keywords = ON_OR_OFF},
    {"fill", "on|off", MATCHING(fill), .help = "fill the holes, and refine the map along edges",
     .keywords = ON_OR_OFF},

    {"calib", "FILE", CAMERAS(OPTION_TEXTS, calib),
     .help = "the rig's calibration; twice if it is in two files", .heading = "Cameras"},
    {"calib-unit", "LENGTH", CAMERAS(OPTION_LENGTH, calib_unit),
     .help = "what 1 is in those files, as in mm or 25mm"},
    {"calib-camera", "N", CAMERAS(OPTION_INTEGER, calib_camera),
     .help = "use cameras N and N+1 of a KITTI or Kalibr file", .highest = 98},
    {"fisheye", "", CAMERAS(OPTION_FLAG, fisheye),
     .help = "for fisheye files that name no lens model"},
    {"focal", "PIXELS", CAMERAS(OPTION_NUMBER, focal),
     .help = "of rectified images without a calibration file"},
    {"baseline", "LENGTH", CAMERAS(OPTION_LENGTH, baseline),
     .help = "between the cameras, as in 0.12 (metres) or 120mm"},

    {"preview", "FILE", FIELD(OPTION_TEXT, GROUP_ONE_PAIR | GROUP_STREAM, preview),
     .help = "a colour picture with a legend, .png or .jpg", .heading = "Further outputs"},
    {"confidence", "FILE", FIELD(OPTION_TEXT, GROUP_ONE_PAIR, confidence),
     .help = "8-bit .png: 0 invalid, to 127 filled, 255 surest"},
    {"depth", "FILE", FIELD(OPTION_TEXT, GROUP_ONE_PAIR, depth),
     .help = ".pfm or .tif in metres, or .png in millimetres"},
    {"cloud", "FILE", FIELD(OPTION_TEXT, GROUP_ONE_PAIR, cloud),
     .help = "coloured points in metres, .ply"},
    {"rectified-left", "FILE", FIELD(OPTION_TEXT, GROUP_ONE_PAIR, rectified_left),
     .help = "the rectified image that the map belongs to, .png"},
    {"rectified-right", "FILE", FIELD(OPTION_TEXT, GROUP_ONE_PAIR, rectified_right),
     .help = "the other one"},

    {"backend", "auto|opencl|cpu|reference", MATCHING(backend),
     .help = "auto (default): the best GPU, else the CPU", .keywords = BACKEND_NAMES,
     .heading = "Where it runs, which never changes the result"},
    {"device", "INDEX|NAME", FIELD(OPTION_TEXT, GROUP_MATCHING, device),
     .help = "an OpenCL device from 'stereo devices'"},
    {"variant", "NAME", FIELD(OPTION_TEXT, GROUP_MATCHING, variant),
     .help = "a kernel variant from 'stereo devices'"},
    {"max-work-group", "N", MATCHING(max_work_group),
     .help = "cap OpenCL work-groups; default: each kernel's limit", .lowest = 1, .highest = 1024},
    {"threads", "N", MATCHING(threads), .help = "CPU threads; default: the cores available",
     .lowest = 1, .highest = 1024},
    {"memory-limit", "SIZE", FIELD(OPTION_BYTES, GROUP_MATCHING, memory_limit),
     .help = "the matcher's working memory, as in 64M or 2G"},

    {"diagnose", "on|off", FIELD(OPTION_INTEGER, GROUP_ONE_PAIR | GROUP_STREAM, diagnose),
     .help = "warn of swapped, unrectified or blank images", .keywords = ON_OR_OFF,
     .heading = "Checks"},
    {"verify", "", FIELD(OPTION_FLAG, GROUP_ONE_PAIR | GROUP_STREAM, verify),
     .help = "also run the C reference and compare every pixel"},

    {"format", "png|pfm|tif", FIELD(OPTION_INTEGER, GROUP_BATCH, format),
     .help = "of a batch's disparity and depth files; default: png", .keywords = FORMAT_NAMES,
     .heading = "Batches"},
    {"resume", "", FIELD(OPTION_FLAG, GROUP_BATCH, resume),
     .help = "skip the pairs whose outputs are there already"},
    {"shard", "I/N", FIELD(OPTION_SHARD, GROUP_BATCH, shard),
     .help = "take only every Nth pair, starting with the Ith"},

    {"size", "WxH", FIELD(OPTION_EXTENT, GROUP_BENCH, size),
     .help = "time a synthetic pair of this size only", .heading = "Timing"},
    {"tune", "", FIELD(OPTION_FLAG, GROUP_BENCH, tune),
     .help = "also vary work-groups, and save the fastest for auto"},

    {"mask", "FILE", FIELD(OPTION_TEXT, GROUP_EVAL, mask),
     .help = "score only where this image is 255", .heading = "Scoring"},
    {"error-picture", "FILE", FIELD(OPTION_TEXT, GROUP_EVAL, error_picture),
     .help = "the errors in colour with a legend, .png or .jpg"},
    {"truth-scale", "N", FIELD(OPTION_INTEGER, GROUP_EVAL, truth_scale),
     .help = "TRUTH holds disparity x N; with 16 bits, default 256", .lowest = 1,
     .highest = UINT16_MAX},
    {"estimate-scale", "N", FIELD(OPTION_INTEGER, GROUP_EVAL, estimate_scale),
     .help = "the same for ESTIMATE", .lowest = 1, .highest = UINT16_MAX},
    {"truth-zero-unknown", "", FIELD(OPTION_FLAG, GROUP_EVAL, truth_zero_unknown),
     .help = "0 means unknown in a TRUTH of floats"},
    {"clip", "N", FIELD(OPTION_INTEGER, GROUP_EVAL, clip),
     .help = "clip the estimate to 0 to N (Middlebury's ndisp)", .lowest = 1,
     .highest = STEREO_MAX_SIDE},
    {"round", "", FIELD(OPTION_FLAG, GROUP_EVAL, round),
     .help = "round it to whole pixels (Middlebury's isint)"},

    {"json", "", FIELD(OPTION_FLAG, GROUP_GENERAL, json),
     .help = "report as one JSON object a line", .heading = "General"},
    {"help", "", FIELD(OPTION_FLAG, GROUP_GENERAL, help), .help = "show this help"},
    {"version", "", FIELD(OPTION_FLAG, GROUP_GENERAL, version), .help = "show the version"},
    {0}};

_Static_assert(sizeof OPTION_TABLE / sizeof *OPTION_TABLE <= MAX_OPTIONS, "raise MAX_OPTIONS");
