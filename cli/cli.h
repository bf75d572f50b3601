/* What the commands share: their description, the option parser, and messages. */
#pragma once

#include <raylane/document.h>

enum { EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };

typedef struct Command {
    const char *name;
    const char *summary;     /* one line, for `raylane --help` */
    const char *usage;       /* what follows the name, such as "FILE [--json]" */
    const char *description; /* lines that each end in a newline */
    const char *examples;    /* the same; the help indents them */
    /* With TAKES_NAME, `usage` lists the names as "x|y|z". */
    enum { TAKES_MODEL, MAY_TAKE_MODEL, TAKES_PARTS, TAKES_NAME, TAKES_NOTHING } files;
    int (*run)(char **words); /* gets the words after the name, ended by null, and returns the exit status */
} Command;

/* Each is defined in the file of its name. */
extern const Command cast_command, completion_command, info_command, manual_command, merge_command, near_command,
    render_command, scan_command, slice_command, sweep_command;

/* All of them, in the order of the help, ended by null. */
extern const Command *const commands[];

/* Set one of the targets. It keeps its value unless the option is given. */
typedef struct Option {
    const char *name;  /* with its dashes, such as "--output" */
    const char *alias; /* such as "-o"; may be null */
    const char *value; /* what the help calls the value, such as "PATH"; null for a flag */
    const char *help;

    bool *flag;
    const char **text;
    void (*each)(void *user, const char *value); /* for an option that may be given many times */
    void *user;
    int64_t *integer; /* from `min` to `max` */
    int64_t min, max;
    int *choice;    /* the place of the word in `value`, which lists them as "x|y|z" */
    double *number; /* from `lowest` to `highest`; a `lowest` of DBL_MIN reads as "above 0" */
    double lowest, highest;
    const struct Option *group; /* in place of all the above: a list of options that commands share */
} Option;

/* What every command takes. */
typedef struct Arguments {
    const char *file; /* the first of `files`, or null */
    const char *const *files;
    size_t file_count;
    const char *root;
    unsigned threads; /* 0 means every core */
} Arguments;

/* `options` ends with a zeroed entry. This exits after --help and on bad usage, so call it before allocating. */
Arguments parse_arguments(const Command *command, const Option *options, char **words);

/* Every option that the command takes, ended by a zeroed entry, and good until the next call. Their targets are gone,
 * and only tell their kind. */
const Option *options_of(const Command *command);

/* The place of the word among those that `choices` lists as "x|y|z", or -1. */
int find_choice(const char *choices, const char *word);

/* Whether the text is `count` finite numbers with commas between them. */
bool parse_numbers(const char *text, double *values, int count);

/* Prints the message, points to the help, and exits with EXIT_BAD_USAGE. `command` may be null. */
__attribute__((format(printf, 2, 3))) _Noreturn void exit_with_usage(const Command *command, const char *format, ...);

/* The same, for a word that is not among `names`. `kind` is what it should have been, such as "option". */
_Noreturn void exit_with_unknown(const Command *command, const char *kind, const char *word, const char *const *names,
                                 size_t count);

/* Prints the error unless `status` is RAYLANE_OK, and returns the exit status. */
int exit_status(RaylaneStatus status, const RaylaneError *error);

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                \
    do {                                         \
        const RaylaneStatus tried_status = call; \
        if (tried_status != RAYLANE_OK)          \
            return tried_status;                 \
    } while (0)

static inline RaylaneStatus no_memory(RaylaneError *error)
{
    *error = (RaylaneError){RAYLANE_NO_MEMORY, "out of memory"};
    return RAYLANE_NO_MEMORY;
}

/* Flushes standard output and returns the exit status, which is EXIT_BAD_INPUT if anything could not be written. */
int finish_printing(void);

__attribute__((format(printf, 1, 2))) void print_warning(const char *format, ...);

/* For what the user should know but is no fault. */
__attribute__((format(printf, 1, 2))) void print_note(const char *format, ...);

/* For the library's `warnings` options. */
extern const RaylaneWarnings printed_warnings;

/* For help texts. It ends a line. */
#define ABOUT_FILE "FILE is a YAML scene or a model: OBJ, PLY, STL, glTF or GLB, or through assimp FBX, 3MF or DAE.\n"

typedef enum Purpose { FOR_GEOMETRY, FOR_PICTURES } Purpose;

/* Loads the file of `arguments`, or else the built-in scene, with its threads, and prints any warnings. */
RaylaneStatus load_document(const Arguments *arguments, Purpose purpose, RaylaneDocument **document,
                            RaylaneError *error);

/* Exits unless `output` can be written and is none of the `count` inputs, any of which may be null. */
void require_output(const Command *command, const char *output, const char *const *inputs, size_t count);

/* Exits if `output` is one of the files that the document was read from. */
void protect_document(const Command *command, const char *output, const RaylaneDocument *document);
