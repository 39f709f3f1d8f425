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

int default_gpu(const device_list *devices) {
    for (int i = 0; i < devices->count; i++)
        if (devices->devices[i].info.is_default && devices->devices[i].info.is_gpu)
            return i;
    return PREFERS_CPU;
}

bool tuning_read(const char *cache_dir, stereo_method method, const device_list *devices,
                 preference *found) {
    *found = (preference){.known_variants = "nvidia portable vector"}; /* release 0.1.0's */
    size_t bytes = 0;
    void *saved = cache_read(tuning_entry(cache_dir, method, devices), &bytes);
    const bool whole =
        saved && (bytes == sizeof *found || bytes == offsetof(preference, known_variants));
    if (whole)
        memcpy(found, saved, bytes);
    free(saved);
    found->variant[sizeof found->variant - 1] = 0;
    found->known_variants[sizeof found->known_variants - 1] = 0;
    if (!whole || found->device == PREFERS_CPU)
        return whole;
    const variant *named = NULL;
    return found->max_work_group >= 0 && found->device >= 0 && found->device < devices->count &&
           variant_choose(&devices->devices[found->device], found->variant, &named, NULL) ==
               STEREO_OK;
}

bool tuning_write(const char *cache_dir, stereo_method method, const device_list *devices,
                  preference chosen) {
    const int gpu_index = default_gpu(devices);
    if (gpu_index != PREFERS_CPU)
        variant_names(&devices->devices[gpu_index], chosen.known_variants,
                      sizeof chosen.known_variants);
    return cache_write(tuning_entry(cache_dir, method, devices), &chosen, sizeof chosen);
}

bool tuning_knows(const preference *saved, const variant *kernels) {
    preference copy = *saved;
    for (char *rest = copy.known_variants; rest;)
        if (strcmp(strsep(&rest, " "), kernels->name) == 0)
            return true;
    return false;
}

stereo_status stereo_matcher_prefer(const stereo_matcher *self, const char *cache_dir,
                                    stereo_error *error) {
    if (!self || !cache_dir || !*cache_dir)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "a preference needs a matcher and a folder");
    device_list devices;
    device_list_all(&devices, NULL);
    preference chosen = {.device = PREFERS_CPU, .max_work_group = self->config.max_work_group};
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
    if (!tuning_write(cache_dir, self->params.method, &devices, chosen))
        return FAIL(error, STEREO_ERROR_ARGUMENT, "cannot write in %s: %s", cache_dir,
                    strerror(errno));
    return STEREO_OK;
}
