/* The family of a GPU, which says more about what suits it than its driver's limits do. */
#ifndef STEREO_OPENCL_RUNTIME_ARCHITECTURE_H
#define STEREO_OPENCL_RUNTIME_ARCHITECTURE_H

#include <stdbool.h>
#include <stdint.h>

/* Bits, so that a set of them fits in one value. */
typedef enum architecture {
    ARCH_OTHER = 0, /* also every device that is not a GPU */
    ARCH_NVIDIA = 1 << 0,
    ARCH_AMD = 1 << 1,
    ARCH_INTEL = 1 << 2,
    ARCH_ADRENO = 1 << 3,
    ARCH_APPLE = 1 << 4,
    ARCH_VIVANTE = 1 << 5,
    ARCH_MIDGARD = 1 << 6,
    ARCH_BIFROST = 1 << 7,
    ARCH_VALHALL = 1 << 8 /* and later Malis */
} architecture;

/* From CL_DEVICE_VENDOR_ID and CL_DEVICE_NAME. */
architecture architecture_of_gpu(uint32_t vendor, const char *name);

/* Whether local memory is more than a part of global memory. `reported` is what the driver says,
 * and counts only for ARCH_OTHER: Mesa denies it for every GPU. */
bool architecture_has_local_memory(architecture family, bool reported);

/* A chip's compute capability, lowered to what the assembler in that release of the driver knows.
 */
int usable_nvidia_capability(int capability, const char *driver_version);

#endif
