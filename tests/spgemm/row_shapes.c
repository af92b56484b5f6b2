/* Rows built to an exact size: at each edge between two kernels or tiles, and one either side. */
#include "spgemm/product.h"
#include "spgemm/suite.h"

enum { FIRST_EDGE = 8, LAST_EDGE = 4096, SLOT_EDGE = 65472, WINDOW_COLUMNS = 262144 };

/* A row of A whose entries share `products` evenly, which fall on `entries` columns of C. */
typedef struct row_shape {
    int64_t a_length;
    int64_t products;
    int64_t entries;
} row_shape;

/* Gives the new row of A its own rows of B. Its entries of C lie `stride` apart. */
static void add_shaped_row(generator *random, host_matrix *a, host_matrix *b, row_shape row,
                           int64_t stride)
{
    int64_t made = 0;
    for (int64_t j = 0; j < row.a_length; j++) {
        add_entry(a, b->rows + row.a_length - 1 - j, random_number(random));
        for (; made < (j + 1) * row.products / row.a_length; made++)
            add_entry(b, made % row.entries * stride, random_number(random));
        end_row(b);
    }
    end_row(a);
}

static product shaped_product(generator *random, test_type type, const row_shape *rows, int count,
                              int64_t stride)
{
    row_shape total = {0};
    for (int i = 0; i < count; i++) {
        total.a_length += rows[i].a_length;
        total.products += rows[i].products;
        if (rows[i].entries > total.entries)
            total.entries = rows[i].entries;
    }
    host_matrix a = start_matrix(count, total.a_length, total.a_length);
    host_matrix b = start_matrix(total.a_length, (total.entries - 1) * stride + 1, total.products);
    for (int i = 0; i < count; i++)
        add_shaped_row(random, &a, &b, rows[i], stride);
    return product_of(random, type, a, b);
}

static void check_rows(rap_context *ctx, generator *random, test_type type, const row_shape *rows,
                       int count)
{
    const size_t mark = keep_mark();
    /* A power of two makes hashed columns collide. */
    const int64_t stride = INT64_C(1) << 3 * random_below(random, 3);
    check_product(ctx, random, shaped_product(random, type, rows, count, stride));
    release_to(mark);
}

static void check_edge(rap_context *ctx, generator *random, test_type type, int64_t n)
{
    const row_shape distinct_in_b[] = {{1, n, n}, {0, 0, 0}, {n, n, n},         {n, n, 1},
                                       {2, 3, 2}, {n, 1, 1}, {n / 3, n, n / 2}, {n, 0, 0}};
    const row_shape repeating_in_b[] = {{1, n, n / 2}, {3, n, 2}};
    const row_shape n_entries[] = {{3, 3 * n, n}, {1, 1, 1}, {n / 2, 2 * n + 1, n}};
    check_rows(ctx, random, type, distinct_in_b, COUNT(distinct_in_b));
    check_rows(ctx, random, type, repeating_in_b, COUNT(repeating_in_b));
    check_rows(ctx, random, type, n_entries, COUNT(n_entries));
}

/* D brings the row of C to n entries: all of them, or the last one. */
static void check_edge_with_d(rap_context *ctx, generator *random, test_type type, int64_t n)
{
    const row_shape rows[] = {{0, 0, 0}, {1, n - 1, n - 1}, {2, n, n}};
    const product p = shaped_product(random, type, rows, COUNT(rows), 1);
    host_matrix d = start_matrix(COUNT(rows), n, 2 * n + 1);
    add_random_row(random, &d, n, ROWS_SHUFFLED);
    add_entry(&d, n - 1, random_number(random));
    end_row(&d);
    add_random_row(random, &d, n, ROWS_SORTED);
    check_product(ctx, random, with_d(random, p, d));
}

