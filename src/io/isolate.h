/* Running code that may crash in a child process, and bringing back what it made. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum Isolation { ISOLATION_DONE, ISOLATION_CRASHED, ISOLATION_NO_RESOURCES } Isolation;

/* One end of the pipe from the child. The same calls write there and read here, so the two cannot disagree. After a
 * failure they do nothing. */
typedef struct Channel {
    int pipe;
    bool sending;
    Isolation outcome;
} Channel;

void rl_pass(Channel *channel, void *bytes, size_t size);

/* Returns the items, which are a new array where they are received. */
void *rl_pass_array(Channel *channel, void *items, size_t *count, size_t item_size);

/* A list that is received must start empty. */
#define pass_list(channel, list)                                                                   \
    ((list)->items = rl_pass_array(channel, (list)->items, &(list)->count, sizeof *(list)->items), \
     (list)->capacity = (list)->count)

/* Calls `work` in a child process, and then `pass` in both processes. */
Isolation rl_isolate(void (*work)(void *context), void (*pass)(void *context, Channel *channel), void *context);
