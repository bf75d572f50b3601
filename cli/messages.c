/* What goes to standard error, and the exit status that goes with it. */
#include "cli.h"

#include <raylane/spelling.h>

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((format(printf, 2, 0))) static void print_line(const char *kind, const char *format, va_list arguments)
{
    fprintf(stderr, "raylane: %s", kind);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void exit_with_usage(const Command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("", format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try 'raylane %s%s--help'.\n", command ? command->name : "", command ? " " : "");
    exit(EXIT_BAD_USAGE);
}

void exit_with_unknown(const Command *command, const char *kind, const char *word, const char *const *names,
                       size_t count)
{
    const char *closest = raylane_closest_name(word, names, count);
    if (closest)
        exit_with_usage(command, "unknown %s \"%s\"; did you mean \"%s\"?", kind, word, closest);
    exit_with_usage(command, "unknown %s \"%s\"", kind, word);
}

int exit_status(RaylaneStatus status, const RaylaneError *error)
{
    if (status == RAYLANE_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "raylane: %s\n", error->message);
    return EXIT_BAD_INPUT;
}

int finish_printing(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_SUCCESS;
    fprintf(stderr, "raylane: standard output: cannot write: %s\n", strerror(errno));
    return EXIT_BAD_INPUT;
}

void print_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("warning: ", format, arguments);
    va_end(arguments);
}

void print_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("", format, arguments);
    va_end(arguments);
}

static void relay_warning(void *user, const char *message)
{
    (void)user;
    print_warning("%s", message);
}

const RaylaneWarnings printed_warnings = {.report = relay_warning};
