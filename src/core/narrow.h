/* From deep samples to the 8 bits that are matched. */
#ifndef STEREO_CORE_NARROW_H
#define STEREO_CORE_NARROW_H

#include <stereo/stereo.h>

/* Copies the frame's images into packed bytes, and points the frame at the copies. */
void narrow_images(const stereo_config *config, stereo_frame *frame, uint8_t *left, uint8_t *right);

#endif
