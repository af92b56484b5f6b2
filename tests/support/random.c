#include "support/random.h"

/* Knuth's MMIX multiplier. Only the high bits of such a generator are good. */
static uint64_t random_bits(generator *random)
{
    random->state = random->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return random->state >> 32;
}

int64_t random_below(generator *random, int64_t limit)
{
    const uint64_t high = random_bits(random);
    return (int64_t)((high << 32 | random_bits(random)) % (uint64_t)limit);
}

static double random_real(generator *random)
{
    if (random->inexact)
        return (double)random_below(random, INT64_C(1) << 53) * 0x1p-52 - 1;
    return (double)(random_below(random, 7) - 3);
}

number random_number(generator *random)
{
    const double real = random_real(random);
    return round_to(random->type, make_number(real, random_real(random)));
}

number *random_numbers(generator *random, int64_t count)
{
    number *values = new_array(count, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = random_number(random);
    return values;
}

rap_op random_op(generator *random)
{
    return (rap_op)random_below(random, RAP_OP_CONJUGATE_TRANSPOSE + 1);
}

row_order random_order(generator *random)
{
    return (row_order)random_below(random, ROW_ORDERS);
}

placement random_placement(generator *random)
{
    return (placement)random_below(random, PLACEMENTS);
}

matrix_form random_form(generator *random, test_type type)
{
    const placement place = random_placement(random);
    return (matrix_form){type, place, (int)random_below(random, 2)};
}

static void shuffle(generator *random, int64_t *columns, int64_t length)
{
    for (int64_t i = length - 1; i > 0; i--) {
        const int64_t j = random_below(random, i + 1);
        const int64_t column = columns[i];
        columns[i] = columns[j];
        columns[j] = column;
    }
}

void add_random_row(generator *random, host_matrix *a, int64_t length, row_order order)
{
    int64_t *columns = a->columns + a->nnz;
    for (int64_t k = 0; k < length; k++) {
        /* Distinct columns come one from each of `length` chunks of the row. */
        const int64_t first = order == ROWS_REPEATING ? 0 : k * a->cols / length;
        const int64_t end = order == ROWS_REPEATING ? a->cols : (k + 1) * a->cols / length;
        int64_t column = first + random_below(random, end - first);
        if (order == ROWS_REPEATING && k > 0 && random_below(random, 4) == 0)
            column = columns[random_below(random, k)];
        add_entry(a, column, random_number(random));
    }
    if (order == ROWS_SHUFFLED)
        shuffle(random, columns, length);
    end_row(a);
}

host_matrix random_matrix(generator *random, int64_t rows, int64_t cols, int64_t longest,
                          row_order order)
{
    if (longest > cols && (order != ROWS_REPEATING || cols == 0))
        longest = cols;
    host_matrix a = start_matrix(rows, cols, rows * longest);
    for (int64_t i = 0; i < rows; i++)
        add_random_row(random, &a, random_below(random, longest + 1), order);
    return a;
}

host_matrix random_operand(generator *random, rap_op op, int64_t rows, int64_t cols,
                           int64_t longest)
{
    const bool swap = op != RAP_OP_NONE;
    return random_matrix(random, swap ? cols : rows, swap ? rows : cols, longest,
                         random_order(random));
}

host_matrix with_random_values(generator *random, host_matrix a)
{
    a.values = random_numbers(random, a.nnz);
    return a;
}
