#include "io/isolate.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void rl_pass(Channel *channel, void *bytes, size_t size)
{
    for (char *at = bytes; size > 0 && channel->outcome == ISOLATION_DONE;) {
        const ssize_t count = channel->sending ? write(channel->pipe, at, size) : read(channel->pipe, at, size);
        if (count > 0) {
            at += count;
            size -= (size_t)count;
        } else if (count == 0 || errno != EINTR) {
            channel->outcome = ISOLATION_CRASHED;
        }
    }
}

void *rl_pass_array(Channel *channel, void *items, size_t *count, size_t item_size)
{
    rl_pass(channel, count, sizeof *count);
    if (!channel->sending && channel->outcome == ISOLATION_DONE && *count > 0 &&
        !(items = rl_allocate(*count, item_size)))
        channel->outcome = ISOLATION_NO_RESOURCES;
    if (!items)
        *count = 0;
    rl_pass(channel, items, *count * item_size);
    return items;
}

/* A crash must not run the caller's handlers, print, or leave a core file. Nor may the child outlive its parent. */
static void detach_child(int pipe)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    if (pipe != STDERR_FILENO)
        close(STDERR_FILENO);
    prctl(PR_SET_DUMPABLE, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

Isolation rl_isolate(void (*work)(void *context), void (*pass)(void *context, Channel *channel), void *context)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return ISOLATION_NO_RESOURCES;
    const pid_t child = fork();
    Channel channel = {ends[child == 0], child == 0, child < 0 ? ISOLATION_NO_RESOURCES : ISOLATION_DONE};
    close(ends[child != 0]);
    if (child == 0) {
        detach_child(channel.pipe);
        work(context);
        pass(context, &channel);
        _exit(0);
    }
    pass(context, &channel);
    close(channel.pipe);
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return channel.outcome;
}
