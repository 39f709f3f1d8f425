/* Telling the caller of a decision that a user should hear about. */
#ifndef STEREO_CORE_NOTICE_H
#define STEREO_CORE_NOTICE_H

#include "core/error.h"

#define NOTIFY(config, ...)                                                                        \
    do {                                                                                           \
        stereo_error notice_;                                                                      \
        describe_failure(&notice_, __VA_ARGS__);                                                   \
        if ((config)->notice)                                                                      \
            (config)->notice((config)->user, notice_.message);                                     \
    } while (0)

#endif
