/* A processor made from the options, with the calibrations for its pairs. Threads may share it. */
#ifndef STEREO_CLI_COMMANDS_SESSION_H
#define STEREO_CLI_COMMANDS_SESSION_H

#include <pthread.h>

#include <stereo/video.h>

#include "options/calibration_options.h"

typedef struct session {
    const options *given;
    stereo_processor *processor;
    stereo_image *mask; /* for every pair; NULL without one */
    pthread_mutex_t lock;
    struct calibration_entry *calibrations; /* one for each image size so far */
    _Atomic int fatal;                      /* no other pair would fare better */
} session;

/* `video` is NULL for separate pairs. `tunes` is for enough pairs to repay tuning on first use.
 * Call session_close whatever the result; a zeroed session may be closed too. */
exit_status session_open(session *self, const options *given, const stereo_params *params,
                         const stereo_config *config, const stereo_video_info *video, bool tunes);
void session_close(session *self);

/* Gives the pair the calibration for its size, if the options name one. *calibration is that or
 * NULL, and lives as long as the session. */
exit_status session_calibrate(session *self, stereo_pair *pair,
                              const loaded_calibration **calibration);

/* Reports a failure. */
exit_status session_process(session *self, const stereo_pair *pair, const stereo_result **result);

#endif
