/* Kept plans of the sparse products. `budget` is their plan_budget. */
#ifndef RAP_TEST_PLANS_H
#define RAP_TEST_PLANS_H

#include "support/harness.h"

/* With a schedule, and without. */
static const int64_t BUDGETS[] = {0, RAP_NONE};

rap_csrgemm_info *new_plan(rap_context *ctx, int64_t budget);
rap_csrgemm_report plan_report(const rap_csrgemm_info *info);

rap_galerkin *new_galerkin(rap_context *ctx, int64_t budget);
rap_csrgemm_report galerkin_report(const rap_galerkin *galerkin);

/* A * B for real double matrices. */
rap_csrgemm_terms plain_terms(const rap_matrix *a, const rap_matrix *b);

#endif
