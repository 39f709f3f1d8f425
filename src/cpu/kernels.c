/* Which instruction sets this processor has. */
#include "cpu/kernels.h"

#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

#include "core/error.h"

const cpu_kernels *cpu_kernels_at(int rank) {
#if defined(STEREO_X86)
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    /* Processors with AVX-512 but without BITALG lower their clock for it. */
    if (avx2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bitalg") && __builtin_cpu_supports("avx512vnni") &&
        rank-- == 0)
        return &AVX512_KERNELS;
    if (avx2 && rank-- == 0)
        return &AVX2_KERNELS;
#elif defined(STEREO_AARCH64)
    if (rank-- == 0)
        return &NEON_KERNELS;
#elif defined(STEREO_ARM)
    if ((getauxval(AT_HWCAP) & HWCAP_ARM_NEON) && rank-- == 0)
        return &NEON_KERNELS;
#endif
    return rank == 0 ? &PORTABLE_KERNELS : NULL;
}

stereo_status cpu_kernels_choose(const char *name, const cpu_kernels **chosen,
                                 stereo_error *error) {
    char names[64] = "";
    for (int rank = 0; (*chosen = cpu_kernels_at(rank)); rank++) {
        if (!name || strcmp(name, (*chosen)->name) == 0)
            return STEREO_OK;
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, " %s", (*chosen)->name);
    }
    return FAIL(error, STEREO_ERROR_ARGUMENT, "this CPU has no variant '%s'; use one of:%s", name,
                names);
}
