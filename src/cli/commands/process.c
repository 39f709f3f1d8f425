#include "commands/process.h"

#include <fcntl.h>
#include <locale.h>
#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

/* The next file to be opened would take a closed stream's descriptor, and get its text. Reading a
 * closed stdin or writing a closed stdout still fails; messages to a closed stderr are dropped. */
static void fill_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDOUT_FILENO ? O_RDONLY : O_WRONLY);
}

bool is_limited(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

/* glibc reserves 64 MiB of addresses for each thread's malloc arena, which ulimit -v counts. */
static void share_one_arena_if_limited(void) {
#ifdef M_ARENA_MAX
    if (is_limited(RLIMIT_AS))
        mallopt(M_ARENA_MAX, 1);
#endif
}

void prepare_process(void) {
    fill_closed_streams();
    share_one_arena_if_limited();
    setlocale(LC_CTYPE, "C.UTF-8");        /* reports are UTF-8, whatever the user's locale */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ); /* whole lines, as shards may share a log */
}
