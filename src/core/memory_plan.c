#include "core/memory_plan.h"

#include <inttypes.h>

#include "core/bands.h"
#include "core/error.h"
#include "core/integer.h"

typedef struct demand {
    const backend_maker *maker;
    stereo_config config; /* with the limit that the back end is told of */
    const stereo_params *params;
    uint64_t limit;
} demand;

static uint64_t bytes_for_rows(const demand *self, int rows) {
    const backend_maker *maker = self->maker;
    if (rows == self->config.height)
        return maker->measure(maker->user, &self->config, self->params);
    const stereo_config band = bands_config(&self->config, self->params, rows);
    const uint64_t bytes = maker->measure(maker->user, &band, self->params);
    return bytes == BEYOND_DEVICE ? bytes : bytes + bands_bytes(&self->config, self->params);
}

static bool fits(const demand *self, int rows) {
    const uint64_t bytes = bytes_for_rows(self, rows);
    return bytes != BEYOND_DEVICE && (!self->limit || bytes <= self->limit);
}

/* The whole frame does not fit. Returns `fitting` if no taller band does. */
static int tallest_band(const demand *self, int fitting) {
    for (int too_tall = self->config.height; too_tall - fitting > 1;) {
        const int rows = (fitting + too_tall) / 2;
        *(fits(self, rows) ? &fitting : &too_tall) = rows;
    }
    return fitting;
}

static stereo_status refuse(demand least, int least_rows, uint64_t reserved, stereo_error *error) {
    least.config.memory_limit = 1;
    const uint64_t bytes =
        min_u64(bytes_for_rows(&least, least_rows), bytes_for_rows(&least, least.config.height));
    if (bytes == BEYOND_DEVICE)
        return FAIL(error, STEREO_ERROR_MEMORY,
                    "the device has too little memory for %dx%d pixels with %d disparities; "
                    "shrink the images or the range, or use the CPU",
                    least.config.width, least.config.height, least.params->disparities);
    return FAIL(error, STEREO_ERROR_MEMORY,
                "the memory limit is too small; the least that works is %" PRIu64 "K",
                (reserved + bytes + 1023) / 1024);
}

static demand demand_of(const backend_maker *maker, const stereo_config *config,
                        const stereo_params *params, uint64_t reserved) {
    demand own = {maker, *config, params, limit_less(config->memory_limit, reserved)};
    own.config.memory_limit = own.limit;
    return own;
}

bool whole_frame_fits(const backend_maker *maker, const stereo_config *config,
                      const stereo_params *params, uint64_t reserved) {
    const demand own = demand_of(maker, config, params, reserved);
    return fits(&own, config->height);
}

stereo_status create_within_memory(const backend_maker *maker, const stereo_config *config,
                                   const stereo_params *params, uint64_t reserved,
                                   backend **created, stereo_error *error) {
    const demand own = demand_of(maker, config, params, reserved);
    const int least_rows = maker->whole_frames ? config->height : bands_least_rows(config, params);
    /* Told of the limit, the CPU would give up its threads for the sake of a few more rows. */
    demand at_ease = own;
    at_ease.config.memory_limit = 0;
    if (least_rows < config->height && !fits(&at_ease, config->height) && fits(&own, least_rows)) {
        const int tallest = tallest_band(&at_ease, least_rows);
        const int level = bands_levelled_rows(config, params, tallest);
        return bands_create(maker, &own.config, params, fits(&own, level) ? level : tallest,
                            created, error);
    }
    return fits(&own, config->height)
               ? maker->create(maker->user, &own.config, params, created, error)
               : refuse(own, least_rows, reserved, error);
}
