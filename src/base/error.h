/* Filling in the caller's error and warnings. */
#pragma once

#include <raylane/common.h>

/* Writes the message unless `error` is null. */
__attribute__((format(printf, 3, 4), cold)) void rl_set_error(RaylaneError *error, RaylaneStatus status,
                                                              const char *format, ...);

/* Sets the error and yields its status. A macro, so that static analysis sees which status that is. */
#define rl_fail(error, status, ...) (rl_set_error(error, status, __VA_ARGS__), status)
#define rl_bad_input(error, ...) rl_fail(error, RAYLANE_BAD_INPUT, __VA_ARGS__)
#define rl_no_memory(error) rl_fail(error, RAYLANE_NO_MEMORY, "out of memory")
#define rl_cancelled(error) rl_fail(error, RAYLANE_CANCELLED, "cancelled")

/* Puts a place, such as "room.yaml:3:5: ", before the message that `error` already holds. */
__attribute__((format(printf, 2, 3))) void rl_prefix_error(RaylaneError *error, const char *format, ...);

/* Refuses a value outside the range, or a NaN. `name` is as in "a sun's angle". A `most` of DBL_MAX means any finite.
 */
RaylaneStatus rl_check_range(double value, double least, double most, const char *name, RaylaneError *error);

/* `warnings` may be null. */
__attribute__((format(printf, 2, 3))) void rl_warn(const RaylaneWarnings *warnings, const char *format, ...);

/* Returns from the calling function if `call` fails. */
#define RL_TRY(call)                             \
    do {                                         \
        const RaylaneStatus tried_status = call; \
        if (tried_status != RAYLANE_OK)          \
            return tried_status;                 \
    } while (0)
