#include "cli/options/cache_folder.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static char *folder;

/* The XDG specification has relative paths ignored. */
static void find_folder(void) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    const bool has_cache = cache && *cache == '/';
    const char *base = has_cache ? cache : home;
    if (!base || !*base || asprintf(&folder, "%s/%sstereo", base, has_cache ? "" : ".cache/") < 0)
        folder = NULL;
}

const char *cache_folder(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_folder);
    return folder;
}
