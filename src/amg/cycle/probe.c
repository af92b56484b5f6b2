#include "amg/cycle/probe.h"

#include <math.h>

static const double NOISE = 0.5;

/* BiCGStab stalls if omega is taken from a smaller cosine (Sleijpen and van der Vorst, 1995). */
static const double LEAST_COSINE = 0.7;

/* to = M A x */
static void find_correction(rap_probe *probe, rap_vec x, rap_vec to)
{
    const rap_hierarchy *h = probe->cycle->h;
    rap_apply_matrix(h->ctx, &h->levels->a.matrix, x, probe->spare);
    rap_apply_levels(probe->cycle, probe->spare, to);
    probe->cycles++;
}

void rap_renew_correction(rap_probe *probe)
{
    find_correction(probe, probe->e, probe->r);
}

static void fill_error(const rap_hierarchy *h, bool has_noise, rap_vec e, rap_vec scratch)
{
    rap_operator_values(h->ctx, h->levels->a.square)
        ->fill_mode(&h->ctx->queue, e.length, NULL, e.values);
    if (!has_noise)
        return;
    rap_fill_noise(h->ctx, 0, scratch);
    rap_combine(h->ctx, 1, e, NOISE, scratch, e);
}

rap_status rap_start_probe(rap_arena *arena, const rap_amg_cycle *cycle, bool has_noise,
                           rap_probe *probe)
{
    const rap_scratch scratch = rap_scratch_of(cycle->h);
    const rap_vec shape = cycle->levels->spare;
    *probe = (rap_probe){.cycle = cycle,
                         .e = rap_scratch_vec(scratch, 0, shape),
                         .r = rap_scratch_vec(scratch, 1, shape),
                         .p = rap_scratch_vec(scratch, 2, shape),
                         .v = rap_scratch_vec(scratch, 3, shape)};
    probe->spare = rap_new_vec(arena, shape);
    probe->shadow = rap_new_vec(arena, shape);
    probe->t = rap_new_vec(arena, shape);
    RAP_TRY(rap_agree(arena->ctx, arena->status));
    fill_error(cycle->h, has_noise, probe->e, probe->spare);
    rap_renew_correction(probe);
    return RAP_SUCCESS;
}

static void move(const rap_probe *probe, double complex step, rap_vec direction,
                 rap_vec its_correction)
{
    rap_context *ctx = probe->cycle->h->ctx;
    rap_combine(ctx, 1, probe->e, -step, direction, probe->e);
    rap_combine(ctx, 1, probe->r, -step, its_correction, probe->r);
}

/* Sets p, and returns rho. */
static double complex find_direction(const rap_probe *probe)
{
    rap_context *ctx = probe->cycle->h->ctx;
    if (probe->halves == 0) {
        rap_assign(ctx, probe->r, probe->shadow);
        rap_assign(ctx, probe->r, probe->p);
        return rap_dot(ctx, probe->r, probe->r);
    }
    const double complex rho = rap_dot(ctx, probe->shadow, probe->r);
    rap_combine(ctx, 1, probe->p, -probe->omega, probe->v, probe->p);
    rap_combine(ctx, 1, probe->r, rho / (probe->sigma * probe->omega), probe->p, probe->p);
    return rho;
}

static void follow_direction(rap_probe *probe)
{
    const double complex rho = find_direction(probe);
    find_correction(probe, probe->p, probe->v);
    probe->sigma = rap_dot(probe->cycle->h->ctx, probe->shadow, probe->v);
    move(probe, rho / probe->sigma, probe->p, probe->v);
}

static void stabilise(rap_probe *probe)
{
    rap_context *ctx = probe->cycle->h->ctx;
    find_correction(probe, probe->r, probe->t);
    const double of_t = rap_norm(ctx, probe->t);
    const double of_r = rap_norm(ctx, probe->r);
    const double complex cosine = rap_dot(ctx, probe->t, probe->r) / (of_t * of_r);
    probe->omega = cosine * fmax(1, LEAST_COSINE / cabs(cosine)) * of_r / of_t;
    move(probe, probe->omega, probe->r, probe->t);
}

void rap_advance_probe(rap_probe *probe)
{
    if (probe->halves % 2 == 0)
        follow_direction(probe);
    else
        stabilise(probe);
    probe->halves++;
}

double rap_size_left(const rap_probe *probe)
{
    rap_context *ctx = probe->cycle->h->ctx;
    rap_combine(ctx, 1, probe->e, -1, probe->r, probe->spare);
    return rap_largest_size(ctx, probe->spare);
}
