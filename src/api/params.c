/* The public ways to fill and check stereo_params. */
#include "core/params.h"
#include "api/arguments.h"
#include "core/error.h"

stereo_status stereo_params_preset(stereo_params *params, stereo_method method,
                                   stereo_preset preset, stereo_error *error) {
    if (!params || params->size <= sizeof(void *))
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "set the stereo_params' size field to its sizeof");
    stereo_params full;
    const stereo_status status = params_preset(&full, method, preset, error);
    if (!status)
        return_struct(&full, sizeof full, params);
    return status;
}

stereo_status stereo_params_check(const stereo_params *params, stereo_error *error) {
    stereo_params full;
    return accept_params(params, &full, error);
}
