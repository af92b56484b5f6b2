#include "hierarchy.hpp"

#include "transport.hpp"

#include "Time.H"

#include <rapamg/names.h>

#include <cfenv>
#include <utility>

namespace Foam::rapamg
{
namespace
{

/* OpenFOAM traps floating-point exceptions by default. The library computes with infinities, and
 * reports values that are not finite itself. */
class TrapsSuspended
{
  public:
    TrapsSuspended()
    {
        std::feholdexcept(&environment_);
    }

    ~TrapsSuspended()
    {
        std::fesetenv(&environment_);
    }

  private:
    std::fenv_t environment_;
};

void keepMessage(void *message, rap_log_level, const char *text)
{
    *static_cast<string *>(message) = text;
}

/* The operator of a solve whose rows are not exact. */
struct WholeOperator {
    const LduSystem &system;
    solveScalarField input, image;

    static int multiply(void *self, const void *x, void *y)
    {
        auto &[system, input, image] = *static_cast<WholeOperator *>(self);
        std::copy_n(static_cast<const solveScalar *>(x), input.size(), input.begin());
        system.multiply(input, image);
        std::copy(image.begin(), image.end(), static_cast<solveScalar *>(y));
        return 0;
    }
};

/* OpenFOAM's solvers are silent at their limit, and at a tolerance that rounding rules out. */
bool deservesWarning(rap_stop stop)
{
    return stop != RAP_STOP_MAX_ITERATIONS && stop != RAP_STOP_STAGNATED;
}

} // namespace

Hierarchy::Hierarchy(const word &field, const Options &options, label comm) : field_(field)
{
    rap_context_options given = options.context;
    given.log = keepMessage;
    given.log_user = &message_;
    rap_context *context = nullptr;
    const TrapsSuspended suspended;
    if (UPstream::is_parallel(comm)) {
        given.device = RAP_DEVICE_BY_RANK;
        const rap_transport transport = newTransport(comm);
        check(rap_context_create_on(&transport, &given, &context));
    } else {
        check(rap_context_create_with(&given, &context));
    }
    context_.reset(context);
}

void Hierarchy::check(rap_status status) const
{
    if (status != RAP_SUCCESS)
        FatalErrorInFunction << "rapamg cannot solve for " << field_ << ": " << message_.c_str()
                             << exit(FatalError);
}

/* The old objects go first, so that a new mesh needs no more memory than the first. */
void Hierarchy::setUp(const lduMatrix &ldu, const Couplings &couplings,
                      const rap_amg_options &options)
{
    amg_.reset();
    matrix_.reset();
    csr_.reset();
    csr_ = std::make_unique<Csr>(ldu.lduAddr(), couplings);
    csr_->takeValues(ldu, couplings);
    const rap_rows rows = csr_->rows();
    rap_matrix *matrix = nullptr;
    check(rap_matrix_wrap_rows(context_.get(), &rows, &matrix));
    matrix_.reset(matrix);
    rap_amg *amg = nullptr;
    check(rap_amg_setup(context_.get(), matrix, &options, &amg));
    amg_.reset(amg);
}

/* The correctors of a time step often have one matrix. To leave out their updates saves 5% on
 * damBreakWithObstacle. The next step's update still lets lagging levels catch up. */
bool Hierarchy::update(const LduSystem &system, const Options &options)
{
    const lduMesh &mesh = system.matrix.mesh();
    const label step = mesh.hasDb() ? mesh.thisDb().time().timeIndex() : 0;
    const bool isDue = std::exchange(step_, step) != step || options.reuse != RAP_REUSE_AUTO;
    const Couplings couplings = couplingsOf(system);
    isExact_ = couplings.areExact;
    const TrapsSuspended suspended;
    if (!amg_ || returnReduceOr(!csr_->fits(mesh.lduAddr(), couplings), mesh.comm()))
        setUp(system.matrix, couplings, options.amg);
    else if (returnReduceOr(csr_->takeValues(system.matrix, couplings) || isDue, mesh.comm()))
        check(rap_amg_update(amg_.get(), matrix_.get(), options.reuse));
    else
        return false;
    return true;
}

Handle<rap_vector> Hierarchy::wrap(solveScalarField &values) const
{
    rap_vector *vector = nullptr;
    check(rap_vector_wrap(context_.get(), valueType, values.size(), values.data(), RAP_MEMORY_HOST,
                          &vector));
    return {vector, rap_vector_destroy};
}

rap_solve_report Hierarchy::solve(const LduSystem &system, solveScalarField &b, solveScalarField &x,
                                  rap_solve_options options)
{
    WholeOperator whole{system, {}, {}};
    if (!isExact_) {
        whole.input.resize(x.size());
        whole.image.resize(x.size());
        options.function = WholeOperator::multiply;
        options.function_user = &whole;
    }
    rap_solve_report report{};
    report.struct_size = sizeof report;
    const TrapsSuspended suspended;
    const rap_status status =
        rap_amg_solve(amg_.get(), wrap(b).get(), wrap(x).get(), &options, &report);
    if (status != RAP_ERROR_NOT_CONVERGED && status != RAP_ERROR_INDEFINITE)
        check(status);
    else if (deservesWarning(report.stop))
        WarningInFunction << "Solving for " << field_ << ": " << message_.c_str() << endl;
    return report;
}

void Hierarchy::print(Ostream &out) const
{
    rap_amg_report report{};
    report.struct_size = sizeof report;
    check(rap_amg_get_report(amg_.get(), &report));
    out << "rapamg:  Update for " << field_ << ": " << rap_reuse_name(report.reuse)
        << ", coarse lag " << report.coarse_lag << ", " << report.levels << " levels, "
        << rap_method_name(report.method) << ", " << rap_smoother_name(report.smoother)
        << ", operator complexity " << report.operator_complexity
        << (isExact_ ? "" : ", with OpenFOAM's own product") << endl;
}

} // namespace Foam::rapamg
