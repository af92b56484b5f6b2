#include "arguments.h"
#include "commands.h"
#include "flags.h"
#include "program.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What getopt_long returns: an operand, and flags[i] as FIRST_FLAG + i. */
enum { OPERAND = 1, FIRST_FLAG = 256 };

static rap_status append_name(session *s, name_list *list, const char *name)
{
    const char **names = reallocarray((void *)list->names, (size_t)list->count + 1, sizeof *names);
    if (!names)
        return FAIL(s, RAP_ERROR_OUT_OF_MEMORY, "out of memory");
    names[list->count++] = name;
    list->names = names;
    return RAP_SUCCESS;
}

void release_arguments(settings *given)
{
    free((void *)given->operands.names);
    free((void *)given->updates.names);
    free((void *)given->prolongators.names);
    free((void *)given->edge_interpolations.names);
}

static rap_status refuse_value(session *s, const flag *option, const char *text, const char *wanted)
{
    return BAD_USAGE(s, "--%s must be %s, not '%s'", option->name, wanted, text);
}

static rap_status parse_choice(session *s, const flag *option, const char *text, int *value)
{
    for (int i = 0; option->choices(i); i++)
        if (strcasecmp(text, option->choices(i)) == 0) {
            *value = i;
            return RAP_SUCCESS;
        }
    char choices[CHOICES_BYTES];
    join_choices(option, choices);
    return refuse_value(s, option, text, choices);
}

/* A power of 1024 for the letter at *end, which it takes. */
static int64_t take_unit(char **end)
{
    static const char units[] = "KMGT";
    const char *unit = **end ? strchr(units, **end) : NULL;
    *end += unit != NULL;
    return unit ? INT64_C(1) << (10 * (unit - units + 1)) : 1;
}

static rap_status parse_integer(session *s, const flag *option, const char *text, void *field)
{
    char *end = NULL;
    errno = 0;
    const int64_t count = strtoll(text, &end, 10);
    const bool has_digits = end != text;
    const int64_t unit = option->kind == FLAG_BYTES ? take_unit(&end) : 1;
    const bool positive = option->zero == ZERO_IS_REFUSED;
    if (!has_digits || *end || count < positive)
        return refuse_value(s, option, text,
                            positive ? "a whole number above 0" : "a whole number from 0 up");
    if (errno == ERANGE || count > (option->kind == FLAG_INT32 ? INT32_MAX : INT64_MAX) / unit)
        return BAD_USAGE(s, "--%s is too large: %s", option->name, text);
    const int64_t value = count == 0 && option->zero == ZERO_IS_NONE ? RAP_NONE : count * unit;
    if (option->kind == FLAG_INT32)
        *(int32_t *)field = (int32_t)value;
    else
        *(int64_t *)field = value;
    return RAP_SUCCESS;
}

static rap_status parse_real(session *s, const flag *option, const char *text, double *value)
{
    char *end = NULL;
    *value = strtod(text, &end);
    const bool positive = option->zero == ZERO_IS_REFUSED;
    if (end == text || *end || !isfinite(*value) || *value < 0 || (positive && *value == 0))
        return refuse_value(s, option, text, positive ? "a number above 0" : "a number from 0 up");
    if (*value == 0 && option->zero == ZERO_IS_NONE)
        *value = RAP_NONE;
    return RAP_SUCCESS;
}

/* A, Bi or A+Bi. */
static rap_status parse_scalar(session *s, const flag *option, const char *text, scalar *value)
{
    char *end = NULL;
    *value = (scalar){.given = true, .re = strtod(text, &end)};
    bool valid = end != text;
    if (*end == '+' || *end == '-') {
        value->im = strtod(end, &end);
        valid = valid && strcmp(end, "i") == 0;
    } else if (*end) {
        *value = (scalar){.given = true, .im = value->re};
        valid = valid && strcmp(end, "i") == 0;
    }
    if (valid && isfinite(value->re) && isfinite(value->im))
        return RAP_SUCCESS;
    return refuse_value(s, option, text, "a number such as -2 or 1+0.5i");
}

static rap_status set_name(session *s, const flag *option, const char *text, const char **name)
{
    if (*name)
        return BAD_USAGE(s, "--%s is given twice", option->name);
    *name = text;
    return RAP_SUCCESS;
}

