/* Matrix Market files of many chunks, which several threads read. */
#include "io/suite.h"
#include "support/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 1100, ENTRIES = 50000, TEXT_BYTES = 1 << 22 };

static const int THREADS[] = {1, 3};

typedef struct text {
    char *start, *end;
    int64_t lines;
} text;

static text new_text(const char *header)
{
    char *start = new_array(TEXT_BYTES, 1);
    return (text){start, stpcpy(start, header), 2};
}

/* With every kind of line end, and now and then comments and blank lines. */
static void add_line(text *out, generator *random, const char *line)
{
    static const char *const ends[] = {"\n", "\r\n", "\r", " \n", "\t% 1 1 1\r\n \r\n%\r"};
    const int64_t kind = random_below(random, COUNT(ends));
    out->end = stpcpy(stpcpy(out->end, line), ends[kind]);
    out->lines += kind == COUNT(ends) - 1 ? 3 : 1;
}

static void add_entry_line(text *out, generator *random, int64_t row, int64_t col, double value)
{
    char line[80];
    (void)snprintf(line, sizeof line, "%d %d %.17g", (int)row + 1, (int)col + 1, value);
    add_line(out, random, line);
}

static void assert_read_as(const char *path, int64_t rows, const number *expected)
{
    for (int i = 0; i < COUNT(THREADS); i++) {
        const host_matrix a =
            read_matrix(must_read(new_threaded_context(THREADS[i]), path, DOUBLE_32));
        number *found = new_array(rows * rows, sizeof *found);
        assert_sorted(a);
        for (int64_t row = 0; row < rows; row++)
            for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; k++)
                found[row * rows + a.columns[k]] = a.values[k];
        assert_same_bits(found, expected, rows * rows);
    }
}

typedef enum order { BY_ROW, BY_COLUMN, SHUFFLED, LOWER_TRIANGLE, ORDERS } order;

START_TEST(any_order_gives_the_same_sums_on_any_threads)
{
    generator random = {11, RAP_VALUE_DOUBLE, true};
    number *expected = new_array(ROWS * ROWS, sizeof *expected);
    text out =
        new_text(text_of("%%%%MatrixMarket matrix coordinate real %s\n%d %d %d\n",
                         _i == LOWER_TRIANGLE ? "symmetric" : "general", ROWS, ROWS, ENTRIES));
    for (int64_t i = 0; i < ENTRIES; i++) {
        const int64_t at = _i < SHUFFLED ? 23 * i : 37 * random_below(&random, ROWS * ROWS / 37);
        const bool swaps = _i == BY_COLUMN || (_i == LOWER_TRIANGLE && at / ROWS < at % ROWS);
        const int64_t row = swaps ? at % ROWS : at / ROWS;
        const int64_t col = swaps ? at / ROWS : at % ROWS;
        const double value = creal(random_number(&random));
        add_entry_line(&out, &random, row, col, value);
        expected[row * ROWS + col] += value;
        if (_i == LOWER_TRIANGLE)
            expected[col * ROWS + row] = expected[row * ROWS + col];
        if (i == ENTRIES / 2 && _i == BY_ROW)
            add_line(&out, &random, text_of("%%%1200000d", 1));
    }
    assert_read_as(scratch_file(_i == BY_COLUMN ? "a.gz" : "a", out.start), ROWS, expected);
}

START_TEST(a_triangular_array_keeps_its_places)
{
    enum { SIDE = 300 };
    generator random = {5, RAP_VALUE_DOUBLE, true};
    number *expected = new_array(SIDE * SIDE, sizeof *expected);
    text out = new_text("%%MatrixMarket matrix array real skew-symmetric\n300 300\n");
    for (int col = 0; col < SIDE; col++)
        for (int row = col + 1; row < SIDE; row++) {
            char line[16];
            (void)snprintf(line, sizeof line, "%d", row * SIDE + col);
            add_line(&out, &random, line);
            expected[row * SIDE + col] = row * SIDE + col;
            expected[col * SIDE + row] = -(row * SIDE + col);
        }
    assert_read_as(scratch_file("a", out.start), SIDE, expected);
}

/* The first error is at FIRST_BAD, and others follow it. */
enum { FIRST_BAD = 41000 };

static const struct {
    int declared;
    const char *line, *message;
} faults[] = {
    {ENTRIES, "2 1 x", "the value 'x' is not a number"},
    {ENTRIES, "1 2 1", "this entry and that of line 3 are on opposite sides"},
    {FIRST_BAD, "1 1 1", "there are more entries than the 41000"},
};

START_TEST(the_first_error_is_reported_with_its_line)
{
    generator random = {3, RAP_VALUE_DOUBLE, true};
    text out = new_text(text_of("%%%%MatrixMarket matrix coordinate real symmetric\n2 2 %d\n",
                                faults[_i].declared));
    for (int i = 0; i < FIRST_BAD; i++)
        add_entry_line(&out, &random, 1, i > 0, 0.1);
    const char *message = text_of("line %d: %s", (int)out.lines + 1, faults[_i].message);
    for (int i = FIRST_BAD; i < ENTRIES; i++)
        add_line(&out, &random, i < ENTRIES - 1 ? faults[_i].line : "0 0 0");
    const char *path = scratch_file("a", out.start);
    for (int i = 0; i < COUNT(THREADS); i++) {
        rap_context *ctx = new_threaded_context(THREADS[i]);
        rap_matrix *matrix = NULL;
        ASSERT_STATUS(ctx, rap_matrix_read(ctx, path, NULL, &matrix), RAP_ERROR_FORMAT, message);
    }
}

/* Of every magnitude and length, and on or next to the tie between two neighbours. */
static void print_hard_number(generator *random, bool single, char word[80])
{
    const int exponent =
        single ? (int)random_below(random, 277) - 150 : (int)random_below(random, 2098) - 1075;
    const double value = ldexp(creal(random_number(random)), exponent);
    const long double low = single ? (long double)(float)value : (long double)value;
    const long double high =
        single ? (long double)nextafterf((float)value, 0) : (long double)nextafter(value, 0);
    (void)snprintf(word, 80, "%.*Le", (int)random_below(random, 30), (low + high) / 2);
}

START_TEST(values_are_rounded_as_by_the_c_library)
{
    enum { LENGTH = 20000 };
    generator random = {9, RAP_VALUE_DOUBLE, true};
    number *expected = new_array(LENGTH, sizeof *expected);
    text out = new_text(ARRAY "20000 1\n");
    for (int i = 0; i < LENGTH; i++) {
        char word[80];
        print_hard_number(&random, _i, word);
        expected[i] = _i ? (double)strtof(word, NULL) : strtod(word, NULL);
        add_line(&out, &random, word);
    }
    const rap_dense *dense = must_read_dense(new_context(), scratch_file("a", out.start),
                                             _i ? RAP_VALUE_FLOAT : RAP_VALUE_DOUBLE);
    assert_same_bits(read_dense(dense), expected, LENGTH);
}

void add_large_file_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "large_files");
    tcase_add_loop_test(tests, any_order_gives_the_same_sums_on_any_threads, 0, ORDERS);
    tcase_add_test(tests, a_triangular_array_keeps_its_places);
    tcase_add_loop_test(tests, the_first_error_is_reported_with_its_line, 0, COUNT(faults));
    tcase_add_loop_test(tests, values_are_rounded_as_by_the_c_library, 0, 2);
}
