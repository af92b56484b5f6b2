#ifndef RAP_TEST_CORE_SUITE_H
#define RAP_TEST_CORE_SUITE_H

#include "support/harness.h"

void add_context_tests(TCase *tests);
void add_fork_tests(TCase *tests);
void add_struct_tests(TCase *tests);
void add_matrix_tests(TCase *tests);
void add_assembly_tests(TCase *tests);
void add_dense_tests(TCase *tests);
void add_spmm_tests(TCase *tests);
void add_spmm_error_tests(TCase *tests);
void add_overlap_tests(TCase *tests);
void add_page_tests(TCase *tests);

#endif
