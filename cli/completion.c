/* raylane completion: a script for each shell, from the same tables as the help. */
#include "cli.h"

#include <stdio.h>
#include <string.h>

/* What may be offered for a word. */
typedef enum Offer { OFFER_NOTHING, OFFER_FILES, OFFER_FOLDERS, OFFER_CHOICES } Offer;

static Offer offer_for_value(const Option *option)
{
    if (option->choice)
        return OFFER_CHOICES;
    if (!option->text && !option->each)
        return OFFER_NOTHING;
    if (strcmp(option->value, "DIR") == 0)
        return OFFER_FOLDERS;
    /* The help calls a table or a sensor by one letter. */
    const bool is_path = strstr(option->value, "PATH") || strstr(option->value, "FILE") || strlen(option->value) == 1;
    return is_path ? OFFER_FILES : OFFER_NOTHING;
}

static Offer offer_for_argument(const Command *command)
{
    return command->files == TAKES_NOTHING ? OFFER_NOTHING : command->files == TAKES_NAME ? OFFER_CHOICES : OFFER_FILES;
}

/* Prints the form for the offer. In that for choices, a % stands for them, with spaces between. */
static void print_offer(const char *const forms[], Offer offer, const char *choices)
{
    for (const char *at = forms[offer]; *at; at++)
        if (*at != '%')
            putchar(*at);
        else
            for (const char *letter = choices; *letter; letter++)
                putchar(*letter == '|' ? ' ' : *letter);
}

/* For the inside of single quotes. Each of the `special` characters gets a backslash. */
static void print_quoted(const char *text, const char *special)
{
    for (; *text; text++)
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
}

static void print_bash_command(const Command *command)
{
    static const char *const forms[] = {"offer=", "offer=-f", "offer=-d", "offer=-W names='%'"};
    const Option *options = options_of(command);
    printf("    %s)\n        options='", command->name);
    for (const Option *option = options; option->name; option++)
        printf("%s%s", option == options ? "" : " ", option->name);
    puts("'\n        case $previous in");
    for (const Option *option = options; option->name; option++) {
        if (!option->value)
            continue;
        printf("        %s%s%s) options= ", option->name, option->alias ? "|" : "", option->alias ? option->alias : "");
        print_offer(forms, offer_for_value(option), option->value);
        puts(" ;;");
    }
    fputs("        *) ", stdout);
    print_offer(forms, offer_for_argument(command), command->usage);
    puts(" ;;\n        esac ;;");
}

static void print_bash(void)
{
    /* Bash makes three words of --name=value. */
    fputs("_raylane() {\n"
          "    local word=$2 previous=$3 options= offer= names=\n"
          "    if [[ ${COMP_WORDS[COMP_CWORD]} == = ]]; then\n"
          "        word= previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
          "    elif [[ $previous == = ]]; then\n"
          "        previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    fi\n"
          "    local command=${COMP_WORDS[1]}\n"
          "    ((COMP_CWORD > 1)) || command=help\n"
          "    case $command in\n"
          "    help) options='--help --version' offer=-W names='",
          stdout);
    for (const Command *const *command = commands; *command; command++)
        printf("%s%s", (*command)->name, command[1] ? " " : "' ;;\n");
    for (const Command *const *command = commands; *command; command++)
        print_bash_command(*command);
    puts("    esac\n"
         "    [[ $word != -* || -z $options ]] || offer=-W names=$options\n"
         "    COMPREPLY=()\n"
         "    case $offer in\n"
         "    -W) mapfile -t COMPREPLY < <(compgen -W \"$names\" -- \"$word\") ;;\n"
         "    -f) compopt -o default ;;\n"
         "    -d) compopt -o dirnames ;;\n"
         "    esac\n"
         "}\n"
         "complete -F _raylane raylane");
}

static const char *const zsh_forms[] = {": : ", ": :_files", ": :_files -/", ": :(%)"};

static void print_zsh_option(const Option *option, const char *name)
{
    /* A star lets it be repeated, and an equals sign lets the value follow in the same word. */
    printf(" \\\n            '%s%s%s[", option->each ? "*" : "", name, option->value && name[1] == '-' ? "=" : "");
    print_quoted(option->help, "[]\\");
    putchar(']');
    if (option->value)
        print_offer(zsh_forms, offer_for_value(option), option->value);
    putchar('\'');
}

