/* Matches a frame as overlapping bands of rows, on a back end made for one band.
 *
 * A row of the map depends only on the images' rows within the plan's halo of it. A band's rows are
 * therefore exact, but for that many at each end that is not the frame's. */
#ifndef STEREO_CORE_BANDS_H
#define STEREO_CORE_BANDS_H

#include "core/backend.h"

/* The height of the shortest band worth matching; the frame's own if bands cannot be exact. */
int bands_least_rows(const stereo_config *config, const stereo_params *params);

/* The least height, up to `rows`, that needs no more bands than it. */
int bands_levelled_rows(const stereo_config *config, const stereo_params *params, int rows);

/* The configuration for the back end that matches one band. */
stereo_config bands_config(const stereo_config *config, const stereo_params *params, int rows);

/* What bands take beside that back end. */
uint64_t bands_bytes(const stereo_config *config, const stereo_params *params);

stereo_status bands_create(const backend_maker *maker, const stereo_config *config,
                           const stereo_params *params, int rows, backend **created,
                           stereo_error *error);

#endif
