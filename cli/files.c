/* The files that a command is given. */
#include "cli.h"

#include <raylane/output.h>

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

RaylaneStatus load_document(const Arguments *arguments, Purpose purpose, RaylaneDocument **document,
                            RaylaneError *error)
{
    const RaylaneDocumentOptions options = {.scene = {.threads = arguments->threads, .warnings = printed_warnings},
                                            .geometry_only = purpose == FOR_GEOMETRY,
                                            .root = arguments->root};
    return arguments->file ? raylane_document_load(arguments->file, &options, document, error)
                           : raylane_document_demo(&options, document, error);
}

static bool would_replace(const char *output, const char *input)
{
    struct stat written, source;
    return strcmp(output, "-") != 0 && stat(output, &written) == 0 && S_ISREG(written.st_mode) &&
           (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &source) : stat(input, &source)) == 0 &&
           written.st_dev == source.st_dev && written.st_ino == source.st_ino;
}

static void protect(const Command *command, const char *output, const char *input)
{
    if (input && would_replace(output, input))
        exit_with_usage(command, "%s is an input, so it cannot be the output", output);
}

void protect_document(const Command *command, const char *output, const RaylaneDocument *document)
{
    for (size_t i = 0; raylane_document_file(document, i); i++)
        protect(command, output, raylane_document_file(document, i));
}

void require_output(const Command *command, const char *output, const char *const *inputs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        protect(command, output, inputs[i]);
    RaylaneError error;
    const RaylaneStatus status = raylane_output_check(output, &error);
    if (status != RAYLANE_OK)
        exit(exit_status(status, &error));
}
