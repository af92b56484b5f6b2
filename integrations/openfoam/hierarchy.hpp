/* What one field keeps between its solves. All calls are collective, and end in a FatalError if
 * the library fails. */
#ifndef RAP_FOAM_HIERARCHY_HPP
#define RAP_FOAM_HIERARCHY_HPP

#include "csr.hpp"
#include "options.hpp"

#include <memory>

namespace Foam::rapamg
{

template <class Object> using Handle = std::unique_ptr<Object, void (*)(Object *)>;

class Hierarchy
{
  public:
    /* The field's name is for messages. */
    Hierarchy(const word &field, const Options &options, label comm);

    /* Takes the system's values, or sets up anew if its addressing has changed. Returns false if
     * there was nothing to do. */
    bool update(const LduSystem &system, const Options &options);

    /* Solves for x from zero, with the system of the latest update. A solve that does not converge
     * is no error. */
    rap_solve_report solve(const LduSystem &system, solveScalarField &b, solveScalarField &x,
                           rap_solve_options options);

    /* One line on the latest update. */
    void print(Ostream &out) const;

  private:
    void check(rap_status status) const;
    void setUp(const lduMatrix &ldu, const Couplings &couplings, const rap_amg_options &options);
    Handle<rap_vector> wrap(solveScalarField &values) const;

    word field_;
    string message_;      /* of the latest failure, which the context writes here */
    label step_ = 0;      /* the time index of the latest solve */
    bool isExact_ = true; /* see Couplings */
    /* Each borrows from those before it. */
    Handle<rap_context> context_{nullptr, rap_context_destroy};
    std::unique_ptr<Csr> csr_;
    Handle<rap_matrix> matrix_{nullptr, rap_matrix_destroy};
    Handle<rap_amg> amg_{nullptr, rap_amg_destroy};
};

} // namespace Foam::rapamg

#endif
