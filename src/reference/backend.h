/* The reference as a back end. */
#ifndef STEREO_REFERENCE_BACKEND_H
#define STEREO_REFERENCE_BACKEND_H

#include "core/backend.h"

extern const backend_maker REFERENCE_MAKER;

#endif
