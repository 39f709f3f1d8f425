/* Public structs that start with their size, so that they can grow. Both libraries use this. */
#ifndef STEREO_CORE_SIZED_STRUCT_H
#define STEREO_CORE_SIZED_STRUCT_H

#include <string.h>

#include "core/error.h"

enum {
    MAX_STRUCT_BYTES = 4096
};

static inline uint32_t size_of_struct(const void *given) {
    uint32_t size;
    memcpy(&size, given, sizeof size);
    return size;
}

/* Refuses NULL, and a size field that was never set. */
static inline stereo_status check_struct(const char *name, const void *given, stereo_error *error) {
    if (!given)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the %s is NULL", name);
    const size_t size = size_of_struct(given);
    if (size <= sizeof(void *) || size > MAX_STRUCT_BYTES)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "set the %s's size field to its sizeof", name);
    return STEREO_OK;
}

/* Checks and copies such a struct. Fields that the caller's version lacks become zero. */
static inline stereo_status accept_struct(const char *name, const void *given, void *full,
                                          size_t full_size, stereo_error *error) {
    memset(full, 0, full_size);
    if (check_struct(name, given, error))
        return STEREO_ERROR_ARGUMENT;
    const size_t size = size_of_struct(given);
    for (size_t i = full_size; i < size; i++)
        if (((const char *)given)[i])
            return FAIL(error, STEREO_ERROR_ARGUMENT,
                        "the %s uses a field that libstereo %s lacks; upgrade the library", name,
                        stereo_version());
    memcpy(full, given, size < full_size ? size : full_size);
    const uint32_t own_size = (uint32_t)full_size;
    memcpy(full, &own_size, sizeof own_size);
    return STEREO_OK;
}

/* The reverse: fills as much as the caller's version has, and keeps its size. */
static inline void return_struct(const void *full, size_t full_size, void *given) {
    const uint32_t size = size_of_struct(given);
    memcpy(given, full, size < full_size ? size : full_size);
    memcpy(given, &size, sizeof size);
}

#endif
