/* The public list of OpenCL devices. */
#include "api/arguments.h"
#include "core/error.h"
#include "opencl/variant.h"

stereo_status stereo_device_count(int *count, stereo_error *error) {
    if (!count)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the place for the count is NULL");
    device_list list;
    const stereo_status status = device_list_all(&list, error);
    *count = list.count;
    return status;
}

stereo_status stereo_device_describe(int index, stereo_device_info *info, stereo_error *error) {
    if (check_struct("stereo_device_info", info, error))
        return STEREO_ERROR_ARGUMENT;
    device_list list;
    const stereo_status status = device_list_all(&list, error);
    if (status)
        return status;
    if (index < 0 || index >= list.count)
        return FAIL(error, STEREO_ERROR_NO_DEVICE, "there is no OpenCL device %d, only 0 to %d",
                    index, list.count - 1);
    device *found = &list.devices[index];
    variant_names(found, found->info.variants, sizeof found->info.variants);
    return_struct(&found->info, sizeof found->info, info);
    return STEREO_OK;
}
