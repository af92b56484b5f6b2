/* `solver rapamg;` for symmetric and asymmetric matrices. */
#include "hierarchy.hpp"

#include "PrecisionAdaptor.H"
#include "Time.H"

namespace Foam::rapamg
{

/* OpenFOAM makes a new solver for each solve, so hierarchies live in the mesh's registry. */
class KeptHierarchy : public regIOobject
{
  public:
    TypeNameNoDebug("rapamgHierarchy");

    std::unique_ptr<Hierarchy> hierarchy;

    static KeptHierarchy &in(const objectRegistry &registry, const word &name)
    {
        auto *kept = registry.getObjectPtr<KeptHierarchy>(name);
        return kept
                   ? *kept
                   : store(new KeptHierarchy(IOobject(name, registry.time().constant(), registry)));
    }

    bool writeData(Ostream &) const override
    {
        return true;
    }

  private:
    using regIOobject::regIOobject;
};

class Solver : public lduMatrix::solver
{
  public:
    TypeNameNoDebug("rapamg");

    Solver(const word &fieldName, const lduMatrix &matrix,
           const FieldField<Field, scalar> &interfaceBouCoeffs,
           const FieldField<Field, scalar> &interfaceIntCoeffs,
           const lduInterfaceFieldPtrsList &interfaces, const dictionary &controls)
        : solver(fieldName, matrix, interfaceBouCoeffs, interfaceIntCoeffs, interfaces, controls),
          options_(readOptions(controls))
    {
    }

    void read(const dictionary &controls) override
    {
        solver::read(controls);
        options_ = readOptions(controls);
    }

    solverPerformance scalarSolve(solveScalarField &psi, const solveScalarField &source,
                                  direction cmpt) const override;

    solverPerformance solve(scalarField &psi, const scalarField &source,
                            direction cmpt) const override
    {
        PrecisionAdaptor<solveScalar, scalar> solution(psi);
        return scalarSolve(solution.ref(), ConstPrecisionAdaptor<solveScalar, scalar>(source)(),
                           cmpt);
    }

  private:
    Hierarchy &hierarchy() const;
    rap_solve_options stoppingTest(solveScalar normFactor) const;
    void recordResidual(const solveScalarField &residual, bool isInitial) const;
    bool isFinalResidualWanted() const;

    Options options_;
    mutable std::unique_ptr<Hierarchy> own_; /* for a mesh without a registry */
};

defineTypeName(KeptHierarchy);
defineTypeName(Solver);
static const lduMatrix::solver::addsymMatrixConstructorToTable<Solver> symmetricEntry;
static const lduMatrix::solver::addasymMatrixConstructorToTable<Solver> asymmetricEntry;

Hierarchy &Solver::hierarchy() const
{
    const lduMesh &mesh = matrix_.mesh();
    const word name("rapamg(" + fieldName_ + ',' + options_.setupEntries + ')');
    auto &kept = mesh.hasDb() ? KeptHierarchy::in(mesh.thisDb(), name).hierarchy : own_;
    if (kept)
        return *kept;
    if (mesh.hasDb() && !options_.ignored.empty())
        IOWarningInFunction(controlDict_)
            << "rapamg ignores " << flatOutput(options_.ignored) << ". Its own entries are "
            << flatOutput(options_.known) << endl;
    kept = std::make_unique<Hierarchy>(fieldName_, options_, mesh.comm());
    return *kept;
}

/* As in OpenFOAM's own solvers, minIter overrules maxIter. */
rap_solve_options Solver::stoppingTest(solveScalar normFactor) const
{
    rap_solve_options options = options_.solve;
    options.norm = RAP_NORM_L1;
    options.tolerance = relTol_ > 0 ? relTol_ : RAP_NONE;
    options.absolute_tolerance = max(tolerance_, scalar(0)) * normFactor;
    options.min_iterations = max(minIter_, 0);
    options.max_iterations = max(max(minIter_, maxIter_), 1);
    return options;
}

void Solver::recordResidual(const solveScalarField &residual, bool isInitial) const
{
    matrix_.setResidualField(ConstPrecisionAdaptor<scalar, solveScalar>(residual)(), fieldName_,
                             isInitial);
}

bool Solver::isFinalResidualWanted() const
{
    const lduMesh &mesh = matrix_.mesh();
    return mesh.hasDb() && mesh.thisDb().contains(IOobject::scopedName("residual", fieldName_));
}

/* The library solves for a correction to psi. That leaves the first residual to OpenFOAM, whose
 * jump conditions act only on psi itself. */
solverPerformance Solver::scalarSolve(solveScalarField &psi, const solveScalarField &source,
                                      direction cmpt) const
{
    const LduSystem system{matrix_, interfaceBouCoeffs_, interfaces_, cmpt};
    solveScalarField residual(psi.size());
    solveScalarField correction(psi.size());
    system.multiply(psi, residual);
    const solveScalar scale = normFactor(psi, source, residual, correction);
    subtract(residual, source, residual);
    recordResidual(residual, true);

    const solveScalar initial = gSumMag(residual, system.comm()) / scale;
    solverPerformance performance(typeName, fieldName_, initial, initial);
    if (minIter_ > 0 || !performance.checkConvergence(tolerance_, relTol_, log_)) {
        Hierarchy &levels = hierarchy();
        if (levels.update(system, options_) && log_ >= 2)
            levels.print(Info.masterStream(system.comm()));
        const rap_solve_report report =
            levels.solve(system, residual, correction, stoppingTest(scale));
        psi += correction;
        performance.nIterations() = label(report.iterations);
        performance.finalResidual() = report.tested_residual * initial;
        performance.checkConvergence(tolerance_, relTol_, log_);
    }
    if (isFinalResidualWanted()) {
        system.multiply(psi, residual);
        recordResidual(source - residual, false);
    }
    return performance;
}

} // namespace Foam::rapamg
