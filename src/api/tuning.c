#include "api/tuning.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "api/matcher.h"
#include "opencl/backend.h"

/* Change this only if saved preferences stop making sense: every user then has to tune again. */
static const char TUNING_FORMAT[] = "0.1.0";

cache_entry tuning_entry(const char *cache_dir, stereo_method method, const device_list *devices) {
    uint64_t key = cache_key(method, TUNING_FORMAT);
    for (int i = 0; i < devices->count; i++)
        key = device_key(key, &devices->devices[i]);
    return (cache_entry){cache_dir, "tuning", key};
}

bool tuning_read(const char *cache_dir, stereo_method method, const device_list *devices,
                 preference *found) {
    size_t bytes = 0;
    preference *saved = cache_read(tuning_entry(cache_dir, method, devices), &bytes);
    const bool whole = saved && bytes == sizeof *saved;
    if (whole)
        *found = *saved;
    free(saved);
    if (!whole || found->device == PREFERS_CPU)
        return whole;
    found->variant[sizeof found->variant - 1] = 0;
    const variant *named = NULL;
    return found->max_work_group >= 0 && found->device >= 0 && found->device < devices->count &&
           variant_choose(&devices->devices[found->device], found->variant, &named, NULL) ==
               STEREO_OK;
}

stereo_status stereo_matcher_prefer(const stereo_matcher *self, const char *cache_dir,
                                    stereo_error *error) {
    if (!self || !cache_dir || !*cache_dir)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "a preference needs a matcher and a folder");
    device_list devices;
    device_list_all(&devices, NULL);
    preference chosen = {PREFERS_CPU, self->config.max_work_group, ""};
    const stereo_matcher_info *info = &self->backend->info;
    if (info->backend == STEREO_BACKEND_OPENCL) {
        memcpy(chosen.variant, info->variant, sizeof chosen.variant);
        for (int i = 0; i < devices.count; i++)
            if (devices.devices[i].id == opencl_backend_gpu(self->backend)->device.id)
                chosen.device = i;
        if (chosen.device == PREFERS_CPU)
            return FAIL(error, STEREO_ERROR_NO_DEVICE, "%s is not among the listed devices",
                        info->device);
    }
    if (!cache_write(tuning_entry(cache_dir, self->params.method, &devices), &chosen,
                     sizeof chosen))
        return FAIL(error, STEREO_ERROR_ARGUMENT, "cannot write in %s: %s", cache_dir,
                    strerror(errno));
    return STEREO_OK;
}
