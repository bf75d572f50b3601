#include "interrupt.h"

#include "progress.h"

#include <signal.h>
#include <stdatomic.h>

/* `timeout` signals both the process and its group, and that is not a second request. */
enum { ECHO_MILLISECONDS = 100 };

/* Any thread may run the handler. */
static atomic_int noted_signal;
static atomic_llong noted_at;

static void end_by(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void note_signal(int number)
{
    const long long now = (long long)(1000 * seconds_now());
    long long first = 0;
    if (atomic_compare_exchange_strong(&noted_at, &first, now))
        noted_signal = number;
    else if (now - first > ECHO_MILLISECONDS)
        end_by(number);
}

void defer_interrupts(void)
{
    const int numbers[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction inherited; /* a shell starts its background jobs with Ctrl-C ignored */
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART}, NULL);
    }
}

bool is_interrupted(void)
{
    return noted_signal != 0;
}

void end_if_interrupted(void)
{
    if (is_interrupted())
        end_by(noted_signal);
}
