#ifndef RAP_TEST_COMMAND_COUPLED_FILES_H
#define RAP_TEST_COMMAND_COUPLED_FILES_H

#include "coupled/problem.h"

/* Writes a problem into the scratch folder, with its matrix as a.mtx. Returns the arguments of
 * `rapamg solve` for it. */
const char *write_problem(coupled_problem problem);

#endif
