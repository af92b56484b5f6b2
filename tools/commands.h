/* The table of commands, from which parsing and help both work. */
#ifndef RAP_TOOLS_COMMANDS_H
#define RAP_TOOLS_COMMANDS_H

#include "session.h"

typedef struct command {
    const char *name;
    unsigned bit;
    int operands;
    const char *usage;
    const char *summary;
    rap_status (*run)(session *s);
} command;

/* It ends with an element that has no name. */
extern const command commands[];

/* solve in rapamg-mpi; NULL in rapamg, which has them all. */
const command *only_command(void);

#endif
