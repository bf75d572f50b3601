#include "cli.h"

const Command sweep_command = {.name = "sweep", .summary = ""};
