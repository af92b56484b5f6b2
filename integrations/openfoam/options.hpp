/* rapamg's entries in a solver's dictionary. */
#ifndef RAP_FOAM_OPTIONS_HPP
#define RAP_FOAM_OPTIONS_HPP

#include "dictionary.H"

#include <rapamg/rapamg.h>

namespace Foam::rapamg
{

struct Options {
    rap_context_options context;
    rap_amg_options amg;
    rap_reuse reuse;
    rap_solve_options solve; /* without the stopping test */
    /* The entries that a hierarchy depends on, with their values. Dictionaries such as p and pFinal
     * share a hierarchy if these are the same. */
    string setupEntries;
    wordList ignored; /* keywords that neither rapamg nor every solver reads */
    wordList known;   /* rapamg's keywords */
};

/* A value of the wrong kind is a FatalIOError. The library checks the ranges of numbers. */
Options readOptions(const dictionary &dict);

} // namespace Foam::rapamg

#endif
