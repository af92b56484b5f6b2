/* Unless they return a status, the functions here return 0 or an errno. */
#include "io/output.h"

#include "core/arguments.h"
#include "io/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 17, MAX_LINKS = 40, MAX_DRAFTS = 10000 };

static const mode_t NEW_FILE_MODE = 0666;
static const mode_t PERMISSIONS = 0777;

typedef struct job {
    rap_output output;
    rap_print_fn *print;
    const void *subject;
} job;

static int zlib_errno(int error)
{
    return error == Z_ERRNO ? errno : ENOMEM;
}

void rap_print_text(rap_output *output, const char *text)
{
    if (output->error || gzputs(output->stream, text) >= 0)
        return;
    int error = Z_OK;
    (void)gzerror(output->stream, &error);
    output->error = zlib_errno(error);
}

void rap_print_integer(rap_output *output, const char *before, int64_t value)
{
    char text[RAP_REAL_TEXT_BYTES];
    (void)snprintf(text, sizeof text, "%s%" PRId64, before, value);
    rap_print_text(output, text);
}

void rap_print_real(rap_output *output, const char *before, double value, bool single)
{
    char text[RAP_REAL_TEXT_BYTES];
    rap_format_real(output->locale, value, single, text);
    rap_print_text(output, before);
    rap_print_text(output, text);
}

/* Leaves the descriptor open. */
static int print_to(job *work, int descriptor)
{
    rap_output *output = &work->output;
    const int own = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (own < 0)
        return errno;
    output->stream = gzdopen(own, rap_has_suffix(output->path, ".gz") ? "wb" : "wbT");
    if (!output->stream) {
        (void)close(own);
        return ENOMEM;
    }
    (void)gzbuffer(output->stream, BUFFER_BYTES);
    work->print(output, work->subject);
    const int closed = gzclose(output->stream);
    return output->error || closed == Z_OK ? output->error : zlib_errno(closed);
}

static int close_after(int descriptor, int error)
{
    return close(descriptor) != 0 && !error ? errno : error;
}

static int write_in_place(job *work)
{
    const int descriptor = open(work->output.path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    return descriptor < 0 ? errno : close_after(descriptor, print_to(work, descriptor));
}

/* `name` in the folder of `path`, or by itself if it is absolute. */
static int path_beside(const char *path, const char *name, char result[PATH_MAX])
{
    const char *slash = strrchr(path, '/');
    const int folder = slash && name[0] != '/' ? (int)(slash + 1 - path) : 0;
    return snprintf(result, PATH_MAX, "%.*s%s", folder, path, name) < PATH_MAX ? 0 : ENAMETOOLONG;
}

/* Unlike realpath, this follows a link to a file that does not exist yet. */
static int follow_links(const char *path, char target[PATH_MAX])
{
    int error = path_beside("", path, target);
    for (int links = 0; !error && links < MAX_LINKS; links++) {
        char link[PATH_MAX] = "";
        char next[PATH_MAX];
        if (readlink(target, link, sizeof link - 1) < 0)
            return 0;
        error = path_beside(target, link, next);
        memcpy(target, next, sizeof next);
    }
    return error ? error : ELOOP;
}

/* Not mkstemp, whose file would ignore the umask. */
static int create_draft(const char *target, mode_t mode, char draft[PATH_MAX], int *descriptor)
{
    int error = EEXIST;
    for (int attempt = 0; error == EEXIST && attempt < MAX_DRAFTS; attempt++) {
        char name[NAME_MAX];
        (void)snprintf(name, sizeof name, ".rapamg-%ld-%d.tmp", (long)getpid(), attempt);
        if (path_beside(target, name, draft))
            return ENAMETOOLONG;
        *descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        error = *descriptor < 0 ? errno : 0;
    }
    return error;
}

/* As far as the user's rights and the file system allow. */
static void inherit(int descriptor, const struct stat *old)
{
    if (fchown(descriptor, old->st_uid, old->st_gid) != 0)
        (void)!fchown(descriptor, (uid_t)-1, old->st_gid);
    (void)fchmod(descriptor, old->st_mode & PERMISSIONS);
}

/* `old` is NULL if there is no file yet. */
static int write_and_rename(job *work, const struct stat *old)
{
    char target[PATH_MAX];
    char draft[PATH_MAX];
    int descriptor = -1;
    int error = follow_links(work->output.path, target);
    if (!error)
        error = create_draft(target, old ? S_IRUSR | S_IWUSR : NEW_FILE_MODE, draft, &descriptor);
    if (error)
        return error;
    if (old)
        inherit(descriptor, old);
    error = print_to(work, descriptor);
    /* Otherwise a crash after the rename could leave neither version. */
    if (!error && old && fsync(descriptor) != 0)
        error = errno;
    error = close_after(descriptor, error);
    if (!error && rename(draft, target) != 0)
        error = errno;
    if (error)
        (void)unlink(draft);
    return error;
}

/* These names mean an open descriptor, with its position, even if that is a regular file. */
static int named_descriptor(const rap_output *output)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    const char *path = output->path;
    for (size_t i = 0; i < RAP_COUNT(folders); i++) {
        const size_t length = strlen(folders[i]);
        int64_t number = 0;
        if (strncmp(path, folders[i], length) == 0 &&
            rap_parse_integer(output->locale, path + length, &number) == RAP_SUCCESS)
            return number >= 0 && number <= INT_MAX ? (int)number : -1;
    }
    if (strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    return strcmp(path, "/dev/stderr") == 0 ? STDERR_FILENO : -1;
}

static int write_to_path(job *work)
{
    const char *path = work->output.path;
    const int descriptor = named_descriptor(&work->output);
    if (descriptor >= 0)
        return print_to(work, descriptor);
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT && *path ? write_and_rename(work, NULL) : errno;
    if (!S_ISREG(old.st_mode))
        return write_in_place(work);
    /* Renaming would get round a file's protection. */
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 ? write_and_rename(work, &old) : errno;
}

rap_status rap_write_file(rap_context *ctx, const char *path, rap_print_fn *print,
                          const void *subject)
{
    RAP_TRY(rap_check_pointer(ctx, "path", path));
    job work = {.output = {.ctx = ctx, .path = path}, .print = print, .subject = subject};
    RAP_TRY(rap_open_c_locale(ctx, &work.output.locale));
    rap_log(ctx, RAP_LOG_PROGRESS, "writing %s", path);
    const int error = write_to_path(&work);
    freelocale(work.output.locale);
    if (!error)
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, error == ENOMEM ? RAP_ERROR_OUT_OF_MEMORY : RAP_ERROR_FILE,
                    "cannot write %.800s: %s", path, strerror(error));
}
