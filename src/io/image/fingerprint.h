/* Telling renders apart. */
#pragma once

#include <raylane/partial.h>

/* As files and fingerprints spell it. Null past the last. */
const char *rl_background_name(RaylaneBackground background);

/* Whether the two are parts of one picture, cut in the same way. If not, the error says what `partial` has that `other`
 * has not. */
RaylaneStatus rl_check_same_render(const RaylanePartial *partial, const RaylanePartial *other, RaylaneError *error);
