#include "mpi/matrices.h"

#include "amg/matrices.h"
#include "support/random.h"
#include "support/reference.h"

static host_matrix sorted(host_matrix a)
{
    return reference_op(reference_op(a, RAP_OP_TRANSPOSE), RAP_OP_TRANSPOSE);
}

host_matrix rough_grid(void)
{
    return diffusion(test_size(28, 14), 0);
}

host_matrix shuffled_mesh(void)
{
    const host_matrix a = generated("mesh:%d", test_size(9, 6));
    return shuffled(a, a.rows);
}

host_matrix with_one_way_links(host_matrix a)
{
    const double own_part_of_diagonal = 0.2;
    host_matrix b = start_matrix(a.rows, a.cols, a.nnz + a.rows);
    for (int64_t i = 0; i < a.rows; i++) {
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
            const bool is_linked = a.columns[k] == i && i % 3 == 0;
            const number link = is_linked ? own_part_of_diagonal * a.values[k] : 0;
            add_entry(&b, a.columns[k], a.values[k] + link);
            if (is_linked)
                add_entry(&b, (i + 2 * a.rows / 5) % a.rows, -link);
        }
        end_row(&b);
    }
    return sorted(b);
}

host_matrix drifted(host_matrix a, int step)
{
    generator random = {.state = (uint64_t)step};
    double *scales = new_array(a.rows, sizeof *scales);
    for (int64_t i = 0; i < a.rows; i++)
        scales[i] = 1 + 1e-5 * (double)random_below(&random, 1000);
    a = scaled_matrix(a, 1);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            a.values[k] *= scales[i] * scales[a.columns[k]];
    return a;
}
