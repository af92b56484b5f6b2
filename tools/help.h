/* The text of --help. */
#ifndef RAP_TOOLS_HELP_H
#define RAP_TOOLS_HELP_H

#include "commands.h"

/* For one command, or for all if that is NULL. */
void print_help(const command *chosen);

#endif
