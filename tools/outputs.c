#include "outputs.h"
#include "descriptors.h"
#include "flags.h"
#include "places.h"
#include "ranks.h"

#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_standard_output(const char *name)
{
    return name && descriptor_of_output(name) == STDOUT_FILENO;
}

/* Returns 0 or an errno. */
static int obstacle_to(const char *name, bool is_folder)
{
    const int descriptor = is_folder ? -1 : descriptor_of_output(name);
    if (descriptor >= 0)
        return is_open_for_writing(descriptor) ? 0 : EBADF;
    struct stat facts;
    if (stat(name, &facts) == 0) {
        if ((bool)S_ISDIR(facts.st_mode) != is_folder)
            return is_folder ? ENOTDIR : EISDIR;
        return access(name, W_OK) == 0 ? 0 : errno;
    }
    if (errno != ENOENT || !*name)
        return errno;
    char path[PATH_MAX];
    follow_dangling_links(name, path);
    return access(dirname(path), W_OK) == 0 ? 0 : errno;
}

static rap_status check_writable(session *s, const char *name, bool is_folder)
{
    const int error = obstacle_to(name, is_folder);
    return error ? FAIL(s, RAP_ERROR_FILE, "cannot write %s: %s", name, strerror(error))
                 : RAP_SUCCESS;
}

rap_status check_outputs(session *s)
{
    int on_standard_output = s->given.json;
    for (const flag *option = flags; option->name; option++) {
        if (option->use != WRITES_FILE && option->use != WRITES_LEVELS)
            continue;
        const name_list given = names_given(&s->given, option);
        for (int i = 0; i < given.count; i++) {
            TRY(check_writable(s, given.names[i], option->use == WRITES_LEVELS));
            on_standard_output += option->use == WRITES_FILE && is_standard_output(given.names[i]);
        }
    }
    if (on_standard_output > 1)
        return BAD_USAGE(s, "standard output can take only one file, or --json");
    if (!s->given.json)
        s->report = on_standard_output ? stderr : stdout;
    return RAP_SUCCESS;
}

path_text level_path(const char *folder, char letter, int32_t level)
{
    path_text path;
    (void)snprintf(path.text, sizeof path.text, "%s/%c%" PRId32 ".mtx", folder, letter, level);
    return path;
}

/* On standard output, progress would be mixed into the file wherever both reach a terminal. */
static const char *start_writing(session *s, const char *name)
{
    if (!is_standard_output(name))
        return name;
    clear_progress(s);
    s->on_terminal = false;
    return "/dev/stdout";
}

rap_format output_format(const session *s)
{
    if (s->given.output_format != RAP_FORMAT_AUTO)
        return s->given.output_format;
    const bool is_csr = fnmatch("*.csr", s->given.output, FNM_CASEFOLD) == 0 ||
                        fnmatch("*.csr.gz", s->given.output, FNM_CASEFOLD) == 0;
    return is_csr ? RAP_FORMAT_CSR_TEXT : RAP_FORMAT_MATRIX_MARKET;
}

rap_status write_result(session *s, const rap_matrix *matrix, const rap_vector *vector)
{
    rap_csr csr = {.struct_size = sizeof csr};
    TRY(rap_matrix_get_csr(matrix, &csr));
    const char *path = start_writing(s, s->given.output);
    TRY(output_format(s) == RAP_FORMAT_CSR_TEXT ? rap_matrix_write_csr_text(matrix, vector, path)
                                                : rap_matrix_write(matrix, path));
    say(s, "wrote %s: %" PRId64 " x %" PRId64 " with %" PRId64 " entries", path, csr.rows, csr.cols,
        csr.nnz);
    put_member(&s->json, "output", text_value(s->given.output));
    put_member(&s->json, "rows", json_integer(csr.rows));
    put_member(&s->json, "cols", json_integer(csr.cols));
    put_member(&s->json, "nnz", json_integer(csr.nnz));
    return RAP_SUCCESS;
}

rap_status write_dense(session *s, const rap_dense *dense, const char *name)
{
    return name ? gather_and_write_dense(s, dense, start_writing(s, name)) : RAP_SUCCESS;
}
