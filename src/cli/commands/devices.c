/* stereo devices: the OpenCL devices and their limits. */
#include <inttypes.h>
#include <stdio.h>

#include "commands/command.h"
#include "report/json.h"

static void print_json(int index, const stereo_device_info *device) {
    json_object object = {0};
    json_integer(&object, "index", index);
    json_string(&object, "name", device->name);
    json_string(&object, "platform", device->platform);
    json_string(&object, "version", device->version);
    json_string(&object, "driver", device->driver);
    json_boolean(&object, "gpu", device->is_gpu);
    json_boolean(&object, "default", device->is_default);
    json_integer(&object, "compute_units", device->compute_units);
    json_integer(&object, "max_work_group", device->max_work_group);
    json_boolean(&object, "unified_memory", device->unified_memory);
    json_integer(&object, "global_memory", (int64_t)device->global_memory);
    json_integer(&object, "max_allocation", (int64_t)device->max_allocation);
    json_integer(&object, "local_memory", (int64_t)device->local_memory);
    json_string(&object, "variants", device->variants);
    json_end(&object);
}

static void print_text(int index, const stereo_device_info *device) {
    printf("%d: %s (%s%s)\n", index, device->name, device->is_gpu ? "GPU" : "not a GPU",
           device->is_default ? ", the default OpenCL device" : "");
    printf("   platform  %s\n", device->platform);
    printf("   version   %s, driver %s\n", device->version, device->driver);
    printf("   compute   %d units, work-groups of up to %d\n", device->compute_units,
           device->max_work_group);
    printf("   memory    %" PRIu64 " MiB%s, %" PRIu64 " MiB a buffer, %" PRIu64 " KiB local\n",
           device->global_memory >> 20, device->unified_memory ? " shared with the host" : "",
           device->max_allocation >> 20, device->local_memory >> 10);
    printf("   variants  %s (it gets the first)\n", device->variants);
}

static exit_status run(const options *given, int operand_count, const char *const *operands) {
    if (operand_count)
        return STOP(EXIT_USAGE, "devices takes no file names; leave out '%s'", operands[0]);
    stereo_error error;
    int count = 0;
    exit_status status = exit_for(stereo_device_count(&count, &error), &error);
    for (int index = 0; index < count; index++) {
        stereo_device_info device = {.size = sizeof device};
        if (stereo_device_describe(index, &device, &error) == STEREO_OK)
            (given->json ? print_json : print_text)(index, &device);
        else
            status = STOP(EXIT_FAILED, "device %d: %s", index, error.message);
    }
    return status;
}

const command DEVICES_COMMAND = {
    .name = "devices",
    .operands = "",
    .purpose = "list the OpenCL devices",
    .details = "Choose a device by its index or part of its name. Variants are listed best first.\n"
               "\n"
               "Example:\n"
               "  stereo left.png right.png out.png --device 1 --variant portable\n",
    .option_groups = GROUP_GENERAL,
    .run = run,
};