static void print_zsh_command(const Command *command)
{
    printf("    %s)\n        _arguments -S :", command->name);
    for (const Option *option = options_of(command); option->name; option++) {
        print_zsh_option(option, option->name);
        if (option->alias)
            print_zsh_option(option, option->alias);
    }
    if (command->files != TAKES_NOTHING) {
        printf(" \\\n            '%s", command->files == TAKES_PARTS ? "*" : "");
        print_offer(zsh_forms, offer_for_argument(command), command->usage);
        putchar('\'');
    }
    puts(" ;;");
}

static void print_zsh(void)
{
    puts("#compdef raylane\n"
         "_raylane() {\n"
         "    local -a subcommands=(");
    for (const Command *const *command = commands; *command; command++) {
        printf("        '%s:", (*command)->name);
        print_quoted((*command)->summary, "");
        puts("'");
    }
    puts("    )\n"
         "    if [[ $CURRENT == 2 || $words[2] == help ]]; then\n"
         "        [[ $PREFIX != -* ]] || subcommands=(--help --version)\n"
         "        _describe command subcommands\n"
         "        return\n"
         "    fi\n"
         "    shift words\n"
         "    ((CURRENT--))\n"
         "    case $words[1] in");
    for (const Command *const *command = commands; *command; command++)
        print_zsh_command(*command);
    /* The script is either loaded from fpath at the first Tab, or sourced. */
    puts("    esac\n"
         "}\n"
         "if [[ $funcstack[1] == _raylane ]]; then _raylane \"$@\"; else compdef _raylane raylane; fi");
}

static void end_fish_line(const char *help)
{
    fputs(" -d '", stdout);
    print_quoted(help, "\\");
    puts("'");
}

static void print_fish_command(const Command *command)
{
    static const char *const forms[] = {" -f", " -F", " -f -a '(__fish_complete_directories)'", " -f -a '%'"};
    printf("complete -c raylane -n '__raylane_is \"\"; or __raylane_is help' -f -a %s", command->name);
    end_fish_line(command->summary);
    printf("complete -c raylane -n '__raylane_is %s'", command->name);
    print_offer(forms, offer_for_argument(command), command->usage);
    putchar('\n');
    for (const Option *option = options_of(command); option->name; option++) {
        printf("complete -c raylane -n '__raylane_is %s' -l %s", command->name, option->name + strlen("--"));
        if (option->alias)
            printf(" -s %s", option->alias + strlen("-"));
        if (option->value) {
            fputs(" -r", stdout);
            print_offer(forms, offer_for_value(option), option->value);
        }
        end_fish_line(option->help);
    }
}

static void print_fish(void)
{
    puts("function __raylane_is\n"
         "    set -l words (commandline -opc)\n"
         "    test \"$words[2]\" = $argv[1]\n"
         "end\n"
         "complete -c raylane -n '__raylane_is \"\"' -l help\n"
         "complete -c raylane -n '__raylane_is \"\"' -l version");
    for (const Command *const *command = commands; *command; command++)
        print_fish_command(*command);
}

static int run(char **words)
{
    static void (*const printers[])(void) = {print_bash, print_zsh, print_fish};
    const char *shells = completion_command.usage;
    const char *name = parse_arguments(&completion_command, (const Option[]){{0}}, words).file;
    const int shell = name ? find_choice(shells, name) : -1;
    if (shell < 0)
        exit_with_usage(&completion_command, "completion needs one of the shells %s", shells);
    printers[shell]();
    return finish_printing();
}

const Command completion_command = {
    .name = "completion",
    .summary = "print a script that lets a shell complete these commands",
    .usage = "bash|zsh|fish",
    .description = "Prints a script with which the shell completes commands, options and their values.\n"
                   "Put the line for your shell in its start-up file; in zsh, after compinit.\n",
    .examples = "source <(raylane completion bash)\n"
                "source <(raylane completion zsh)\n"
                "raylane completion fish | source\n",
    .files = TAKES_NAME,
    .run = run,
};