/* The type changes with each size, so that a few runs already use them all. */
START_TEST(rows_at_each_edge)
{
    rap_context *ctx = new_context();
    generator random = {.state = (uint64_t)_i, .inexact = true};
    int turn = test_size(_i, 7 * _i);
    for (int64_t edge = FIRST_EDGE; edge <= LAST_EDGE; edge *= 2)
        for (int64_t n = edge - 1; n <= edge + 1; n++) {
            const test_type type = type_at(turn++);
            random.type = type.value;
            check_edge(ctx, &random, type, n);
            check_edge_with_d(ctx, &random, type, n);
        }
}

START_TEST(rows_of_all_sizes_in_one_product)
{
    enum { MOST_ROWS = 400 };
    const test_type type = sampled_type_at(_i);
    generator random = {(uint64_t)_i, type.value, true};
    row_shape rows[MOST_ROWS];
    const int count = test_size(MOST_ROWS, 40);
    for (int i = 0; i < count; i++) {
        rows[i].products = 1 + random_below(&random, INT64_C(1) << random_below(&random, 14));
        rows[i].a_length = 1 + (rows[i].products >> random_below(&random, 8));
        rows[i].entries = 1 + (rows[i].products >> random_below(&random, 4));
    }
    check_rows(new_threaded_context(3), &random, type, rows, count);
}

/* A tile that counts only products would take in any number of these rows. */
START_TEST(long_runs_of_rows_with_few_products)
{
    static const row_shape fillers[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 1}, {5, 1, 1}};
    const int count = test_size(70000, 1100);
    generator random = {.state = (uint64_t)_i, .inexact = true};
    row_shape *rows = new_array(count, sizeof *rows);
    for (int i = 0; i < count; i++)
        rows[i] = i == 0 || i == count - 1 ? (row_shape){3, 9, 5} : fillers[_i];
    check_rows(new_context(), &random, DOUBLE_32, rows, count);
}

/* Given enough rows to fill the GPU, each of these gets another shape of subgroup. An outlier among
 * them has the rows binned by size. */
START_TEST(many_rows_of_one_shape)
{
    static const row_shape shapes[] = {{3, 3, 2},   {5, 15, 7},  {7, 26, 17}, {9, 33, 30},
                                       {9, 34, 60}, {3, 20, 11}, {3, 23, 23}, {4, 44, 25},
                                       {2, 45, 40}, {3, 110, 50}};
    const int count = test_size(36000, 520);
    const test_type type = type_at(_i);
    generator random = {(uint64_t)_i, type.value, true};
    row_shape *rows = new_array(count, sizeof *rows);
    for (int i = 0; i < count; i++)
        rows[i] = shapes[_i];
    if (_i % 2)
        rows[count / 2] = (row_shape){40, 900, 400};
    check_rows(new_context(), &random, type, rows, count);
}

/* The GPU scans row lengths with one lane group, one thread block in one or two passes, or a
 * library. */
START_TEST(row_counts_at_each_edge_of_the_scan)
{
    static const int counts[] = {255, 256, 8191, 8192, 16384, 16385};
    generator random = {(uint64_t)_i, type_at(_i).value, true};
    row_shape *rows = new_array(counts[_i], sizeof *rows);
    for (int i = counts[_i] - 1; i >= 0; i -= test_size(1, 101))
        rows[i] = (row_shape){1, 1 + i % 3, 2};
    check_rows(new_context(), &random, type_at(_i), rows, counts[_i]);
}

START_TEST(rows_around_the_limit_of_16_bit_slots)
{
    const int64_t n = SLOT_EDGE + _i;
    generator random = {.state = (uint64_t)n, .inexact = true};
    const row_shape rows[] = {{2, 5, 3}, {3, n + 100, n}};
    check_product(new_context(), &random, shaped_product(&random, DOUBLE_32, rows, COUNT(rows), 1));
}

/* Each shape is long in another way: in B and C, in A, in all three, and in repeats of B. */
START_TEST(rows_of_more_than_100000_entries)
{
    const int64_t n = test_size(100003, 5003);
    const row_shape rows[] = {{2, 2 * n, n}, {n, n, 7}, {n, n, n}, {1, n, 11}};
    const test_type type = sampled_type_at(_i);
    generator random = {(uint64_t)_i, type.value, true};
    check_rows(new_context(), &random, type, rows, COUNT(rows));
    const row_shape always_long = {2, 100103, 100003};
    if (_i == 0)
        check_product(new_context(), &random, shaped_product(&random, type, &always_long, 1, 1));
}

