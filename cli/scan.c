#include "cli.h"

const Command scan_command = {.name = "scan", .summary = ""};
