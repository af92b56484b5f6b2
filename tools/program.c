#include "program.h"

const program_facts program = {.name = "rapamg"};
