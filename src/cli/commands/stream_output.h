/* Where a stream's results go: the video, the confidence video and the status file. */
#ifndef STEREO_CLI_COMMANDS_STREAM_OUTPUT_H
#define STEREO_CLI_COMMANDS_STREAM_OUTPUT_H

#include "report/stream_report.h"

typedef struct video_output {
    FILE *file;
    stereo_video_writer *writer;
} video_output;

/* Starts zeroed. */
typedef struct stream_output {
    video_output main, confidence;
    FILE *status;
    bool begun;
} stream_output;

/* Refuses options that do not go together, and a file that would replace an input. */
exit_status check_stream_outputs(const options *given);

/* Takes stdout for the video: reports, and whatever a driver prints, then go to stderr. */
exit_status stream_output_take_stdout(stream_output *self);

exit_status stream_output_open(stream_output *self, const options *given,
                               const stereo_video_info *source);

/* Writes a frame to the videos. */
stereo_status stream_output_write(stream_output *self, const stereo_result *result,
                                  const char *tags, stereo_error *error);

void stream_output_close(stream_output *self);

#endif
