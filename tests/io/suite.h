#ifndef RAP_TEST_IO_SUITE_H
#define RAP_TEST_IO_SUITE_H

#include "io/scratch.h"

void add_matrix_market_tests(Suite *suite);
void add_large_file_tests(Suite *suite);
void add_sample_tests(Suite *suite);
void add_csr_text_tests(Suite *suite);
void add_list_tests(Suite *suite);
void add_other_tool_tests(Suite *suite);
void add_petsc_tests(Suite *suite);
void add_writing_tests(Suite *suite);
void add_locale_tests(Suite *suite);
void add_compare_tests(Suite *suite);
void add_problem_tests(Suite *suite);
void add_name_tests(Suite *suite);
void add_fault_tests(Suite *suite);

#endif
