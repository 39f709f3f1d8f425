/* A thread waits for the signals. Unlike a handler it may take locks, and OpenCL compilers that
 * install handlers of their own cannot displace it. */
#include "commands/interrupt.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include <stereo/io.h>

enum {
    HOOK_SECONDS = 5
};

static pthread_mutex_t hook_lock = PTHREAD_MUTEX_INITIALIZER;
static void (*interrupt_hook)(void *user);
static void *hook_user;

void set_interrupt_hook(void (*hook)(void *user), void *user) {
    pthread_mutex_lock(&hook_lock);
    interrupt_hook = hook;
    hook_user = user;
    pthread_mutex_unlock(&hook_lock);
}

static void *await_signal(void *signals) {
    int received;
    if (sigwait(signals, &received) != 0)
        return NULL;
    stereo_abandon_saves();
    alarm(HOOK_SECONDS); /* ends the process if the hook blocks */
    pthread_mutex_lock(&hook_lock);
    if (interrupt_hook)
        interrupt_hook(hook_user);
    signal(received, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, signals, NULL);
    raise(received);
    return NULL;
}

void clean_up_on_interrupt(void) {
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP};
    static sigset_t awaited;
    sigemptyset(&awaited);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        struct sigaction inherited;
        sigaction(fatal[i], NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN) /* as under nohup */
            sigaddset(&awaited, fatal[i]);
    }
    /* With SIGXFSZ blocked, a write past the file size limit fails and is reported. */
    sigset_t blocked = awaited;
    sigaddset(&blocked, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);

    pthread_t thread;
    if (pthread_create(&thread, NULL, await_signal, &awaited) == 0)
        pthread_detach(thread);
    else
        pthread_sigmask(SIG_UNBLOCK, &awaited, NULL);
}
