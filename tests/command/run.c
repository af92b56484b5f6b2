#include "command/suite.h"
#include "support/reference.h"

#include <libgen.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

outcome run(int status, const char *line)
{
    char *script = text_of("cd \"$1\" && folder=$2 && backend=$3 || exit 99\n"
                           "export TERM=xterm\n"
                           "rapamg() { \"$folder/rapamg\" --backend \"$backend\" \"$@\"; }\n"
                           "{ %s\n} </dev/null >.out 2>.err",
                           line);
    /* The command is built next to this program, and the two can be moved together. */
    char *folder = dirname(keep(realpath("/proc/self/exe", NULL), free));
    char *backend = test_backend() == RAP_BACKEND_GPU ? "gpu" : "cpu";
    char *const arguments[] = {"sh",   "-c",    script, "sh", (char *)scratch_path(""),
                               folder, backend, NULL};
    pid_t child = 0;
    int ended = 0;
    ck_assert_int_eq(posix_spawn(&child, "/bin/sh", NULL, NULL, arguments, environ), 0);
    ck_assert_int_eq(waitpid(child, &ended, 0), child);
    const outcome result = {file_contents(scratch_path(".out"), NULL),
                            file_contents(scratch_path(".err"), NULL)};
    ck_assert_msg(WIFEXITED(ended) && WEXITSTATUS(ended) == status, "%s: exit %d, not %d: %.1000s",
                  line, WEXITSTATUS(ended), status, result.err);
    return result;
}

const char *type_flags(test_type type)
{
    const char *const widths[] = {"32", "mixed", "64"};
    return text_of("--precision %s --index %s", is_single(type.value) ? "single" : "double",
                   widths[type.index]);
}

host_matrix matrix_named(const char *name, test_type type)
{
    rap_context *ctx = new_context();
    if (rap_is_problem(name))
        return read_matrix(must_generate(ctx, name, type));
    return read_matrix(must_read(ctx, name[0] == '/' ? name : scratch_path(name), type));
}

const number *vector_named(const char *name)
{
    return read_dense(must_read_dense(new_context(), scratch_path(name), RAP_VALUE_COMPLEX_DOUBLE));
}

double residual_of_x(host_matrix a, const number *b)
{
    number *ones = new_array(a.rows, sizeof *ones);
    for (int64_t i = 0; i < a.rows; i++)
        ones[i] = 1;
    return reference_residual(a, vector_named("x.mtx"), b ? b : ones);
}
