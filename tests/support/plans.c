#include "support/plans.h"

static void release_plan(void *info)
{
    rap_csrgemm_info_destroy(info);
}

rap_csrgemm_info *new_plan(rap_context *ctx, int64_t budget)
{
    const rap_csrgemm_options options = {sizeof options, budget};
    rap_csrgemm_info *info = NULL;
    ASSERT_OK(ctx, rap_csrgemm_info_create(ctx, budget ? &options : NULL, &info));
    return keep(info, release_plan);
}

rap_csrgemm_report plan_report(const rap_csrgemm_info *info)
{
    rap_csrgemm_report report = {.struct_size = sizeof report};
    ASSERT_OK(NULL, rap_csrgemm_get_report(info, &report));
    return report;
}

static void release_galerkin(void *galerkin)
{
    rap_galerkin_destroy(galerkin);
}

rap_galerkin *new_galerkin(rap_context *ctx, int64_t budget)
{
    const rap_csrgemm_options options = {sizeof options, budget};
    rap_galerkin *galerkin = NULL;
    ASSERT_OK(ctx, rap_galerkin_create(ctx, budget ? &options : NULL, &galerkin));
    return keep(galerkin, release_galerkin);
}

rap_csrgemm_report galerkin_report(const rap_galerkin *galerkin)
{
    rap_csrgemm_report report = {.struct_size = sizeof report};
    ASSERT_OK(NULL, rap_galerkin_get_report(galerkin, &report));
    return report;
}

rap_csrgemm_terms plain_terms(const rap_matrix *a, const rap_matrix *b)
{
    static const double one = 1;
    return (rap_csrgemm_terms){
        .struct_size = sizeof(rap_csrgemm_terms), .alpha = &one, .a = a, .b = b};
}
