/* From a command's words to its options, and from the same table to its --help. */
#include "cli.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_OPTIONS = 64, MAX_THREADS = 1024, MAX_WORD = 128, MAX_HELP_INDENT = 26 };

typedef struct Parser {
    const Command *command;
    const Option *options[MAX_OPTIONS];
    size_t count;
} Parser;

static void add_options(Parser *parser, const Option *options)
{
    for (; (options->name || options->group) && parser->count < MAX_OPTIONS; options++)
        if (options->group)
            add_options(parser, options->group);
        else
            parser->options[parser->count++] = options;
}

static int spell_option(const Option *option, char text[MAX_WORD])
{
    return snprintf(text, MAX_WORD, "%s%s%s %s", option->alias ? option->alias : "  ", option->alias ? ", " : "  ",
                    option->name, option->value ? option->value : "");
}

static _Noreturn void exit_with_help(const Parser *parser)
{
    const Command *command = parser->command;
    printf("Usage: raylane %s %s\n\n%s\nOptions:\n", command->name, command->usage, command->description);
    char text[MAX_WORD];
    int width = 0;
    for (size_t i = 0; i < parser->count; i++) {
        const int length = spell_option(parser->options[i], text);
        width = length > width && length <= MAX_HELP_INDENT ? length : width;
    }
    for (size_t i = 0; i < parser->count; i++) {
        const bool is_long = spell_option(parser->options[i], text) > width;
        if (is_long)
            printf("  %s\n", text);
        printf("  %-*s  %s\n", width, is_long ? "" : text, parser->options[i]->help);
    }
    puts("\nExamples:");
    for (const char *line = command->examples; *line; line += *line == '\n') {
        const int length = (int)strcspn(line, "\n");
        printf("  %.*s\n", length, line);
        line += length;
    }
    exit(finish_printing());
}

static const Option *find_option(const Parser *parser, const char *word)
{
    char name[MAX_WORD];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    const char *names[MAX_OPTIONS];
    for (size_t i = 0; i < parser->count; i++) {
        const Option *option = parser->options[i];
        if (strcmp(name, option->name) == 0 || (option->alias && strcmp(name, option->alias) == 0))
            return option;
        names[i] = option->name;
    }
    exit_with_unknown(parser->command, "option", name, names, name[1] && name[2] ? parser->count : 0);
}

static void set_integer(const Command *command, const Option *option, const char *value)
{
    char *end;
    errno = 0;
    *option->integer = strtoll(value, &end, 10);
    if (*end || errno || *option->integer < option->min || *option->integer > option->max)
        exit_with_usage(command, "%s takes a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", option->name,
                        option->min, option->max, value);
}

