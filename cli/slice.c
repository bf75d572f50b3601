#include "cli.h"

const Command slice_command = {.name = "slice", .summary = ""};
