#include "cli/matcher_pool.h"

#include <string.h>

#include <stereo/opencl.h>

/* The working memory that idle matchers may hold, unless there is a memory limit. */
#define IDLE_BYTES (UINT64_C(1) << 30)

static void keep_first(matcher_pool *pool, int count) {
    while (pool->count > count)
        stereo_matcher_destroy(pool->kept[--pool->count].matcher);
}

static void make_room(matcher_pool *pool, uint64_t idle_bytes) {
    int count = 0;
    for (uint64_t held = 0; count < pool->count && count < POOL_CAPACITY - 1; count++) {
        held += pool->kept[count].info.host_bytes + pool->kept[count].info.device_bytes;
        if (held >= idle_bytes)
            break;
    }
    keep_first(pool, count);
}

/* An OpenCL context costs far more time and memory than a matcher, so a new matcher joins the
 * others' if it can. If it cannot, it starts alone, as for a single pair. */
static stereo_status add(matcher_pool *pool, frame_kind kind, const stereo_config *config,
                         const stereo_params *params, stereo_error *error) {
    make_room(pool, config->memory_limit ? 0 : IDLE_BYTES);
    pooled_matcher added = {.kind = kind, .info = {.size = sizeof added.info}};
    cl_command_queue queue = pool->count ? stereo_opencl_queue(pool->kept[0].matcher) : NULL;
    stereo_config joining = *config;
    joining.variant = pool->kept[0].info.variant; /* which tuning or a fall-back may have chosen */
    if (queue && stereo_opencl_matcher_create(&joining, params, queue, &added.matcher, NULL))
        matcher_pool_empty(pool);
    stereo_status status =
        added.matcher ? STEREO_OK : stereo_matcher_create(config, params, &added.matcher, error);
    if (status != STEREO_OK)
        return status;
    stereo_matcher_describe(added.matcher, &added.info);
    pool->kept[pool->count++] = added;
    return STEREO_OK;
}

/* Brings the matcher for the frame to the front. */
static stereo_status fetch(matcher_pool *pool, const stereo_config *config,
                           const stereo_params *params, stereo_error *error) {
    frame_kind kind = {config->width, config->height, config->input_bits, params->min_disparity,
                       params->disparities};
    int index = 0;
    while (index < pool->count && memcmp(&pool->kept[index].kind, &kind, sizeof kind) != 0)
        index++;
    if (index == pool->count) {
        stereo_status status = add(pool, kind, config, params, error);
        if (status != STEREO_OK)
            return status;
        index = pool->count - 1;
    }
    pooled_matcher found = pool->kept[index];
    memmove(&pool->kept[1], &pool->kept[0], (size_t)index * sizeof found);
    pool->kept[0] = found;
    return STEREO_OK;
}

stereo_status matcher_pool_match(matcher_pool *pool, const stereo_config *config,
                                 const stereo_params *params, const stereo_frame *frame,
                                 stereo_matcher_info *info, stereo_error *error) {
    pthread_mutex_lock(&pool->lock);
    stereo_status status = fetch(pool, config, params, error);
    if (status == STEREO_OK) {
        status = stereo_match(pool->kept[0].matcher, frame, error);
        *info = pool->kept[0].info;
    }
    pool->hopeless |= status != STEREO_OK && status != STEREO_ERROR_MEMORY;
    pthread_mutex_unlock(&pool->lock);
    return status;
}

void matcher_pool_empty(matcher_pool *pool) {
    keep_first(pool, 0);
}
