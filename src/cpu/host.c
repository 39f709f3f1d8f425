#include "cpu/host.h"

#include "core/memory_plan.h"
#include "cpu/backend.h"
#include "cpu/rectifier.h"
#include "reference/reference.h"

static uint64_t measure_host(void *user, const stereo_config *config, const stereo_params *params) {
    (void)user;
    return config->backend == STEREO_BACKEND_REFERENCE ? reference_backend_bytes(config, params)
                                                       : cpu_backend_bytes(config, params);
}

static stereo_status create_host(void *user, const stereo_config *config,
                                 const stereo_params *params, backend **created,
                                 stereo_error *error) {
    (void)user;
    return config->backend == STEREO_BACKEND_REFERENCE
               ? reference_backend_create(config, params, created, error)
               : cpu_backend_create(config, params, created, error);
}

stereo_status host_backend_create(const stereo_config *config, const stereo_params *params,
                                  uint64_t reserved, backend **created, stereo_error *error) {
    const backend_maker maker = {.measure = measure_host, .create = create_host};
    return config->rig ? rectifier_create(&maker, config, params, reserved, created, error)
                       : create_within_memory(&maker, config, params, reserved, created, error);
}
