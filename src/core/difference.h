/* Comparing a result with the one that is expected. */
#ifndef STEREO_CORE_DIFFERENCE_H
#define STEREO_CORE_DIFFERENCE_H

#include <stereo/stereo.h>

/* Compares the frames' maps, of the config's size and format, and their confidence if both have
 * it. A stride of 0 means packed rows. */
stereo_difference frames_difference(const stereo_config *config, const stereo_frame *found,
                                    const stereo_frame *expected);

#endif
