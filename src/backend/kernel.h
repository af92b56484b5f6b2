/* What kernels are written with.
 *
 * A kernel file is compiled as C with OpenMP for the CPU, and as device code for the GPU, once for
 * each type; cmake/Kernels.cmake sets the types. It exports one constant table of functions, which
 * untyped drivers call with a rap_queue and rap_local_csr matrices (backend.h). Inside the file,
 * `typed` gives a matrix its rap_offset, rap_index and rap_value arrays.
 *
 * Most kernels are a function of one row, and one of these loops around it. The folders cpu/ and
 * gpu/ each implement them.
 *
 *   RAP_FOR_EACH(queue, i, n, call)
 *       `call` for each i in [0, n), in any order
 *   RAP_FOR_EACH_LARGE(queue, i, n, call)
 *       the same, where each call has the work of some hundred rows
 *   RAP_SUM(queue, type, total, i, n, term)
 *       total = the sum of the terms, in an order that depends on n alone; waits for the result
 *   RAP_FOR_EACH_IN_ROW(queue, rows, i, lane, call)
 *       `call` for each row i and each of its SHORT_ROW_LANES lanes, which cannot work together
 *   RAP_FOR_EACH_ROW(queue, a, i, sg, call)
 *       `call` for each row i of a, in each lane of the row's subgroup sg
 *   RAP_FOR_EACH_ROW_SUM(queue, kind, a, x, i, sum, call)
 *       `call` for each row i of a that is not skipped, with the sum of its terms
 *   RAP_FN, RAP_HOST_FN
 *       start a function that loops call; the second can be called on the host too
 *   RAP_KERNEL_TABLE(type)
 *       starts the definition of the file's table
 *
 * A lane is a GPU thread, a group is 32 lanes that run together, and a subgroup is the lanes of a
 * group that share a row. On the CPU a subgroup has one lane.
 *
 * `call` and `term` see local variables by value. Functions are static, and a struct with member
 * functions goes in an unnamed namespace, or the linker would keep one type's code for all. */
#ifndef RAP_BACKEND_KERNEL_H
#define RAP_BACKEND_KERNEL_H

#include "backend/rows.h"

#ifdef RAP_REAL_BITS
#ifdef __cplusplus
#include "backend/gpu/row_sums.hip"
#include "backend/gpu/subgroups.hip"
#else
#include "backend/cpu/row_sums.h"
#include "backend/cpu/subgroups.h"
#endif
#endif

#endif
