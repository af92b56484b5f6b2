/* RAP_FOR_EACH_ROW on OpenMP, where a crew is one thread. */
#ifndef RAP_BACKEND_CPU_CREWS_H
#define RAP_BACKEND_CPU_CREWS_H

#include "backend/kernel.h"

RAP_FN bool crew_goes_on(crew c, bool has_more)
{
    (void)c;
    return has_more;
}

RAP_FN rap_value crew_sum(crew c, rap_value value)
{
    (void)c;
    return value;
}

RAP_FN double crew_sum_real(crew c, double value)
{
    (void)c;
    return value;
}

RAP_FN rap_offset crew_count(crew c, rap_offset count)
{
    (void)c;
    return count;
}

RAP_FN double crew_max(crew c, double value)
{
    (void)c;
    return value;
}

RAP_FN void crew_barrier(crew c)
{
    (void)c;
}

RAP_FN rap_offset crew_place(crew c, int kept, rap_offset *next)
{
    (void)c;
    *next += kept;
    return *next - kept;
}

/* A store that the next one overwrites is cheaper than a branch that cannot be predicted. */
RAP_FN rap_offset append_if(crew c, int kept, csr a, rap_offset next, int64_t column,
                            rap_value value)
{
    (void)c;
    a.columns[next] = (rap_index)column;
    a.values[next] = value;
    return next + kept;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared names and statements */
#define RAP_FOR_EACH_ROW(queue, a, i, c, call)                                                     \
    RAP_FOR_EACH(queue, i, (a).rows, {                                                             \
        const crew c = alone();                                                                    \
        call;                                                                                      \
    })
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
