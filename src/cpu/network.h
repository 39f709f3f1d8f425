/* A layer's work on the CPU; core/network/schedule.h has the layout. */
#ifndef STEREO_CPU_NETWORK_H
#define STEREO_CPU_NETWORK_H

#include "core/network/schedule.h"

enum {
    LAYER_SCRATCH_ROWS = 5 /* each as long as the first tensor's pitch */
};

typedef struct layer_job {
    const layer *layer;
    const tensor *result, *inputs[MAX_LAYER_INPUTS];
    uint32_t *workspace;
    const int32_t *biases; /* a convolution's, less what the kernels' feature offset adds */

    extent size;
    grey_image image;
    int view;                 /* that of the image: 0 for the left */
    uint32_t *descriptors[2]; /* rows of descriptor_pitch */
    size_t descriptor_pitch;

    const int16_t *measured;
    int16_t *map;
    int lowest, highest; /* of the map's disparities */
    uint8_t *confidence;
    size_t confidence_stride;
} layer_job;

typedef void layer_kernel(const layer_job *job, int y, uint32_t *scratch);

#endif
