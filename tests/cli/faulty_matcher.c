/* Linked around stereo_match: every back end but the reference gets two pixels wrong. */
#include <stereo/stereo.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
stereo_status __real_stereo_match(stereo_matcher *matcher, const stereo_frame *frame,
                                  stereo_error *error);

stereo_status __wrap_stereo_match(stereo_matcher *matcher, const stereo_frame *frame,
                                  stereo_error *error) {
    stereo_status status = __real_stereo_match(matcher, frame, error);
    stereo_matcher_info info = {.size = sizeof info};
    stereo_matcher_describe(matcher, &info);
    if (info.backend != STEREO_BACKEND_REFERENCE) {
        int16_t *values = frame->disparity;
        values[200] ^= 1;
        values[300] ^= 1;
    }
    return status;
}
// NOLINTEND(bugprone-reserved-identifier)