static rap_status set_flag(session *s, const flag *option, const char *text)
{
    void *field = (char *)&s->given + option->field;
    switch (option->kind) {
    case FLAG_SWITCH:
        *(bool *)field = true;
        return RAP_SUCCESS;
    case FLAG_NAME:
        return set_name(s, option, text, field);
    case FLAG_NAMES:
        return append_name(s, field, text);
    case FLAG_CHOICE:
        return parse_choice(s, option, text, field);
    case FLAG_REAL:
        return parse_real(s, option, text, field);
    case FLAG_SCALAR:
        return parse_scalar(s, option, text, field);
    default:
        return parse_integer(s, option, text, field);
    }
}

static rap_status take_operand(session *s, const char *text)
{
    if (s->given.command)
        return append_name(s, &s->given.operands, text);
    for (const command *known = commands; known->name; known++)
        if (strcmp(text, known->name) == 0) {
            s->given.command = known;
            if (!only_command() || known == only_command())
                return RAP_SUCCESS;
            return BAD_USAGE(s, "%s runs on one rank; use 'rapamg %s'", text, text);
        }
    return BAD_USAGE(s, "unknown command '%s'; see '%s --help'", text, program.name);
}

static const flag *flag_of(int code)
{
    for (int i = 0; flags[i].name; i++)
        if (code == FIRST_FLAG + i || (code && code == flags[i].letter))
            return &flags[i];
    return NULL;
}

/* `word` is the argument that getopt_long took last. */
static rap_status refuse_option(session *s, const char *word)
{
    const flag *option = flag_of(optopt);
    if (option)
        return BAD_USAGE(s, "--%s %s value", option->name,
                         option->kind == FLAG_SWITCH ? "takes no" : "needs a");
    if (optopt)
        return BAD_USAGE(s, "unknown option '-%c'; see '%s --help'", optopt, program.name);
    return BAD_USAGE(s, "unknown option '%s'; see '%s --help'", word, program.name);
}

static rap_status take_argument(session *s, int code, const char *word, bool seen[MAX_FLAGS])
{
    if (code == OPERAND)
        return take_operand(s, optarg);
    const flag *option = flag_of(code);
    if (!option)
        return refuse_option(s, word);
    seen[option - flags] = true;
    return set_flag(s, option, optarg);
}

static rap_status check_command(session *s, const bool seen[MAX_FLAGS])
{
    const command *chosen = s->given.command;
    if (!chosen)
        return BAD_USAGE(s, "a command is missing; see '%s --help'", program.name);
    for (int i = 0; flags[i].name; i++)
        if (seen[i] && !(flags[i].commands & chosen->bit))
            return BAD_USAGE(s, "--%s is not an option of %s", flags[i].name, chosen->name);
    const int extra = s->given.operands.count - chosen->operands;
    if (extra == 0 && (s->given.output || chosen->bit == SOLVE))
        return RAP_SUCCESS;
    const char *cause = extra > 0 ? "there are too many matrices" : "a matrix is missing";
    return BAD_USAGE(s, "%s; usage: %s %s %s [options]", extra ? cause : "-o is missing",
                     program.name, chosen->name, chosen->usage);
}

rap_status parse_arguments(session *s, int argc, char **argv)
{
    struct option options[MAX_FLAGS] = {{0}};
    for (int i = 0; flags[i].name; i++)
        options[i] = (struct option){flags[i].name,
                                     flags[i].kind == FLAG_SWITCH ? no_argument : required_argument,
                                     NULL, FIRST_FLAG + i};
    bool seen[MAX_FLAGS] = {false};
    rap_status status = RAP_SUCCESS;
    s->given.reuse = RAP_REUSE_AUTO;
    opterr = 0;
    for (int code = 0; (code = getopt_long(argc, argv, "-o:h", options, NULL)) != -1;)
        status = first_failure(status, take_argument(s, code, argv[optind - 1], seen));
    for (int i = optind; i < argc; i++)
        status = first_failure(status, take_operand(s, argv[i]));
    if (status != RAP_SUCCESS || s->given.help || s->given.version)
        return status;
    return check_command(s, seen);
}
