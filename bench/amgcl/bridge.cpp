#include "amgcl/bridge.h"

#include <amgcl/adapter/zero_copy.hpp>
#include <amgcl/amg.hpp>
#include <amgcl/backend/builtin_hybrid.hpp>
#include <amgcl/coarsening/rigid_body_modes.hpp>
#include <amgcl/coarsening/smoothed_aggregation.hpp>
#include <amgcl/relaxation/spai0.hpp>
#include <amgcl/solver/cg.hpp>
#include <amgcl/solver/gmres.hpp>
#include <amgcl/value_type/static_matrix.hpp>

#include <cstdio>
#include <memory>
#include <vector>

namespace
{

using outer_backend = amgcl::backend::builtin<double, int32_t>;
using scalar_backend = amgcl::backend::builtin<float, int32_t>;
using block_backend = amgcl::backend::builtin_hybrid<amgcl::static_matrix<float, 3, 3>, int32_t>;
using cg = amgcl::solver::cg<outer_backend>;
using gmres = amgcl::solver::gmres<outer_backend>;
using matrix = outer_backend::matrix;
using vector = amgcl::backend::numa_vector<double>;

class any_hierarchy
{
  public:
    virtual ~any_hierarchy() = default;
    virtual void rebuild(const matrix &a) = 0;
    virtual size_t solve(const matrix &a, const vector &b, vector &x) const = 0;
};

std::vector<double> packed_by_node(const rap_array &points)
{
    const bool is_by_row = points.layout == RAP_LAYOUT_ROW_MAJOR;
    const int64_t packed = is_by_row ? points.cols : points.rows;
    const int64_t pitch = points.leading_dimension ? points.leading_dimension : packed;
    const auto *values = static_cast<const double *>(points.values);
    std::vector<double> by_node;
    for (int64_t i = 0; i < points.rows; i++)
        for (int64_t j = 0; j < points.cols; j++)
            by_node.push_back(values[is_by_row ? i * pitch + j : j * pitch + i]);
    return by_node;
}

} // namespace

struct amgcl_solver {
    amgcl_problem problem;
    amgcl_tuning tuning;
    std::shared_ptr<matrix> a;
    vector b, x;
    amgcl::coarsening::nullspace_params modes;
    std::unique_ptr<any_hierarchy> hierarchy;
    char failure[256] = "";

    amgcl_solver(const amgcl_problem &given, amgcl_tuning chosen)
        : problem(given), tuning(chosen),
          a(amgcl::adapter::zero_copy_direct(static_cast<size_t>(given.a->rows),
                                             static_cast<const int32_t *>(given.a->row_offsets),
                                             static_cast<const int32_t *>(given.a->columns),
                                             static_cast<const double *>(given.a->values))),
          b(std::vector<double>(a->nrows, 1)), x(a->nrows)
    {
        const rap_array &points = problem.coordinates;
        if (points.values)
            modes.cols = amgcl::coarsening::rigid_body_modes(static_cast<int>(points.cols),
                                                             packed_by_node(points), modes.B);
    }
};

namespace
{

/* AMGCL's make_solver refuses two precisions with 32-bit indices, so this joins them itself. */
template <class Backend, class Krylov> class hierarchy final : public any_hierarchy
{
    using preconditioner =
        amgcl::amg<Backend, amgcl::coarsening::smoothed_aggregation, amgcl::relaxation::spai0>;

    preconditioner levels;
    Krylov krylov;

    static typename Krylov::params krylov_params(const amgcl_problem &problem)
    {
        typename Krylov::params params;
        params.tol = problem.tolerance;
        params.maxiter = static_cast<unsigned>(problem.max_iterations);
        return params;
    }

    /* With modes it aggregates single unknowns, as AMGCL's tutorial does. Whole nodes take twice
     * the iterations on solid-p1. */
    static typename preconditioner::params level_params(const amgcl_solver &from)
    {
        typename preconditioner::params params;
        params.allow_rebuild = true;
        auto &coarsening = params.coarsening;
        coarsening.nullspace = from.modes;
        if (from.modes.cols == 0)
            coarsening.aggr.block_size = static_cast<unsigned>(from.problem.block_size);
        if (from.tuning.links_are_strong)
            coarsening.aggr.eps_strong = 0;
        return params;
    }

  public:
    explicit hierarchy(const amgcl_solver &from)
        : levels(*from.a, level_params(from)), krylov(from.a->nrows, krylov_params(from.problem))
    {
    }

    void rebuild(const matrix &a) override
    {
        levels.rebuild(a);
    }

    size_t solve(const matrix &a, const vector &b, vector &x) const override
    {
        amgcl::backend::clear(x);
        return std::get<0>(krylov(a, levels, b, x));
    }
};

std::unique_ptr<any_hierarchy> make_hierarchy(const amgcl_solver &from)
{
    if (from.problem.uses_gmres)
        return std::make_unique<hierarchy<scalar_backend, gmres>>(from);
    if (from.tuning.stores_blocks)
        return std::make_unique<hierarchy<block_backend, cg>>(from);
    return std::make_unique<hierarchy<scalar_backend, cg>>(from);
}

template <class Work> const char *failure_of(amgcl_solver *solver, Work work)
{
    try {
        work();
        return nullptr;
    } catch (const std::exception &error) {
        (void)std::snprintf(solver->failure, sizeof solver->failure, "%s", error.what());
        return solver->failure;
    }
}

} // namespace

amgcl_solver *amgcl_create(const amgcl_problem *problem, amgcl_tuning tuning)
{
    try {
        return new amgcl_solver(*problem, tuning);
    } catch (const std::bad_alloc &) {
        return nullptr;
    }
}

void amgcl_destroy(amgcl_solver *solver)
{
    delete solver;
}

const char *amgcl_set_up(amgcl_solver *solver)
{
    return failure_of(solver, [=] { solver->hierarchy = make_hierarchy(*solver); });
}

const char *amgcl_rebuild(amgcl_solver *solver)
{
    return failure_of(solver, [=] { solver->hierarchy->rebuild(*solver->a); });
}

const char *amgcl_solve(amgcl_solver *solver, int64_t *iterations)
{
    return failure_of(solver, [=] {
        *iterations =
            static_cast<int64_t>(solver->hierarchy->solve(*solver->a, solver->b, solver->x));
    });
}

void amgcl_tear_down(amgcl_solver *solver)
{
    solver->hierarchy.reset();
}

rap_array amgcl_solution(amgcl_solver *solver)
{
    rap_array x{};
    x.struct_size = sizeof x;
    x.rows = solver->problem.a->rows;
    x.cols = 1;
    x.values = solver->x.data();
    return x;
}
