/* Ctrl-C and SIGTERM, as requests to stop once the work is safe. */
#pragma once

#include <stdbool.h>

/* From now on the first of them is only noted. Another ends the process at once. */
void defer_interrupts(void);

bool is_interrupted(void);

/* Ends the process by the signal that was noted, if any, so that a shell's loop stops too. */
void end_if_interrupted(void);
