/* A strict reader of JSON (RFC 8259), apart from its encoding. */
#include "command/suite.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

static const char SCALAR[] = "^(true|false|null|-?(0|[1-9][0-9]*)([.][0-9]+)?([eE][-+]?[0-9]+)?|"
                             "\"([^\"\\\\\x01-\x1F]|\\\\[\"\\\\/bfnrt]|\\\\u[0-9a-fA-F]{4})*\")";

typedef struct parser {
    const char *next;
    regex_t scalar;
    const char *wanted, *found;
} parser;

static bool take(parser *p, char c)
{
    p->next += strspn(p->next, " \t\r\n");
    const bool is_there = *p->next == c;
    p->next += is_there && c;
    return is_there;
}

static void expect(parser *p, char c)
{
    ck_assert_msg(take(p, c), "JSON needs '%c' before \"%.200s\"", c ? c : '$', p->next);
}

static const char *parse_scalar(parser *p)
{
    regmatch_t match;
    (void)take(p, 0);
    ck_assert_msg(regexec(&p->scalar, p->next, 1, &match, 0) == 0, "not JSON: %.200s", p->next);
    p->next += match.rm_eo;
    return text_of("%.*s", (int)match.rm_eo, p->next - match.rm_eo);
}

static const char *parse_key(parser *p)
{
    const char *quoted = parse_scalar(p);
    ck_assert_int_eq(quoted[0], '"');
    expect(p, ':');
    return text_of("%.*s", (int)strlen(quoted) - 2, quoted + 1);
}

static void parse_value(parser *p, const char *path)
{
    const bool is_object = take(p, '{');
    const char close = is_object ? '}' : ']';
    const char *value = "(many)";
    if (!is_object && !take(p, '[')) {
        value = parse_scalar(p);
    } else {
        for (int i = 0; !take(p, close); i++) {
            if (i > 0)
                expect(p, ',');
            const char *key = is_object ? parse_key(p) : text_of("%d", i);
            parse_value(p, text_of("%s%s%s", path, *path ? "." : "", key));
        }
    }
    if (strcmp(path, p->wanted) == 0)
        p->found = value;
}

const char *json_at(const char *text, const char *path)
{
    parser p = {.next = text, .wanted = path};
    ck_assert_int_eq(text[0], '{');
    ck_assert_int_eq(regcomp(&p.scalar, SCALAR, REG_EXTENDED), 0);
    parse_value(&p, "");
    expect(&p, 0);
    regfree(&p.scalar);
    return p.found;
}

double json_number(const char *text, const char *path)
{
    const char *value = json_at(text, path);
    char *end = NULL;
    const double parsed = value ? strtod(value, &end) : 0;
    ck_assert_msg(end && !*end, "%s is not a number in %.1000s", path, text);
    return parsed;
}

void assert_json(const char *text, const char *path, const char *expected)
{
    ck_assert_pstr_eq(json_at(text, path), expected);
}
