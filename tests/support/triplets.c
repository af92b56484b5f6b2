#include "support/triplets.h"

#include "support/buffers.h"

#include <math.h>

triplets random_triplets(generator *random, int64_t rows, int64_t cols, int64_t count)
{
    int64_t *row_indices = new_array(count, sizeof *row_indices);
    int64_t *column_indices = new_array(count, sizeof *column_indices);
    number *values = random_numbers(random, count);
    for (int64_t k = 0; k < count; k++) {
        row_indices[k] = random_below(random, rows + 2) - 2;
        column_indices[k] = random_below(random, cols + 1) - 1;
        values[k] = row_indices[k] < 0 || column_indices[k] < 0 ? NAN : values[k];
    }
    return (triplets){rows, cols, count, row_indices, column_indices, values};
}

triplets some_triplets(triplets all, int64_t first, int64_t count)
{
    return (triplets){
        all.rows,          all.cols, count, all.row_indices + first, all.column_indices + first,
        all.values + first};
}

host_matrix reference_assembly(triplets t, rap_value_type type)
{
    number *sums = new_array(t.rows * t.cols, sizeof *sums);
    bool *is_there = new_array(t.rows * t.cols, sizeof *is_there);
    for (int64_t k = 0; k < t.count; k++) {
        if (t.row_indices[k] < 0 || t.column_indices[k] < 0)
            continue;
        const int64_t place = t.row_indices[k] * t.cols + t.column_indices[k];
        sums[place] = round_to(type, sums[place] + t.values[k]);
        is_there[place] = true;
    }
    host_matrix a = start_matrix(t.rows, t.cols, t.count);
    for (int64_t i = 0; i < t.rows; i++, end_row(&a))
        for (int64_t j = 0; j < t.cols; j++)
            if (is_there[i * t.cols + j])
                add_entry(&a, j, sums[i * t.cols + j]);
    return a;
}

static const void *new_indices(const int64_t *indices, int64_t count, rap_triplets form)
{
    const size_t width = form.wide_indices ? sizeof(int64_t) : rap_column_size(form.index_type);
    int64_t *based = new_array(count, sizeof *based);
    for (int64_t k = 0; k < count; k++)
        based[k] = indices[k] + (indices[k] < 0 ? 0 : form.base);
    return new_buffer(pack_indices(based, count, width, 0), (size_t)count * width,
                      form.index_memory);
}

rap_triplets describe_triplets(triplets t, rap_triplets form)
{
    form.struct_size = sizeof form;
    form.count = t.count;
    form.row_indices = new_indices(t.row_indices, t.count, form);
    form.column_indices = new_indices(t.column_indices, t.count, form);
    return form;
}

const void *values_of_triplets(triplets t, rap_triplets form)
{
    return new_buffer(pack_values(t.values, t.count, form.value_type),
                      (size_t)t.count * rap_value_size(form.value_type), form.value_memory);
}

static void release_assembly(void *assembly)
{
    rap_assembly_destroy(assembly);
}

rap_assembly *keep_assembly(rap_assembly *assembly)
{
    return keep(assembly, release_assembly);
}

const rap_matrix *assembled_matrix(const rap_assembly *assembly)
{
    const rap_matrix *matrix = NULL;
    ASSERT_OK(NULL, rap_assembly_get_matrix(assembly, &matrix));
    return matrix;
}
