/* The values and the failures that a run of the command seldom meets. */
#include "command/suite.h"
#include "json_values.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Releases the document. Returns "" if write_json fails. */
static const char *written(json_t *document)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *file = open_memstream(&text, &bytes);
    ck_assert_ptr_nonnull(file);
    const bool is_whole = write_json(file, document, 0);
    json_decref(document);
    ck_assert_int_eq(fclose(file), 0);
    ck_assert_int_eq(is_whole, bytes > 0);
    return keep(text, free);
}

static const char *object_with(double x)
{
    json_t *object = json_object();
    put_member(&object, "x", real_value(x));
    return written(object);
}

START_TEST(numbers_read_back_exactly_or_are_null)
{
    const double numbers[] = {0, 0.1 + 0.2, -1.0 / 3, 1e23, DBL_MAX, DBL_MIN, DBL_TRUE_MIN};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        ck_assert_double_eq(json_number(object_with(numbers[i]), "x"), numbers[i]);
    assert_json(object_with((double)NAN), "x", "null");
    assert_json(object_with(HUGE_VAL), "x", "null");
    assert_json(object_with(-HUGE_VAL), "x", "null");
}

static int allocations_before_failure, buffers_held;

static void *allocate_or_fail(size_t bytes)
{
    if (allocations_before_failure-- == 0)
        return NULL;
    buffers_held++;
    return malloc(bytes);
}

static void release_buffer(void *buffer)
{
    buffers_held--;
    free(buffer);
}

static const char *nested_document(void)
{
    json_t *object = json_object(), *array = json_array();
    for (int i = 0; i < 10; i++) {
        put_element(&array, real_value(i));
        put_member(&object, text_of("member %d", i), text_value("text"));
    }
    put_member(&object, "array", array);
    return written(object);
}

START_TEST(without_memory_a_document_is_whole_or_absent)
{
    const char *whole = nested_document();
    json_set_alloc_funcs(allocate_or_fail, release_buffer);
    bool has_failed = true;
    for (int failing = 0; has_failed; failing++) {
        allocations_before_failure = failing;
        const char *text = nested_document();
        has_failed = allocations_before_failure < 0;
        ck_assert_str_eq(text, has_failed ? "" : whole);
        ck_assert_int_eq(buffers_held, 0);
    }
    json_set_alloc_funcs(malloc, free);
}

void add_json_writing_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "json");
    tcase_add_test(tests, numbers_read_back_exactly_or_are_null);
    tcase_add_test(tests, without_memory_a_document_is_whole_or_absent);
}
