#include "commands/driver_start.h"

#include <pthread.h>
#include <stdlib.h>

#include "commands/process.h"

static _Atomic bool starting;

static void *list_devices(void *unused) {
    int count;
    stereo_device_count(&count, NULL);
    starting = false;
    return unused;
}

void start_drivers_early(stereo_backend backend) {
    if (backend != STEREO_BACKEND_AUTO && backend != STEREO_BACKEND_OPENCL)
        return;
    /* NVIDIA's driver opens and closes a context in half the time with one hardware queue in place
     * of eight, and one pair needs no more. */
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
    /* A driver that runs out of memory may abort, before bad input has had its message. */
    if (is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA))
        return;
    pthread_t thread;
    starting = true;
    if (pthread_create(&thread, NULL, list_devices, NULL) == 0)
        pthread_detach(thread);
    else
        starting = false;
}

bool drivers_are_starting(void) {
    return starting;
}
