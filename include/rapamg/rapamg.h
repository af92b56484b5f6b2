/* rapamg: algebraic multigrid whose setup is reused when values change and the pattern does not.
 * base.h states the rules that hold for every call. */
#ifndef RAPAMG_RAPAMG_H
#define RAPAMG_RAPAMG_H

#include <rapamg/amg.h>
#include <rapamg/assembly.h>
#include <rapamg/base.h>
#include <rapamg/bsr.h>
#include <rapamg/context.h>
#include <rapamg/csrgemm.h>
#include <rapamg/dense.h>
#include <rapamg/galerkin.h>
#include <rapamg/io.h>
#include <rapamg/matrix.h>
#include <rapamg/names.h>
#include <rapamg/problems.h>
#include <rapamg/ranks.h>
#include <rapamg/solve.h>
#include <rapamg/spmm.h>

#endif