/* Spreads the long row of C over all columns, with entries on both sides of a window's edge. */
START_TEST(long_rows_across_column_windows)
{
    const int64_t n = LAST_EDGE + 100;
    const int64_t cols = (_i / 3 + 1) * WINDOW_COLUMNS + _i % 3 - 1;
    const int64_t special[] = {WINDOW_COLUMNS - 2, WINDOW_COLUMNS - 1, WINDOW_COLUMNS,
                               WINDOW_COLUMNS + 1, cols - 2,           cols - 1};
    generator random = {.state = (uint64_t)_i, .inexact = true};
    const row_shape rows[] = {{4, 2 * n, n}, {2, 7, 4}};
    product p = shaped_product(&random, DOUBLE_32, rows, COUNT(rows), 1);
    p.b.cols = p.d.cols = cols;
    for (int64_t k = 0; k < p.b.nnz; k++) {
        const int64_t from_end = n - 1 - p.b.columns[k];
        p.b.columns[k] =
            from_end < COUNT(special) ? special[from_end] % cols : p.b.columns[k] * (cols / n);
    }
    rap_context *ctx = new_context();
    check_product(ctx, &random, p);
    const host_matrix d = random_matrix(&random, COUNT(rows), cols, 50, ROWS_SHUFFLED);
    check_product(ctx, &random, with_d(&random, p, d));
}

/* The widest matrix of the type, so nothing may be allocated or visited for each column. */
START_TEST(hypersparse_columns_reach_the_end_of_the_index_type)
{
    const test_type type = type_at(_i);
    const int64_t n = LAST_EDGE + 1;
    const int64_t widest = type.index == RAP_INDEX_64 ? INT64_C(1) << 45 : INT32_MAX - 1;
    const row_shape rows[] = {{3, 12, 7}, {0, 0, 0}, {9, 700, 300}, {2, n + 50, n}, {1, 1, 1}};
    generator random = {(uint64_t)_i, type.value, true};
    /* With 64 bits the stride is 2^33, so all columns agree in their low 32 bits. */
    const product p = shaped_product(&random, type, rows, COUNT(rows), widest / (n - 1));
    const host_matrix d = random_matrix(&random, COUNT(rows), p.b.cols, 9, ROWS_SHUFFLED);
    rap_context *ctx = new_context();
    check_product(ctx, &random, _i % 2 ? with_d(&random, p, d) : p);
    ck_assert_int_lt(context_report(ctx).peak_bytes, INT64_C(1) << 28);
}

void add_row_shape_tests(TCase *tests)
{
    const int some_types = sampled_type_count();
    tcase_add_loop_test(tests, rows_at_each_edge, 0, some_types);
    tcase_add_loop_test(tests, rows_of_all_sizes_in_one_product, 0, some_types);
    tcase_add_loop_test(tests, long_runs_of_rows_with_few_products, 0, 4);
    tcase_add_loop_test(tests, many_rows_of_one_shape, 0, 10);
    tcase_add_loop_test(tests, row_counts_at_each_edge_of_the_scan, test_size(0, 4), 6);
    /* The limit is the CPU's, and such rows take an emulated GPU long. */
    if (!test_is_small() || test_backend() == RAP_BACKEND_CPU)
        tcase_add_loop_test(tests, rows_around_the_limit_of_16_bit_slots, -2, 2);
    tcase_add_loop_test(tests, rows_of_more_than_100000_entries, 0, some_types);
    tcase_add_loop_test(tests, long_rows_across_column_windows, 0, test_size(9, 4));
    tcase_add_loop_test(tests, hypersparse_columns_reach_the_end_of_the_index_type, 0,
                        type_count());
}
