#include "options/options.h"

#include <string.h>

#include <stereo/image.h>

const stereo_keyword BACKEND_NAMES[] = {{"auto", STEREO_BACKEND_AUTO},
                                        {"opencl", STEREO_BACKEND_OPENCL},
                                        {"cpu", STEREO_BACKEND_CPU},
                                        {"reference", STEREO_BACKEND_REFERENCE},
                                        {0}};
static const stereo_keyword FORMAT_NAMES[] = {
    {"png", FORMAT_PNG}, {"pfm", FORMAT_PFM}, {"tif", FORMAT_TIFF}, {"npy", FORMAT_NPY}, {0}};

static const stereo_keyword CONTENT_NAMES[] = {
    {"disparity", CONTENT_DISPARITY}, {"depth", CONTENT_DEPTH}, {0}};
static const stereo_keyword BAYER_NAMES[] = {{"rggb", STEREO_LAYOUT_BAYER_RGGB},
                                             {"bggr", STEREO_LAYOUT_BAYER_BGGR},
                                             {"grbg", STEREO_LAYOUT_BAYER_GRBG},
                                             {"gbrg", STEREO_LAYOUT_BAYER_GBRG},
                                             {0}};

static const stereo_keyword ON_OR_OFF[] = {{"on", 1}, {"off", 0}, {0}};

#define FIELD(kind, groups, member) kind, groups, offsetof(options, member)
#define CAMERAS(kind, member) FIELD(kind, GROUP_ONE_PAIR | GROUP_STREAM | GROUP_BENCH, member)
#define MATCHING(member) FIELD(OPTION_INTEGER, GROUP_MATCHING, member)

