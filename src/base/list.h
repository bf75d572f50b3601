/* Growing arrays. A zeroed list is empty; free(list.items) releases it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define LIST(type)                                                    \
    struct {                                                          \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */ \
        size_t count;                                                 \
        size_t capacity;                                              \
    }

/* Makes room for `extra` more items. On failure it yields false and leaves the list as it was. */
#define list_reserve(list, extra)                                                                                   \
    ((list)->capacity - (list)->count >= (extra) ||                                                                 \
     ((list)->items = rl_list_grow((list)->items, &(list)->capacity, (list)->count, extra, sizeof(*(list)->items)), \
      (list)->capacity - (list)->count >= (extra)))

/* Yields false if there is no memory. */
#define list_push(list, ...) (list_reserve(list, 1) && ((list)->items[(list)->count++] = (__VA_ARGS__), true))

/* Returns the items, moved if they grew. `capacity` changes only then. */
void *rl_list_grow(void *items, size_t *capacity, size_t count, size_t extra, size_t item_size);

/* Appends another list's items. Yields false if there is no memory. */
#define list_append(list, other)                                                                                      \
    (!(other)->count || (list_reserve(list, (other)->count) && (memcpy((list)->items + (list)->count, (other)->items, \
                                                                       (other)->count * sizeof(*(list)->items)),      \
                                                                (list)->count += (other)->count, true)))
