/* RAP_FOR_EACH_ROW on OpenMP, where a subgroup is one thread. */
#ifndef RAP_BACKEND_CPU_SUBGROUPS_H
#define RAP_BACKEND_CPU_SUBGROUPS_H

#include "backend/rows.h"

RAP_FN bool subgroup_goes_on(subgroup sg, bool has_more)
{
    (void)sg;
    return has_more;
}

RAP_FN rap_value subgroup_sum(subgroup sg, rap_value value)
{
    (void)sg;
    return value;
}

RAP_FN double subgroup_sum_real(subgroup sg, double value)
{
    (void)sg;
    return value;
}

RAP_FN rap_offset subgroup_count(subgroup sg, rap_offset count)
{
    (void)sg;
    return count;
}

RAP_FN double subgroup_max(subgroup sg, double value)
{
    (void)sg;
    return value;
}

RAP_FN void subgroup_barrier(subgroup sg)
{
    (void)sg;
}

RAP_FN rap_offset subgroup_place(subgroup sg, int kept, rap_offset *next)
{
    (void)sg;
    *next += kept;
    return *next - kept;
}

/* A store that the next one overwrites is cheaper than a branch that cannot be predicted. */
RAP_FN rap_offset append_if(subgroup sg, int kept, csr a, rap_offset next, int64_t column,
                            rap_value value)
{
    (void)sg;
    a.columns[next] = (rap_index)column;
    a.values[next] = value;
    return next + kept;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared names and statements */
#define RAP_FOR_EACH_ROW(queue, a, i, sg, call)                                                    \
    RAP_FOR_EACH(queue, i, (a).rows, {                                                             \
        const subgroup sg = alone();                                                               \
        call;                                                                                      \
    })

#define RAP_FOR_EACH_ROW_BY(queue, a, by_groups, i, sg, call)                                      \
    RAP_FOR_EACH_ROW(queue, a, i, sg, call)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
