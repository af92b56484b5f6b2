/* Which of the two programs this is. rapamg links program.c, and rapamg-mpi links mpi/program.c. */
#ifndef RAP_TOOLS_PROGRAM_H
#define RAP_TOOLS_PROGRAM_H

#include <stdbool.h>

typedef struct program_facts {
    const char *name;
    bool uses_mpi; /* it then has only solve, and reports its traffic */
} program_facts;

extern const program_facts program;

#endif
