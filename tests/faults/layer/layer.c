/* What the ICD loader calls. */
#include "calls.h"

#include <stdlib.h>
#include <string.h>

layer_state layer;
const cl_icd_dispatch *next;

cl_int injected_failure(void) {
    layer.calls++;
    const bool due =
        layer.keeps_failing ? layer.calls >= layer.failing_call : layer.calls == layer.failing_call;
    return due ? layer.failure : CL_SUCCESS;
}

LAYER_API cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                void *param_value, size_t *param_value_size_ret) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

LAYER_API cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                             cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
    static cl_icd_dispatch table; /* the loader passes on the calls that are left NULL */
    next = target_dispatch;
    intercept_queries(&table);
    intercept_objects(&table);
    intercept_commands(&table);
    const cl_uint entries = sizeof table / sizeof(void *);
    *num_entries_ret = num_entries < entries ? num_entries : entries;
    *layer_dispatch_ret = &table;
    layer.loaded = true;
    layer.model = layer_model(getenv("STEREO_LAYER_DEVICE"));
    return CL_SUCCESS;
}
