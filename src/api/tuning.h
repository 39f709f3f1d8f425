/* The saved result of tuning: what `auto` takes on this machine. */
#ifndef STEREO_API_TUNING_H
#define STEREO_API_TUNING_H

#include "core/cache.h"
#include "opencl/variant.h"

enum {
    PREFERS_CPU = -1
};

/* The content of a cache file. Release 0.1.0's files end before `known_variants`. */
typedef struct preference {
    int32_t device; /* an index, or PREFERS_CPU */
    int32_t max_work_group;
    char variant[32];
    char known_variants[128]; /* the default device's when it was saved, separated by spaces */
} preference;

cache_entry tuning_entry(const char *cache_dir, stereo_method method, const device_list *devices);

/* The index of the default device if it is a GPU, and otherwise PREFERS_CPU. */
int default_gpu(const device_list *devices);

/* Returns false unless one was saved for this method and these devices. */
bool tuning_read(const char *cache_dir, stereo_method method, const device_list *devices,
                 preference *found);

/* Fills in `known_variants`. After false, errno has the cause. */
bool tuning_write(const char *cache_dir, stereo_method method, const device_list *devices,
                  preference chosen);

/* Whether the variant existed when the preference was saved. */
bool tuning_knows(const preference *saved, const variant *kernels);

#endif
