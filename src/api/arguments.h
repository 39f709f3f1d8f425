/* Takes the caller's structs in: whatever their version, checked, with defaults filled in. */
#ifndef STEREO_API_ARGUMENTS_H
#define STEREO_API_ARGUMENTS_H

#include "core/sized_struct.h"

stereo_status accept_params(const stereo_params *given, stereo_params *params, stereo_error *error);

/* Drops a rig whose images need nothing done to them. */
stereo_status accept_config(const stereo_config *given, stereo_config *config, stereo_error *error);

/* Both, for a matcher. Depth limits need the rig, whatever its images need. */
stereo_status accept_matching(const stereo_config *given_config, const stereo_params *given_params,
                              stereo_config *config, stereo_params *params, stereo_error *error);

/* Replaces a stride of 0 by the packed one. */
stereo_status accept_stride(const char *name, const stereo_config *config, size_t sample_bytes,
                            size_t *stride, stereo_error *error);

/* Checks the pointer as well. */
stereo_status accept_plane(const char *name, const stereo_config *config, const void *data,
                           size_t sample_bytes, size_t *stride, stereo_error *error);

/* Checks the two images only. */
stereo_status accept_images(const stereo_config *config, const stereo_frame *given,
                            stereo_frame *frame, stereo_error *error);

stereo_status accept_frame(const stereo_config *config, const stereo_frame *given,
                           stereo_frame *frame, stereo_error *error);

/* Refuses a frame of 8-bit images whose results share a byte with them or with each other. Bands,
 * strips and second attempts read the images after the first results are written. */
stereo_status check_overlap(const stereo_config *config, const stereo_frame *frame,
                            stereo_error *error);
stereo_status overlap_failure(stereo_error *error);

/* A frame has a confidence plane exactly if the config asks for one. */
stereo_status expect_confidence(const stereo_config *config, const void *plane,
                                stereo_error *error);

/* A frame may have a mask only if the config says so. */
stereo_status expect_mask(const stereo_config *config, const void *plane, stereo_error *error);

#endif
