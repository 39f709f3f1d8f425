/* The saved result of tuning: what `auto` takes on this machine. */
#ifndef STEREO_API_TUNING_H
#define STEREO_API_TUNING_H

#include "core/cache.h"
#include "opencl/runtime/device.h"

enum {
    PREFERS_CPU = -1
};

/* The content of a cache file. */
typedef struct preference {
    int32_t device; /* an index, or PREFERS_CPU */
    int32_t max_work_group;
    char variant[32];
} preference;

cache_entry tuning_entry(const char *cache_dir, stereo_method method, const device_list *devices);

/* Returns false unless one was saved for this method and these devices. */
bool tuning_read(const char *cache_dir, stereo_method method, const device_list *devices,
                 preference *found);

#endif
