/* The public ways to fill and check stereo_params. */
#include "core/params.h"
#include "api/arguments.h"

stereo_status stereo_params_preset(stereo_params *params, stereo_method method,
                                   stereo_preset preset, stereo_error *error) {
    if (check_struct("stereo_params", params, error))
        return STEREO_ERROR_ARGUMENT;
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
