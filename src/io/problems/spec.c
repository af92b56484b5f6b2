/* Parses NAME:SIZE[,KEY=VALUE]... */
#include "io/numbers.h"
#include "io/problems/problem.h"

#include <rapamg/problems.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_SPEC_BYTES = 256, LIST_BYTES = 256 };

/* Counts up to this are exact as doubles. */
static const double MAX_COUNT = 0x1p53;

static const rap_generator *const generators[] = {
    &rap_poisson5,    &rap_poisson7,   &rap_poisson27, &rap_diffusion2d,
    &rap_diffusion3d, &rap_elasticity, &rap_mesh,      &rap_upwind,
    &rap_supg,        &rap_random,     &rap_powerlaw,  &rap_stokes,
    &rap_reservoir,   &rap_edges,      &rap_gradient,  NULL};

static const struct key_rule {
    const char *name;
    double preset, least, most;
} key_rules[RAP_KEYS] = {
    [RAP_KEY_TIME] = {"time", 0, -1e6, 1e6},
    [RAP_KEY_CONTRAST] = {"contrast", 1000, 1, 1e12},
    [RAP_KEY_FEATURES] = {"features", 8, 1, 1e6},
    [RAP_KEY_POISSON] = {"poisson", 0.3, 0, 0.4999},
    [RAP_KEY_DENSITY] = {"density", 0.01, 0, 1},
    [RAP_KEY_DEGREE] = {"degree", 8, 0, 1e6},
    [RAP_KEY_EXPONENT] = {"exponent", 2.5, 2.01, 100},
    [RAP_KEY_DIFFUSION] = {"diffusion", 1e-4, 1e-12, 1e6},
    [RAP_KEY_SWIRL] = {"swirl", 1, 0, 1},
    [RAP_KEY_SEED] = {"seed", 1, 0, 1e15},
};

typedef struct spec_parser {
    rap_context *ctx;
    locale_t locale;
    rap_problem *problem;
} spec_parser;

static const rap_generator *find_generator(const char *text)
{
    for (size_t i = 0; generators[i]; i++) {
        const size_t length = strlen(generators[i]->name);
        if (strncmp(text, generators[i]->name, length) == 0 && text[length] == ':')
            return generators[i];
    }
    return NULL;
}

int rap_is_problem(const char *text)
{
    return text && find_generator(text);
}

static void add_to_list(char list[LIST_BYTES], const char *name)
{
    const size_t used = strlen(list);
    (void)snprintf(list + used, LIST_BYTES - used, "%s%s", used ? ", " : "", name);
}

static rap_status refuse_name(rap_context *ctx, const char *spec)
{
    char names[LIST_BYTES] = "";
    for (size_t i = 0; generators[i]; i++)
        add_to_list(names, generators[i]->name);
    return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                    "'%s' is not a problem; write NAME:SIZE, where NAME is one of %s", spec, names);
}

static rap_status parse_one_size(const spec_parser *parser, const char *word, int64_t *size)
{
    const rap_problem *problem = parser->problem;
    const int least = problem->generator->dimensions > 0; /* a grid is never empty */
    if (rap_parse_integer(parser->locale, word, size) == RAP_ERROR_FORMAT || *size < least)
        return RAP_FAIL(parser->ctx, RAP_ERROR_INVALID_ARGUMENT,
                        "%s: the size '%s' is not a whole number of at least %d", problem->spec,
                        word, least);
    if ((double)*size > MAX_COUNT)
        return RAP_FAIL(parser->ctx, RAP_ERROR_OVERFLOW,
                        "%s is too large for any index type: the limit is 2^53", problem->spec);
    return RAP_SUCCESS;
}

