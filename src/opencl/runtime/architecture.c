#include "opencl/runtime/architecture.h"

#include <stdlib.h>
#include <string.h>

#include "core/integer.h"

/* Mali is not here, since Arm's driver gives the model as the vendor. */
static const struct {
    architecture family;
    uint32_t vendor;
    const char *name;
} FAMILIES[] = {
    {ARCH_NVIDIA, 0x10de, "NVIDIA"}, {ARCH_AMD, 0x1002, "Radeon"},
    {ARCH_INTEL, 0x8086, "Intel"},   {ARCH_ADRENO, 0x5143, "Adreno"},
    {ARCH_APPLE, 0x106b, "Apple"},   {ARCH_VIVANTE, 0x564956, "Vivante"},
};

/* `model` is the rest of a name such as "Mali-T860", "Mali G52 r1" or "Immortalis-G715". */
static architecture mali_architecture(const char *model) {
    static const long bifrost[] = {31, 51, 52, 71, 72, 76};
    model += strspn(model, "- ");
    if (*model != 'G')
        return *model == 'T' ? ARCH_MIDGARD : ARCH_OTHER;
    const long number = strtol(model + 1, NULL, 10);
    for (size_t i = 0; i < COUNT_OF(bifrost); i++)
        if (number == bifrost[i])
            return ARCH_BIFROST;
    return ARCH_VALHALL;
}

architecture architecture_of_gpu(uint32_t vendor, const char *name) {
    static const char *const brands[] = {"Mali", "Immortalis"};
    for (size_t i = 0; i < COUNT_OF(brands); i++) {
        const char *brand = strstr(name, brands[i]);
        if (brand)
            return mali_architecture(brand + strlen(brands[i]));
    }
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++)
        if (vendor == FAMILIES[i].vendor || strstr(name, FAMILIES[i].name))
            return FAMILIES[i].family;
    return ARCH_OTHER;
}

bool architecture_has_local_memory(architecture family, bool reported) {
    return family == ARCH_OTHER
               ? reported
               : family & (ARCH_NVIDIA | ARCH_AMD | ARCH_INTEL | ARCH_ADRENO | ARCH_APPLE);
}

int usable_nvidia_capability(int capability, const char *driver_version) {
    enum {
        HAS_SHFL_SYNC = 384, /* CUDA 9 */
        HAS_PACKED_MIN = 525 /* CUDA 12; 11.8 runs on capability 9.0, but lacks min.u16x2 */
    };
    const long release = strtol(driver_version, NULL, 10);
    if (release < HAS_SHFL_SYNC)
        return 0;
    return release < HAS_PACKED_MIN ? min_int(capability, 89) : capability;
}
