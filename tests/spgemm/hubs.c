/* Long rows of C whose products meet in a few columns, as in the square of a graph with hubs. */
#include "spgemm/product.h"
#include "spgemm/suite.h"

enum { HUB_COLUMNS = 3, HUB_ROWS = 4, COLS = 6000 };

/* Most rows hold the hub columns and a few others; every seventh is empty, and the first are long.
 */
static host_matrix hub_matrix(generator *random, int64_t rows, row_order order)
{
    const int64_t longest = COLS / 3;
    host_matrix b = start_matrix(rows, COLS, HUB_ROWS * longest + rows * (HUB_COLUMNS + 1));
    for (int64_t i = 0; i < HUB_ROWS; i++)
        add_random_row(random, &b, longest >> i, order);
    for (int64_t i = HUB_ROWS; i < rows; i++) {
        for (int64_t j = 0; i % 7 && j < HUB_COLUMNS; j++)
            add_entry(&b, j, random_number(random));
        if (i % 7)
            add_entry(&b, HUB_COLUMNS + random_below(random, COLS - HUB_COLUMNS),
                      random_number(random));
        end_row(&b);
    }
    return b;
}

/* Takes the first `length` rows of B, the long ones last. */
static void add_leading_row(generator *random, host_matrix *a, int64_t length)
{
    for (int64_t j = length - 1; j >= 0; j--)
        add_entry(a, j, random_number(random));
    end_row(a);
}

/* On the GPU the lengths lie around a lane group, the change from narrow to wide windows, and a
 * thread block. The short row gives the plan a schedule. */
START_TEST(rows_long_in_a_and_c)
{
    static const int64_t lengths[] = {1, 31, 33, 128, 129, 256, 257, 700};
    const int64_t b_rows = lengths[COUNT(lengths) - 1];
    const test_type type = type_at(_i);
    generator random = {(uint64_t)_i, type.value, true};
    const host_matrix b = hub_matrix(&random, b_rows, (row_order)(_i % ROW_ORDERS));
    host_matrix a = start_matrix(COUNT(lengths) + 1, b_rows, COUNT(lengths) * b_rows + 1);
    for (int i = 0; i < COUNT(lengths); i++)
        add_leading_row(&random, &a, lengths[i]);
    add_entry(&a, HUB_ROWS, random_number(&random));
    end_row(&a);
    const product p = product_of(&random, type, a, b);
    rap_context *ctx = new_context();
    check_product(ctx, &random, p);
    check_product(ctx, &random,
                  with_d(&random, p, random_matrix(&random, a.rows, COLS, 300, ROWS_SHUFFLED)));
}

/* The row of A is so long that the GPU widens its windows. */
START_TEST(a_hub_with_very_many_neighbours)
{
    const int64_t neighbours = 40000;
    generator random = {.state = 1, .inexact = true};
    const host_matrix b = hub_matrix(&random, neighbours, ROWS_SORTED);
    host_matrix a = start_matrix(1, neighbours, neighbours);
    add_leading_row(&random, &a, neighbours);
    check_product(new_context(), &random, product_of(&random, DOUBLE_32, a, b));
}

void add_hub_tests(TCase *tests)
{
    tcase_add_loop_test(tests, rows_long_in_a_and_c, 0, test_size(4, 1) * ROW_ORDERS);
    tcase_add_test(tests, a_hub_with_very_many_neighbours);
}
