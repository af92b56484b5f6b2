/* The names of options, as the command and the PETSc plug-in spell them.
 *
 * Each call returns a constant string, such as "l1-jacobi" for RAP_SMOOTHER_L1_JACOBI, or NULL for
 * a number that is not a value of its enum. Values run from 0 without gaps, so counting up to the
 * first NULL lists those of the library that is linked. The argument is an int because C++ does not
 * allow an enum to count past its range. A name never changes. */
#ifndef RAPAMG_NAMES_H
#define RAPAMG_NAMES_H

#include <rapamg/base.h>

#ifdef __cplusplus
extern "C" {
#endif

RAP_API const char *rap_backend_name(int backend);                   /* rap_backend */
RAP_API const char *rap_method_name(int method);                     /* rap_method */
RAP_API const char *rap_smoother_name(int smoother);                 /* rap_smoother */
RAP_API const char *rap_cycle_name(int cycle);                       /* rap_cycle */
RAP_API const char *rap_reuse_name(int reuse);                       /* rap_reuse */
RAP_API const char *rap_mixed_precision_name(int mixed);             /* rap_mixed_precision */
RAP_API const char *rap_schur_approximation_name(int approximation); /* rap_schur_approximation */
RAP_API const char *rap_part_name(int part);                         /* rap_part */

#ifdef __cplusplus
}
#endif
#endif
