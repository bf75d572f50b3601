/* raylane manual: the man page, from the same tables as the help. */
#include "cli.h"

#include <stdio.h>
#include <string.h>

/* Any text, such that roff shows it as it is. */
static void print_text(const char *text)
{
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n'))
            fputs("\\&", stdout);
        if (*at == '-')
            fputs("\\-", stdout);
        else if (*at == '\\')
            fputs("\\e", stdout);
        else if (*at == '\'')
            fputs("\\(aq", stdout);
        else if (*at == '`')
            fputs("\\(ga", stdout);
        else if (*at == '\n' && at[1] == '\n')
            fputs("\n.PP", stdout);
        else
            putchar(*at);
        /* A long list of choices or columns may be broken. */
        if ((*at == '|' || *at == ',') && !strchr(" \n", at[1]))
            fputs("\\:", stdout);
    }
}

static void print_in_font(char font, const char *text)
{
    printf("\\f%c", font);
    print_text(text);
    fputs("\\fR", stdout);
}

static void print_usage(const Command *command)
{
    printf(".HP\n\\fBraylane %s\\fR ", command->name);
    print_text(command->usage);
    putchar('\n');
}

static void print_option(const Option *option)
{
    puts(".TP");
    if (option->alias) {
        print_in_font('B', option->alias);
        fputs(", ", stdout);
    }
    print_in_font('B', option->name);
    if (option->value) {
        putchar(' ');
        print_in_font('I', option->value);
    }
    putchar('\n');
    print_text(option->help);
    putchar('\n');
}

static void print_command(const Command *command)
{
    printf(".SS raylane %s\n", command->name);
    print_text(command->description);
    for (const Option *option = options_of(command); option->name; option++)
        print_option(option);
    puts(".PP\nExamples:\n.RS 2\n.EX");
    print_text(command->examples);
    puts(".EE\n.RE");
}

static const char closing_sections[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B RAYLANE_ISA\n\\fBbaseline\\fR, \\fBavx2\\fR or \\fBavx512\\fR caps the instruction set.\n"
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nDone, perhaps with warnings.\n"
    ".TP\n.B 1\nBad input, or a file could not be read or written.\n"
    ".TP\n.B 2\nBad usage.\n"
    ".SH SEE ALSO\n"
    "The pages in \\fIdocs/\\fR of the source describe scene files, sensors and formats.\n";

static int run(char **words)
{
    parse_arguments(&manual_command, (const Option[]){{0}}, words);
    printf(".TH RAYLANE 1 \"\" \"Raylane %s\"\n.nh\n.ad l\n", raylane_version());
    puts(".SH NAME\nraylane \\- exact, batched ray tracing\n.SH SYNOPSIS");
    for (const Command *const *command = commands; *command; command++)
        print_usage(*command);
    puts(".HP\n\\fBraylane\\fR \\-\\-help | \\-\\-version\n.SH DESCRIPTION");
    print_text("Options go before or after FILE, as --name value or --name=value, and -- ends them.\n"
               "Messages and progress go to standard error.\n");
    for (const Command *const *command = commands; *command; command++)
        print_option(&(Option){(*command)->name, .help = (*command)->summary});
    puts(".SH COMMANDS");
    for (const Command *const *command = commands; *command; command++)
        print_command(*command);
    fputs(closing_sections, stdout);
    return finish_printing();
}

const Command manual_command = {
    .name = "manual",
    .summary = "print the man page",
    .usage = "",
    .description = "Prints the source of the man page.\n",
    .examples = "raylane manual | man -l -\n",
    .files = TAKES_NOTHING,
    .run = run,
};
