#include "io/guess.h"

#include "io/formats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char AMGX[] =
    "an AMGX system file, of which only a plain matrix is read: give b and x files of their own, "
    "make the diagonal ordinary entries, and count from 1";
static const char OCTAVE[] = "Octave's text format, which is not read: write a matrix as Matrix "
                             "Market, and a vector with save -ascii -double";
static const char PETSC[] =
    "the output of a PETSc viewer, of which only ascii_matrixmarket is read; a vector must be a "
    "plain list, without the lines Object, type and Process";
static const char HYPRE_MATRIX[] =
    "a matrix in hypre's IJ format, which is not read: replace its first line with a Matrix Market "
    "banner and size line, and count from 1";
static const char HYPRE_VECTOR[] =
    "a vector in hypre's IJ format, which is not read: drop its first line and its first column";
static const char TRIPLETS[] =
    "bare triplets, which need the lines '%%MatrixMarket matrix coordinate real general' and "
    "'ROWS COLUMNS ENTRIES' before them, and indices from 1";
static const char LIST[] = "a plain list of numbers, which is read as a vector but not as a matrix";

static const char BLANKS[] = " \t\f\v";
static const char WORD_ENDS[] = " \t\f\v\r\n";

/* Enough to reach the row offsets of CSR text. */
enum { SAMPLE_LINES = 4 };

typedef struct data_line {
    int words;       /* before any comment */
    int whole_words; /* of those, the leading ones that are whole numbers */
    bool is_numeric; /* it starts with a number */
    double first;
} data_line;

/* The first lines that are neither blank nor comments. */
typedef struct sample {
    data_line lines[SAMPLE_LINES];
    int count;
} sample;

static const char *next_line(const char *text)
{
    text += strcspn(text, "\r\n");
    return text + (text[0] == '\r' && text[1] == '\n' ? 2 : *text != 0);
}

static bool starts_with(const char *line, const char *prefix)
{
    return strncmp(line + strspn(line, BLANKS), prefix, strlen(prefix)) == 0;
}

static bool is_blank_line(const char *line)
{
    return strchr("\r\n", line[strspn(line, BLANKS)]);
}

static data_line scan_line(locale_t locale, const char *text)
{
    data_line line = {0};
    for (text += strspn(text, BLANKS); !strchr("\r\n" RAP_LIST_COMMENTS, *text); line.words++) {
        char *end = NULL;
        const double value = strtod_l(text, &end, locale);
        if (line.words == 0)
            line = (data_line){.is_numeric = end != text, .first = value};
        line.whole_words += line.whole_words == line.words && end != text && value == floor(value);
        text += strcspn(text, WORD_ENDS);
        text += strspn(text, BLANKS);
    }
    return line;
}

static sample take_sample(locale_t locale, const char *text)
{
    sample found = {0};
    for (; *text && found.count < SAMPLE_LINES; text = next_line(text)) {
        found.lines[found.count] = scan_line(locale, text);
        found.count += found.lines[found.count].words > 0;
    }
    return found;
}

/* Whether there are lines from `first` on, each of so many words that start with `indices` whole
 * numbers. */
static bool has_columns(const sample *found, int first, int words, int indices)
{
    for (int i = first; i < found->count; i++)
        if (found->lines[i].words != words || found->lines[i].whole_words < indices)
            return false;
    return found->count > first;
}

/* The only CSR text with one word a line: no values, no columns, the single offset 0, and perhaps a
 * vector of one value. */
static bool is_csr_without_rows(locale_t locale, const char *text)
{
    const char *values = next_line(text);
    const char *columns = next_line(values);
    const sample rest = take_sample(locale, values);
    return is_blank_line(values) && is_blank_line(columns) && rest.count <= 2 &&
           rest.lines[0].is_numeric && rest.lines[0].first == 0 &&
           !is_blank_line(next_line(columns));
}

/* A row must be the first line: on the second it could be the values of CSR text. */
static bool is_list(locale_t locale, const char *text, const sample *found)
{
    if (found->count == 1 && scan_line(locale, text).is_numeric)
        return true;
    const bool has_numbers = found->lines[0].is_numeric || found->lines[1].is_numeric;
    return has_numbers && has_columns(found, 0, 1, 0) && !is_csr_without_rows(locale, text);
}

/* The first of the comments at the start of the text that begins with `prefix`, or NULL. */
static const char *find_comment(locale_t locale, const char *text, const char *prefix)
{
    for (; *text && scan_line(locale, text).words == 0; text = next_line(text))
        if (starts_with(text, prefix))
            return text;
    return NULL;
}

static const char *find_amgx_line(locale_t locale, const char *text)
{
    const char *line = find_comment(locale, text, "%%AMGX");
    return line ? line : find_comment(locale, text, "%%NVAMG");
}

static bool line_contains(const char *line, const char *word)
{
    return memmem(line, strcspn(line, "\r\n"), word, strlen(word));
}

/* Such as "Mat Object: 1 MPI process", then "  type: seqaij". */
static bool has_petsc_header(const char *text)
{
    const char *second = next_line(text);
    return line_contains(text, " Object:") && line_contains(second, " type:");
}

/* A file of hypre's starts with the first and last index that it holds, in each dimension. */
static const char *advice_by_shape(const sample *found)
{
    const data_line *bounds = &found->lines[0];
    if (bounds->words == 4 && bounds->whole_words == 4 && has_columns(found, 1, 3, 2))
        return HYPRE_MATRIX;
    if (bounds->words == 2 && bounds->whole_words == 2 && has_columns(found, 1, 2, 1) &&
        found->lines[1].first == bounds->first)
        return HYPRE_VECTOR;
    return has_columns(found, 0, 3, 2) ? TRIPLETS : NULL;
}

rap_guess rap_guess_format(locale_t locale, const char *text)
{
    const bool is_petsc = has_petsc_header(text);
    const char *amgx = find_amgx_line(locale, text);
    if (rap_has_market_banner(locale, text))
        return (rap_guess){.has_banner = true,
                           .counts_from_zero = amgx && line_contains(amgx, "base0"),
                           .advice = amgx ? AMGX : NULL};
    if (is_petsc && rap_has_market_banner(locale, next_line(next_line(text))))
        return (rap_guess){.has_banner = true, .lines_to_skip = 2};
    if (is_petsc)
        return (rap_guess){.advice = PETSC};
    /* Its numbers may look like a list, but can be several variables, or a matrix's diagonal. */
    if (find_comment(locale, text, "# name:") && find_comment(locale, text, "# type:"))
        return (rap_guess){.advice = OCTAVE};
    const sample found = take_sample(locale, text);
    if (is_list(locale, text, &found))
        return (rap_guess){.is_list = true, .advice = LIST};
    return (rap_guess){.advice = advice_by_shape(&found)};
}
