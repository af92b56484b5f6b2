#include "coupled/form.h"

/* On a GPU, an SpMV on multivectors gives a row no more than one group of lanes. */
enum { LONGEST_MULTIVECTOR_GPU_ROW = 4096 };

static rap_dist_matrix *matrix_for(const rap_coupled_form *form, rap_factor *factor)
{
    return form->is_transposed ? &factor->transposition.result : factor->matrix;
}

static rap_status take_factors(rap_coupled_system *system, int width, rap_coupled_form *form,
                               rap_vec *shapes, bool *is_ready)
{
    for (int k = 0; *is_ready && k < RAP_MOST_FACTORS; k++) {
        rap_factor *factor = &system->factors[k];
        if (!factor->matrix)
            continue;
        if (form->is_transposed)
            RAP_TRY(rap_transpose_factor(&system->arena, rap_saves_memory(system), system->version,
                                         factor));
        const rap_dist_matrix *a = form->factors[k] = matrix_for(form, factor);
        const int space = form->is_transposed ? factor->row_space : factor->column_space;
        shapes[space] = rap_widened(shapes[space], rap_column_shape(a));
        if (form->ctx->on_gpu && width > 0)
            *is_ready = !rap_has_longer_rows(form->ctx, a->csr, LONGEST_MULTIVECTOR_GPU_ROW);
    }
    return RAP_SUCCESS;
}

static rap_status take_cycles(const rap_coupled_system *system, int width, rap_coupled_form *form,
                              rap_vec *shapes, bool *is_ready)
{
    const rap_op op = form->is_transposed ? RAP_OP_TRANSPOSE : RAP_OP_NONE;
    for (int k = 0; *is_ready && k < RAP_MOST_PARTS; k++) {
        const rap_preconditioner m = system->parts[k].m;
        if (!m.self)
            continue;
        RAP_TRY(m.calls->prepare(m.self, op, width, &form->cycles[k]));
        shapes[k + 1] = rap_widened(shapes[k + 1], form->cycles[k].shape);
        *is_ready = form->cycles[k].apply != NULL;
    }
    return RAP_SUCCESS;
}

static bool has_vectors_for(const rap_coupled_form *form, const rap_vec *shapes)
{
    for (int space = 0; space < RAP_MOST_SPACES; space++)
        if (form->shapes[space].width != shapes[space].width ||
            !rap_has_room(form->shapes[space], shapes[space]))
            return false;
    return form->arena.buffers != NULL;
}

static rap_status add_vectors(const rap_coupled_system *system, const rap_vec *shapes,
                              rap_coupled_form *form)
{
    const rap_vec whole = shapes[RAP_WHOLE_SPACE];
    rap_release_all(&form->arena);
    for (int space = 0; space < RAP_MOST_SPACES; space++) {
        form->shapes[space] = shapes[space];
        for (int k = 0; k < system->spaces[space].vectors; k++)
            form->vectors[space][k] = rap_new_vec(&form->arena, shapes[space]);
    }
    if (!form->is_transposed && whole.width == 0 && !rap_has_room(rap_vec_at(whole, NULL), whole))
        form->spare = rap_new_vec(&form->arena, whole);
    const rap_status status = form->arena.status;
    if (status != RAP_SUCCESS)
        rap_release_all(&form->arena);
    return status;
}

static rap_status add_memory(rap_coupled_system *system, const rap_vec *shapes,
                             rap_coupled_form *form)
{
    for (rap_factor *factor = system->factors; factor < system->factors + RAP_MOST_FACTORS;
         factor++)
        if (factor->matrix)
            RAP_TRY(
                rap_fit_to_multivectors(&system->arena, shapes->width, matrix_for(form, factor)));
    return has_vectors_for(form, shapes) ? RAP_SUCCESS : add_vectors(system, shapes, form);
}

/* An update prepares the plain form and agrees on that, so that a single cycle need not. */
rap_status rap_prepare_form(rap_coupled_system *system, bool is_transposed, int width,
                            rap_coupled_form *form, bool *is_ready)
{
    rap_vec shapes[RAP_MOST_SPACES];
    form->ctx = form->arena.ctx = system->ctx;
    form->is_transposed = is_transposed;
    for (int space = 0; space < RAP_MOST_SPACES; space++) {
        shapes[space] = system->spaces[space].shape;
        shapes[space].width = width;
    }
    *is_ready = true;
    RAP_TRY(take_factors(system, width, form, shapes, is_ready));
    RAP_TRY(take_cycles(system, width, form, shapes, is_ready));
    if (!*is_ready)
        return RAP_SUCCESS;
    const rap_status status = add_memory(system, shapes, form);
    return is_transposed || width > 0 ? rap_agree(system->ctx, status) : status;
}

void rap_release_form(rap_coupled_form *form)
{
    rap_release_all(&form->arena);
    *form = (rap_coupled_form){0};
}

static void conjugate(rap_context *ctx, rap_vec x)
{
    const rap_vec flat = {
        .values = x.values, .length = x.length * rap_column_count(x), .type = x.type};
    rap_interleave(ctx, (rap_column_arrays){{x.values}, 1, true}, flat);
}

/* A Hermitian part offers only M^H, and M^T r = conj(M^H conj(r)). */
void rap_cycle_on(const rap_coupled_form *form, int space, rap_vec r, rap_vec z)
{
    const rap_preconditioner_form *cycle = &form->cycles[space - 1];
    const bool conjugates = cycle->op == RAP_OP_CONJUGATE_TRANSPOSE && rap_is_complex(r.type);
    if (conjugates)
        conjugate(form->ctx, r);
    cycle->apply(cycle->self, r, z, NULL);
    if (conjugates) {
        conjugate(form->ctx, r);
        conjugate(form->ctx, z);
    }
}

void rap_scale_rows(const rap_coupled_form *form, const void *scales, rap_vec x, double gamma,
                    rap_vec to)
{
    const rap_fused_spmv spmv = {.b = x.values,
                                 .scales = scales,
                                 .result = to.values,
                                 .alpha = 1,
                                 .gamma = gamma,
                                 .width = x.width};
    const rap_local_csr rows = rap_csr_like(form->factors[RAP_WHOLE_FACTOR]->csr, x.length, 0);
    rap_spmv_without_matrix(form->ctx, rows, spmv);
}
