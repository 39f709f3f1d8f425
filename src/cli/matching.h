/* From options and a pair to the library's structs, for every command that matches. */
#ifndef STEREO_CLI_MATCHING_H
#define STEREO_CLI_MATCHING_H

#include "cli/cameras.h"
#include "cli/grey_pair.h"
#include "cli/matcher_pool.h"
#include "cli/options/options.h"
#include "cli/report/json.h"

typedef struct match_setup {
    stereo_preset preset;
    stereo_params params;
    stereo_config config;
    matcher_pool *pool;         /* keeps matchers for later pairs; may be NULL */
    camera_shelf *shelf;        /* for commands that take a calibration; else NULL */
    const camera_pair *cameras; /* NULL without one */
} match_setup;

/* Applies the preset, then the single options, and checks the result. Reads no file. */
exit_status setup_from_options(const options *given, match_setup *setup);

/* Adds the pair's shape and rig, and estimates what the options leave open of the range. */
exit_status setup_for_pair(const options *given, const image_pair *pair, match_setup *setup);

static inline bool range_is_estimated(const options *given) {
    return given_or(given->disparities, DISPARITIES_AUTO) == DISPARITIES_AUTO;
}

stereo_frame frame_of(const image_pair *pair, int16_t *disparity);

/* The size and range of the setup's maps, without values. */
disparity_map map_for(const match_setup *setup);

/* Allocates map->values, which the caller frees whatever the result, and matches into it. */
exit_status match_pair(const match_setup *setup, const image_pair *pair, disparity_map *map,
                       stereo_matcher_info *info);

/* The same with the reference back end. */
exit_status match_reference(const match_setup *setup, const image_pair *pair, disparity_map *map);

/* The lines of a summary, and the JSON members, that say what ran, and where. */
void print_range(const options *given, const match_setup *setup);
void print_setup(const match_setup *setup, const stereo_matcher_info *info);
void json_setup(json_object *object, const match_setup *setup, const stereo_matcher_info *info);

#endif
