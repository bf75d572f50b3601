#include "base/error.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void rl_set_error(RaylaneError *error, RaylaneStatus status, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

void rl_prefix_error(RaylaneError *error, const char *format, ...)
{
    if (!error)
        return;
    const RaylaneError inner = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    const size_t length = strlen(error->message);
    snprintf(error->message + length, sizeof error->message - length, "%s", inner.message);
}

void rl_warn(const RaylaneWarnings *warnings, const char *format, ...)
{
    if (!warnings || !warnings->report)
        return;
    char message[RAYLANE_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    warnings->report(warnings->user, message);
}

RaylaneStatus rl_check_range(double value, double least, double most, const char *name, RaylaneError *error)
{
    if (value >= least && value <= most)
        return RAYLANE_OK;
    if (least == 0 && most == DBL_MAX)
        return rl_bad_input(error, "%s must be finite and not negative, but is %g", name, value);
    return rl_bad_input(error, "%s must be from %g to %g, not %g", name, least, most, value);
}