bool parse_numbers(const char *text, double *values, int count)
{
    for (int i = 0; i < count; i++) {
        char *end;
        values[i] = strtod(text, &end);
        if (end == text || !isfinite(values[i]) || *end != (i + 1 < count ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

static void set_number(const Command *command, const Option *option, const char *value)
{
    if (parse_numbers(value, option->number, 1) && *option->number >= option->lowest &&
        *option->number <= option->highest)
        return;
    char lower[MAX_WORD] = "above 0", upper[MAX_WORD] = "";
    if (option->lowest != DBL_MIN)
        snprintf(lower, sizeof lower, "from %g", option->lowest);
    if (isfinite(option->highest))
        snprintf(upper, sizeof upper, " up to %g", option->highest);
    exit_with_usage(command, "%s takes a number %s%s, not \"%s\"", option->name, lower, upper, value);
}

int find_choice(const char *choices, const char *word)
{
    for (int place = 0; *choices; place++, choices += *choices == '|') {
        const size_t length = strcspn(choices, "|");
        if (length == strlen(word) && strncasecmp(choices, word, length) == 0)
            return place;
        choices += length;
    }
    return -1;
}

static void set_choice(const Command *command, const Option *option, const char *value)
{
    *option->choice = find_choice(option->value, value);
    if (*option->choice < 0)
        exit_with_usage(command, "%s takes one of %s, not \"%s\"", option->name, option->value, value);
}

/* Returns how many of the following words it used. A value may start with one dash, as a negative number does. */
static int take_option(const Parser *parser, char **words)
{
    const Option *option = find_option(parser, words[0]);
    const char *equals = strchr(words[0], '=');
    if (option->flag) {
        if (equals)
            exit_with_usage(parser->command, "%s takes no value", option->name);
        *option->flag = true;
        return 0;
    }
    const char *value = equals ? equals + 1 : words[1];
    if (!value || !value[0] || (!equals && strncmp(value, "--", 2) == 0))
        exit_with_usage(parser->command, "%s needs a value: %s %s", option->name, option->name, option->value);
    if (option->integer)
        set_integer(parser->command, option, value);
    else if (option->number)
        set_number(parser->command, option, value);
    else if (option->choice)
        set_choice(parser->command, option, value);
    else if (option->each)
        option->each(option->user, value);
    else
        *option->text = value;
    return !equals;
}

/* A command's table points into its own stack, so it exists only while the command runs. options_of therefore runs the
 * command with no list of words, and the parser jumps back with a copy. Nothing has been allocated by then. */
static jmp_buf once_listed;
static Option listed[MAX_OPTIONS + 1];

static _Noreturn void list_options(const Parser *parser)
{
    for (size_t i = 0; i < parser->count; i++)
        listed[i] = *parser->options[i];
    listed[parser->count] = (Option){0};
    longjmp(once_listed, 1);
}

const Option *options_of(const Command *command)
{
    if (!setjmp(once_listed))
        command->run(NULL);
    return listed;
}

static void check_file_count(const Command *command, char *const *files, size_t count)
{
    if (count > 0 && command->files == TAKES_NOTHING)
        exit_with_usage(command, "%s takes no file, but got \"%s\"", command->name, files[0]);
    if (count > 1 && command->files != TAKES_PARTS)
        exit_with_usage(command, "%s takes one %s, but got \"%s\" and \"%s\"", command->name,
                        command->files == TAKES_NAME ? "name" : "file", files[0], files[1]);
    if (count == 0 && command->files == TAKES_MODEL)
        exit_with_usage(command, "%s needs a scene or model file", command->name);
    if (count == 0 && command->files == TAKES_PARTS)
        exit_with_usage(command, "%s needs the parts to join", command->name);
}

Arguments parse_arguments(const Command *command, const Option *options, char **words)
{
    int64_t threads = 0;
    bool help = false;
    const char *root = NULL;
    const Option for_models[] = {
        {"--root", NULL, "DIR", "where a model's textures and buffers may lie (default: its folder's parent)",
         .text = &root},
        {0},
    };
    const Option for_work[] = {
        {"--threads", NULL, "N", "use N threads (default, or 0: every core)", .integer = &threads, .max = MAX_THREADS},
        {0},
    };
    const Option for_all[] = {{"--help", "-h", NULL, "show this help", .flag = &help}, {0}};
    const bool reads_model = command->files == TAKES_MODEL || command->files == MAY_TAKE_MODEL;
    Parser parser = {.command = command};
    add_options(&parser, options);
    if (reads_model)
        add_options(&parser, for_models);
    if (reads_model || command->files == TAKES_PARTS)
        add_options(&parser, for_work);
    add_options(&parser, for_all);
    if (!words)
        list_options(&parser);

    char **files = words; /* they are gathered at the front, over words that have been read */
    size_t count = 0;
    for (bool options_ended = false; *words && !help; words++) {
        char *word = *words;
        if (!options_ended && strcmp(word, "--") == 0)
            options_ended = true;
        else if (!options_ended && word[0] == '-' && word[1])
            words += take_option(&parser, words);
        else
            files[count++] = word;
    }
    if (help)
        exit_with_help(&parser);
    check_file_count(command, files, count);
    return (Arguments){count ? files[0] : NULL, (const char *const *)files, count, root, (unsigned)threads};
}
