#include "cli.h"

const Command near_command = {.name = "near", .summary = ""};
