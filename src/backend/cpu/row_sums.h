/* RAP_FOR_EACH_ROW_SUM on OpenMP: each thread takes rows with an equal share of the entries. */
#ifndef RAP_BACKEND_CPU_ROW_SUMS_H
#define RAP_BACKEND_CPU_ROW_SUMS_H

/* The first row that has at least `work` before it, counting one for each row and entry. */
static inline int64_t row_at_work(csr a, int64_t work)
{
    int64_t begin = 0;
    int64_t end = a.rows;
    while (begin < end) {
        const int64_t middle = begin + (end - begin) / 2;
        if (a.offsets[middle] + middle < work)
            begin = middle + 1;
        else
            end = middle;
    }
    return begin;
}

static inline span rows_of_this_thread(csr a)
{
    const span work = split_evenly(a.nnz + a.rows, omp_get_thread_num(), omp_get_num_threads());
    return (span){row_at_work(a, work.begin), row_at_work(a, work.end)};
}

/* Two running sums halve the chain of dependent additions. */
RAP_FN rap_value row_sum(int kind, csr a, const rap_value *x, int64_t i)
{
    const int64_t end = a.offsets[i + 1];
    int64_t k = a.offsets[i];
    rap_value even = 0;
    rap_value odd = 0;
    for (; k + 1 < end; k += 2) {
        even += row_term(kind, a.values[k], x, a.columns[k]);
        odd += row_term(kind, a.values[k + 1], x, a.columns[k + 1]);
    }
    if (k < end)
        even += row_term(kind, a.values[k], x, a.columns[k]);
    return even + odd;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared names and statements */
#define RAP_FOR_EACH_ROW_SUM(queue, kind, a, x, i, sum, call)                                      \
    RAP_PRAGMA(omp parallel num_threads(team_size(queue, (a).nnz / 8)))                            \
    {                                                                                              \
        const csr matrix_ = typed(a);                                                              \
        const span rows_ = rows_of_this_thread(matrix_);                                           \
        for (int64_t i = rows_.begin; i < rows_.end; i++) {                                        \
            const rap_value sum = row_sum(kind, matrix_, x, i);                                    \
            call;                                                                                  \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
