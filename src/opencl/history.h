/* The history on a device. It stays there, except to pass between bands or back ends. */
#ifndef STEREO_OPENCL_HISTORY_H
#define STEREO_OPENCL_HISTORY_H

#include "opencl/pipeline.h"

/* After a frame has been enqueued without a failure. */
void gpu_history_advance(gpu_history *self);

/* As backend_load_history and backend_save_history. Both wait, and failures stick in the gpu. */
void gpu_history_load(pipeline *owner, const uint8_t *from);
void gpu_history_save(const pipeline *owner, int first_row, uint8_t *to);

#endif
