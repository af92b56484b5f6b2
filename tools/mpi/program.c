#include "program.h"

const program_facts program = {.name = "rapamg-mpi", .uses_mpi = true};