static rap_status parse_size(const spec_parser *parser, char *text)
{
    rap_problem *problem = parser->problem;
    const int directions = problem->generator->directions;
    int given = 0;
    while (text && given < directions)
        RAP_TRY(parse_one_size(parser, strsep(&text, "x"), &problem->size[given++]));
    if (text || (given != 1 && given != directions))
        return RAP_FAIL(parser->ctx, RAP_ERROR_INVALID_ARGUMENT, "%s: the size must be N%s",
                        problem->spec,
                        directions == 1 ? "" : (directions == 2 ? " or NxM" : " or NxMxK"));
    for (int d = given; d < directions; d++)
        problem->size[d] = problem->size[0];
    return RAP_SUCCESS;
}

static rap_status parse_value(const spec_parser *parser, rap_key key, char *word)
{
    const struct key_rule *rule = &key_rules[key];
    const bool whole = key == RAP_KEY_SEED;
    double *value = &parser->problem->keys[key];
    if (word && rap_parse_real(parser->locale, word, false, value) == RAP_SUCCESS &&
        *value >= rule->least && *value <= rule->most && (!whole || *value == floor(*value)))
        return RAP_SUCCESS;
    char least[RAP_REAL_TEXT_BYTES];
    char most[RAP_REAL_TEXT_BYTES];
    rap_format_real(parser->locale, rule->least, false, least);
    rap_format_real(parser->locale, rule->most, false, most);
    return RAP_FAIL(parser->ctx, RAP_ERROR_INVALID_ARGUMENT,
                    "%s: %s must be a %snumber from %s to %s", parser->problem->spec, rule->name,
                    whole ? "whole " : "", least, most);
}

static rap_status parse_setting(const spec_parser *parser, char *text)
{
    const rap_generator *generator = parser->problem->generator;
    const char *name = strsep(&text, "=");
    char known[LIST_BYTES] = "";
    for (unsigned key = 0; key < RAP_KEYS; key++) {
        if (!(generator->keys & (1U << key)))
            continue;
        if (strcmp(name, key_rules[key].name) == 0)
            return parse_value(parser, (rap_key)key, text);
        add_to_list(known, key_rules[key].name);
    }
    return RAP_FAIL(parser->ctx, RAP_ERROR_INVALID_ARGUMENT,
                    "%s: '%s' is not a key of %s, which has %s", parser->problem->spec, name,
                    generator->name, *known ? known : "none");
}

static rap_status parse_fields(const spec_parser *parser, char *text)
{
    RAP_TRY(parse_size(parser, strsep(&text, ",")));
    while (text)
        RAP_TRY(parse_setting(parser, strsep(&text, ",")));
    return RAP_SUCCESS;
}

static rap_status measure(rap_context *ctx, rap_problem *problem)
{
    const rap_extent extent = problem->generator->measure(problem);
    if (fmax(extent.rows, extent.entries) > MAX_COUNT)
        return RAP_FAIL(ctx, RAP_ERROR_OVERFLOW,
                        "%s is too large for any index type: it has over 2^53 rows or entries",
                        problem->spec);
    problem->rows = (int64_t)extent.rows;
    problem->cols = (int64_t)extent.cols;
    problem->entries = extent.entries;
    return RAP_SUCCESS;
}

rap_status rap_parse_spec(rap_context *ctx, const char *spec, rap_problem *problem)
{
    RAP_TRY(rap_check_pointer(ctx, "spec", spec));
    char text[MAX_SPEC_BYTES];
    if (snprintf(text, sizeof text, "%s", spec) >= MAX_SPEC_BYTES)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT, "a problem's spec has at most %d bytes",
                        MAX_SPEC_BYTES - 1);
    *problem = (rap_problem){.generator = find_generator(spec), .spec = spec, .size = {1, 1, 1}};
    if (!problem->generator)
        return refuse_name(ctx, spec);
    for (int key = 0; key < RAP_KEYS; key++)
        problem->keys[key] = key_rules[key].preset;
    spec_parser parser = {.ctx = ctx, .problem = problem};
    RAP_TRY(rap_open_c_locale(ctx, &parser.locale));
    const rap_status status = parse_fields(&parser, text + strlen(problem->generator->name) + 1);
    freelocale(parser.locale);
    return status == RAP_SUCCESS ? measure(ctx, problem) : status;
}
