#include "commands.h"
#include "convert.h"
#include "flags.h"
#include "products.h"
#include "program.h"
#include "solve.h"

const command commands[] = {
    {"solve", SOLVE, 1, "MATRIX", "solve A x = b, then again for each --update", run_solve},
    {"multiply", MULTIPLY, 2, "A B -o C.mtx", "C = alpha * op(A) * op(B) + beta * D", run_multiply},
    {"galerkin", GALERKIN, 2, "A P -o AC.mtx", "AC = R * A * P", run_galerkin},
    {"convert", CONVERT, 1, "IN -o OUT.mtx", "write a file or a generated problem", run_convert},
    {0}};

const command *only_command(void)
{
    return program.uses_mpi ? &commands[0] : NULL;
}
