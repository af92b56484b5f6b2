#ifndef RAP_TEST_MPI_SUITE_H
#define RAP_TEST_MPI_SUITE_H

#include "support/harness.h"

void add_level_tests(TCase *tests);
void add_coarsening_tests(TCase *tests);
void add_input_tests(TCase *tests);
void add_contrast_tests(TCase *tests);
void add_system_tests(TCase *tests);
void add_coupled_tests(TCase *tests);
void add_solve_tests(TCase *tests);
void add_guess_tests(TCase *tests);
void add_use_tests(TCase *tests);
void add_product_tests(TCase *tests);
void add_thread_tests(TCase *tests);
void add_error_tests(TCase *tests);
void add_transport_tests(TCase *tests);
void add_fault_tests(TCase *tests);
void add_allocation_tests(TCase *tests);

#endif