static const option_spec OWN_OPTIONS[] = {
    {"side-by-side", "", FIELD(OPTION_FLAG, GROUP_ONE_PAIR | GROUP_STREAM, side_by_side),
     .help = "one image holds both views, the left one first", .heading = "Input"},
    {"cross-eyed", "", FIELD(OPTION_FLAG, GROUP_ONE_PAIR, cross_eyed),
     .help = "the same, with the right one first"},
    {"over-under", "", FIELD(OPTION_FLAG, GROUP_ONE_PAIR, over_under),
     .help = "the same, with the left one on top"},
    {"mask", "FILE", FIELD(OPTION_TEXT, GROUP_ONE_PAIR | GROUP_STREAM | GROUP_EVAL, mask),
     .help = "match only where not 0; eval: score only where 255"},
    {"input-bits", "N", MATCHING(input_bits),
     .help = "the bits in use of 16-bit samples; default: guessed", .lowest = 8, .highest = 16},
    {"bayer", "rggb|bggr|grbg|gbrg", FIELD(OPTION_INTEGER, GROUP_ONE_PAIR | GROUP_STREAM, bayer),
     .help = "the images are a colour sensor's raw mosaics", .keywords = BAYER_NAMES},

    {"calib", "FILE", CAMERAS(OPTION_TEXTS, calib),
     .help = "the rig's calibration; once for each of its files", .heading = "Cameras"},
    {"calib-unit", "LENGTH", CAMERAS(OPTION_LENGTH, calib_unit),
     .help = "what 1 is in those files, as in mm or 25mm"},
    {"calib-camera", "N", CAMERAS(OPTION_INTEGER, calib_camera),
     .help = "use cameras N and N+1 of a file that has more", .highest = 98},
    {"fisheye", "", CAMERAS(OPTION_FLAG, fisheye),
     .help = "for fisheye files that name no lens model"},
    {"focal", "PIXELS", CAMERAS(OPTION_NUMBER, focal),
     .help = "of rectified images without a calibration file"},
    {"baseline", "LENGTH", CAMERAS(OPTION_LENGTH, baseline),
     .help = "between the cameras, as in 0.12 (metres) or 120mm"},

    {"preview", "FILE", FIELD(OPTION_TEXT, GROUP_ONE_PAIR | GROUP_STREAM, preview),
     .help = "a colour picture with a legend, .png or .jpg", .heading = "Further outputs"},
    {"depth-picture", "FILE", FIELD(OPTION_TEXT, GROUP_ONE_PAIR, depth_picture),
     .help = "for 3D photos: a grey .png of full size, near white"},
    {"confidence", "FILE", FIELD(OPTION_TEXT, GROUP_ONE_PAIR | GROUP_STREAM, confidence),
     .help = "8-bit grey: 0 invalid, to 127 filled, 255 surest"},
    {"right-disparity", "FILE", FIELD(OPTION_TEXT, GROUP_ONE_PAIR, right_disparity),
     .help = "the right view's map, in any format of OUT"},
    {"occlusion", "FILE", FIELD(OPTION_TEXT, GROUP_ONE_PAIR, occlusion),
     .help = "8-bit .png: 255 in both views, 128 hidden, 0 unknown"},
    {"depth", "FILE", FIELD(OPTION_TEXT, GROUP_ONE_PAIR, depth),
     .help = ".pfm, .tif or .npy in metres, or .png in millimetres"},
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

    {"output", "disparity|depth", FIELD(OPTION_INTEGER, GROUP_STREAM, output),
     .help = "depth is in millimetres, 0 where unknown", .keywords = CONTENT_NAMES,
     .heading = "Streams"},
    {"live", "", FIELD(OPTION_FLAG, GROUP_STREAM, live),
     .help = "match the newest frame, and drop those before it"},
    {"raw", "WxH:FORMAT", FIELD(OPTION_TEXT, GROUP_STREAM, raw),
     .help = "headerless frames: GRAY8, GRAY16, YUYV or NV12"},
    {"status", "FILE", FIELD(OPTION_TEXT, GROUP_STREAM, status),
     .help = "one JSON line a frame, with its finding"},

    {"format", "png|pfm|tif|npy", FIELD(OPTION_INTEGER, GROUP_BATCH, format),
     .help = "of a batch's disparity and depth files; default: png", .keywords = FORMAT_NAMES,
     .heading = "Batches"},
    {"resume", "", FIELD(OPTION_FLAG, GROUP_BATCH, resume),
     .help = "skip the pairs whose outputs are there already"},
    {"shard", "I/N", FIELD(OPTION_SHARD, GROUP_BATCH, shard),
     .help = "take only every Nth pair, starting with the Ith"},

    {"size", "WxH", FIELD(OPTION_EXTENT, GROUP_BENCH, size),
     .help = "time a synthetic pair of this size only", .heading = "Timing"},
    {"runs", "N", FIELD(OPTION_INTEGER, GROUP_BENCH, runs),
     .help = "timed runs of each; default: as many as fit in 300 ms", .lowest = 1,
     .highest = 1000000},
    {"tune", "", FIELD(OPTION_FLAG, GROUP_BENCH, tune),
     .help = "also vary work-groups, and save the fastest for auto"},

    {"all-pixels", "", FIELD(OPTION_FLAG, GROUP_EVAL, all_pixels),
     .help = "in a benchmark's folder, score occluded pixels too", .heading = "Scoring"},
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

_Static_assert(MAX_PARAMETERS + sizeof OWN_OPTIONS / sizeof *OWN_OPTIONS <= MAX_OPTIONS,
               "raise MAX_OPTIONS");

/* Starts of names that a release took, and that later options have made ambiguous. */
static const struct {
    const char *name, *starts[6];
} ABBREVIATIONS[] = {{"align-rows", {"a", "al"}},
                     {"depth", {"dep", "dept"}},
                     {"lr-tolerance", {"l"}},
                     {"max-work-group", {"max", "max-"}},
                     {"min-disparity", {"mi", "min", "min-", "min-d"}},
                     {"truth-scale", {"tr", "tru", "trut", "truth", "truth-"}},
                     {"uniqueness", {"u", "un"}}};

_Static_assert(sizeof ABBREVIATIONS <= MAX_ALIASES * sizeof(char *), "raise MAX_ALIASES");

static const char *const *abbreviations_of(const char *name) {
    for (size_t i = 0; i < sizeof ABBREVIATIONS / sizeof *ABBREVIATIONS; i++)
        if (strcmp(ABBREVIATIONS[i].name, name) == 0)
            return ABBREVIATIONS[i].starts;
    return NULL;
}

const option_spec *option_table(void) {
    static option_spec table[MAX_OPTIONS];
    stereo_param_info info;
    int count = 0;
    for (bool seen_single = false; describe_parameter(count, &info); count++) {
        table[count] =
            (option_spec){info.name, info.placeholder,
                          FIELD(OPTION_PARAMETER, GROUP_MATCHING, settings), .help = info.help};
        if (info.in_presets && !seen_single)
            table[count].heading = "Single parameters, which override the preset in any order";
        seen_single |= info.in_presets;
    }
    table[0].heading = "Matching";
    memcpy(&table[count], OWN_OPTIONS, sizeof OWN_OPTIONS);
    for (option_spec *spec = table; spec->name; spec++)
        spec->aliases = abbreviations_of(spec->name);
    return table;
}

bool is_automatic(const options *given, const char *parameter) {
    const char *value = settings_get(&given->settings, parameter);
    return !value || strcmp(value, "auto") == 0;
}

bool rectifies_automatically(const options *given) {
    const char *rectify = settings_get(&given->settings, "rectify");
    return rectify && strcmp(rectify, "auto") == 0;
}
