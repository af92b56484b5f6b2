#include "json.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

__attribute__((format(printf, 2, 3))) static void put(json *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (out->members)
        (void)vfprintf(out->members, format, arguments);
    va_end(arguments);
}

bool json_start(json *out)
{
    out->members = open_memstream(&out->text, &out->bytes);
    return out->members;
}

static void start_value(json *out, const char *key)
{
    put(out, "%s", out->needs_comma ? ", " : "");
    if (key)
        put(out, "\"%s\": ", key);
    out->needs_comma = true;
}

void json_open(json *out, const char *key, char bracket)
{
    start_value(out, key);
    put(out, "%c", bracket);
    out->needs_comma = false;
}

void json_close(json *out, char bracket)
{
    put(out, "%c", bracket);
    out->needs_comma = true;
}

bool json_print(json *out)
{
    if (!out->members)
        return true;
    const bool failed = ferror(out->members);
    const bool whole = fclose(out->members) == 0 && !failed;
    if (whole)
        printf("{%s}\n", out->text);
    free(out->text);
    return whole;
}

/* The bytes of the character at `text`, or 0 if it is not well-formed UTF-8 (RFC 3629). */
static int character_bytes(const unsigned char *text)
{
    static const uint32_t least_with[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xC0 || text[0] >= 0xF8)
        return 0;
    const int bytes = 2 + (text[0] >= 0xE0) + (text[0] >= 0xF0);
    uint32_t code = text[0] & (0x7FU >> bytes);
    for (int i = 1; i < bytes; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3FU);
    }
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least_with[bytes] && code <= 0x10FFFF && !is_surrogate ? bytes : 0;
}

void json_text(json *out, const char *key, const char *text)
{
    start_value(out, key);
    put(out, "\"");
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        const int bytes = character_bytes(next);
        if (bytes == 0)
            put(out, "\\ufffd");
        else if (*next < ' ' || *next == 0x7F)
            put(out, "\\u%04x", *next);
        else
            put(out, "%s%.*s", *next == '"' || *next == '\\' ? "\\" : "", bytes,
                (const char *)next);
        next += bytes ? bytes : 1;
    }
    put(out, "\"");
}

void json_integer(json *out, const char *key, int64_t value)
{
    start_value(out, key);
    put(out, "%" PRId64, value);
}

void json_real(json *out, const char *key, double value)
{
    start_value(out, key);
    if (isfinite(value))
        put(out, "%.17g", value);
    else
        put(out, "null");
}

void json_bool(json *out, const char *key, bool value)
{
    start_value(out, key);
    put(out, "%s", value ? "true" : "false");
}
