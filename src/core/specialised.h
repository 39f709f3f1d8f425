/* Marks a function that must be inlined, because only constant arguments let its loops vectorise.
 */
#ifndef STEREO_CORE_SPECIALISED_H
#define STEREO_CORE_SPECIALISED_H

#define SPECIALISED static inline __attribute__((always_inline))

#endif
