/* The CPU back end: threads and SIMD. config->variant names the instruction set. */
#ifndef STEREO_CPU_BACKEND_H
#define STEREO_CPU_BACKEND_H

#include "core/backend.h"

extern const backend_maker CPU_MAKER;

#endif
