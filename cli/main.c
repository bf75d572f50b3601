/* The raylane command: picks the subcommand. */
#include "cli.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

const Command *const commands[] = {&render_command,     &merge_command,  &cast_command, &near_command,
                                   &sweep_command,      &slice_command,  &scan_command, &info_command,
                                   &completion_command, &manual_command, NULL};

enum { COMMAND_COUNT = sizeof commands / sizeof commands[0] - 1 };

static void print_help(FILE *stream)
{
    fputs("Usage: raylane COMMAND [FILE] [OPTIONS]\n\n"
          "Exact, batched ray tracing.\n" ABOUT_FILE "\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(stream, "  %-12s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nOptions:\n"
          "  -h, --help     show this help; after a command, show that command's\n"
          "      --version  show the version\n\n"
          "Examples:\n"
          "  raylane render part.stl -o part.png\n"
          "  raylane info part.stl\n"
          "  echo 0,0,10,0,0,-1 | raylane cast part.stl --rays -\n",
          stream);
}

static const Command *find_command(const char *word)
{
    const char *names[COMMAND_COUNT + 2] = {"--help", "--version"};
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(word, commands[i]->name) == 0)
            return commands[i];
        names[i + 2] = commands[i]->name;
    }
    if (word[0] == '-' && strncmp(word, "--threads", strlen("--threads")) == 0)
        exit_with_usage(NULL, "--threads goes after the command");
    exit_with_unknown(NULL, word[0] == '-' ? "option" : "command", word, names, COMMAND_COUNT + 2);
}

int main(int count, char **words)
{
    /* A file-size limit then fails the write, and the unfinished file is removed. SIGPIPE keeps its default, so that
     * `raylane cast ... | head` ends quietly. */
    signal(SIGXFSZ, SIG_IGN);

    if (count < 2) {
        print_help(stderr);
        return EXIT_BAD_USAGE;
    }
    if (strcmp(words[1], "help") == 0 && count > 2)
        return find_command(words[2])->run((char *[]){"--help", NULL});
    if (strcmp(words[1], "--help") == 0 || strcmp(words[1], "-h") == 0 || strcmp(words[1], "help") == 0)
        print_help(stdout);
    else if (strcmp(words[1], "--version") == 0)
        printf("raylane %s\n", raylane_version());
    else
        return find_command(words[1])->run(words + 2);
    return finish_printing();
}
