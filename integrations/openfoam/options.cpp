#include "options.hpp"

#include "lduMatrix.H"

#include <rapamg/names.h>

namespace Foam::rapamg
{
namespace
{

/* OpenFOAM's test is on the true residual, so coarse levels may lag further than by default. With
 * 16, windAroundBuildings is a fifth faster still. But with 32 the residual of a loose solve
 * gathers in a few cells, which the 1-norm misses, and the velocity there goes wrong. */
constexpr double krylovDrift = 4;

const char *krylovName(int krylov)
{
    static const char *const names[] = {"auto", "cg", "gmres", "bicgstab", "none"};
    return size_t(krylov) < std::size(names) ? names[krylov] : nullptr;
}

/* Reads entries into fields, and leaves a field alone if its entry is missing. */
struct Reader {
    const dictionary &dict;
    wordList keys{};
    string found{};

    bool has(const word &key)
    {
        keys.push_back(key);
        return dict.found(key);
    }

    template <class Choice> void choice(const word &key, const char *(*nameOf)(int), Choice &field)
    {
        if (!has(key))
            return;
        wordList names;
        while (const char *name = nameOf(names.size()))
            names.push_back(name);
        const word given = dict.get<word>(key);
        if (!names.contains(given))
            FatalIOErrorInFunction(dict)
                << "rapamg has no " << key << " '" << given << "'. Choose from "
                << flatOutput(names) << exit(FatalIOError);
        field = Choice(names.find(given));
        found += key + '=' + given + ',';
    }

    /* The library takes 0 for "default", so a true 0 becomes `zero`. */
    template <class Number> void number(const word &key, Number &field, int zero = 0)
    {
        if (!has(key))
            return;
        const auto given = dict.get<Number>(key);
        field = given == 0 ? Number(zero) : given;
        found += key + '=' + name(given) + ',';
    }
};

/* A dictionary that was written for GAMG names one of OpenFOAM's smoothers. */
bool hasOpenFoamSmoother(const dictionary &dict)
{
    if (!dict.found("smoother"))
        return false;
    const word given = lduMatrix::smoother::getName(dict);
    return lduMatrix::smoother::symMatrixConstructorTable(given) ||
           lduMatrix::smoother::asymMatrixConstructorTable(given);
}

void readSetup(Reader &read, rap_context_options &context, rap_amg_options &amg)
{
    read.choice("backend", rap_backend_name, context.backend);
    read.number("threads", context.threads);
    read.choice("method", rap_method_name, amg.method);
    if (hasOpenFoamSmoother(read.dict))
        read.keys.push_back("smoother");
    else
        read.choice("smoother", rap_smoother_name, amg.smoother);
    read.choice("cycle", rap_cycle_name, amg.cycle);
    read.choice("mixedPrecision", rap_mixed_precision_name, amg.mixed_precision);
    read.number("sweeps", amg.sweeps);
    read.number("maxLevels", amg.max_levels);
    read.number("coarseRows", amg.coarse_rows);
    read.number("maxRowSum", amg.max_row_sum);
    read.number("maxDrift", amg.max_drift);
    read.number("strengthThreshold", amg.strength_threshold, RAP_NONE);
    read.number("interpolationEntries", amg.interpolation_entries, RAP_NONE);
    read.number("aggressiveLevels", amg.aggressive_levels, RAP_NONE);
    read.number("rankRows", amg.rank_rows, RAP_NONE);
    read.number("planBudget", amg.plan_budget, RAP_NONE);
}

wordList unreadKeys(const Reader &read)
{
    static const wordList ofEverySolver{"solver",    "type",   "log",     "norm",
                                        "tolerance", "relTol", "minIter", "maxIter"};
    wordList unread;
    for (const entry &each : read.dict)
        if (!read.keys.contains(each.keyword()) && !ofEverySolver.contains(each.keyword()))
            unread.push_back(each.keyword());
    return unread;
}

} // namespace

/* OpenFOAM's users count one core for each process, and its arrays are on the host. */
Options readOptions(const dictionary &dict)
{
    Options options{};
    options.context.struct_size = sizeof options.context;
    options.context.backend = RAP_BACKEND_CPU;
    options.context.threads = 1;
    options.amg.struct_size = sizeof options.amg;
    options.reuse = RAP_REUSE_AUTO;
    options.solve.struct_size = sizeof options.solve;

    Reader read{dict};
    read.choice("reuse", rap_reuse_name, options.reuse);
    read.choice("krylov", krylovName, options.solve.krylov);
    read.number("restart", options.solve.restart);
    read.number("guessHistory", options.solve.guess_history);
    options.amg.max_drift = options.solve.krylov == RAP_KRYLOV_NONE ? 0 : krylovDrift;
    read.found.clear();
    readSetup(read, options.context, options.amg);
    options.setupEntries = read.found + name(options.amg.max_drift);
    options.ignored = unreadKeys(read);
    options.known = read.keys;
    return options;
}

} // namespace Foam::rapamg
