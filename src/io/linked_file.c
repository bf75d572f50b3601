#include "io/linked_file.h"

#include "io/path.h"
#include "io/text.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

/* How many of a name's last components are tried on their own. */
enum { MAX_TRAILING_COMPONENTS = 8 };

typedef struct Search {
    char root[PATH_MAX]; /* with links resolved */
    char path[PATH_MAX]; /* the latest candidate */
    bool found_outside;
} Search;

/* One letter before the colon is a drive. */
static bool is_url(const char *name)
{
    const size_t scheme = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-");
    return scheme > 1 && strncmp(name + scheme, "://", 3) == 0;
}

/* Exporters quote names, escape spaces and use backslashes. `name` has room for all of `written`. */
static void tidy_name(const char *written, char *name)
{
    Text text = text_trimmed((Text){written, written + strlen(written)});
    if (text_length(text) > 2 && *text.at == '\'' && text.end[-1] == '\'')
        text = (Text){text.at + 1, text.end - 1};
    for (; !text_is_empty(text); text.at++)
        if (*text.at != '"' && !text_starts_with(text, "\\ "))
            *name++ = *text.at == '\\' ? '/' : *text.at;
    *name = '\0';
}

static RaylaneStatus find_root(const RaylaneModelOptions *options, const char *model, Search *search,
                               RaylaneError *error)
{
    char *parent = rl_path_beside(model, "..");
    if (!parent)
        return rl_no_memory(error);
    const char *root = options->root ? options->root : parent;
    const RaylaneStatus status = realpath(root, search->root)
                                     ? RAYLANE_OK
                                     : rl_bad_input(error, "cannot use the root folder %s: %s", root, strerror(errno));
    free(parent);
    return status;
}

/* A pipe or device does not count, as it might never end. */
static bool accepts_candidate(Search *search)
{
    struct stat file;
    char resolved[PATH_MAX];
    if (stat(search->path, &file) != 0 || !S_ISREG(file.st_mode) || !realpath(search->path, resolved))
        return false;
    const size_t length = strcmp(search->root, "/") == 0 ? 0 : strlen(search->root);
    const bool inside = strncmp(resolved, search->root, length) == 0 && resolved[length] == '/';
    search->found_outside |= !inside;
    return inside;
}

/* Respells the last component of `path`, at `component`, as its folder does. Of several spellings it takes the first in
 * byte order, so that the order of the folder's entries does not matter. */
static bool match_case(char *path, char *component)
{
    const char first = *component;
    *component = '\0';
    DIR *folder = opendir(component == path ? "." : path);
    *component = first;
    if (!folder)
        return false;
    bool found = false;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strcasecmp(entry->d_name, component) == 0 && (!found || strcmp(entry->d_name, component) < 0)) {
            memcpy(component, entry->d_name, strlen(component) + 1);
            found = true;
        }
    }
    closedir(folder);
    return found;
}

static bool match_components(char *path, char *component)
{
    bool found = true;
    while (found && *component) {
        char *end = strchrnul(component, '/');
        const char separator = *end;
        struct stat file;
        *end = '\0';
        found = end == component || stat(path, &file) == 0 || match_case(path, component);
        *end = separator;
        component = end + (separator == '/');
    }
    return found;
}

static bool finds_beside(Search *search, const char *file, const char *folder, const char *name)
{
    const char *slash = name[0] == '/' ? NULL : strrchr(file, '/');
    const int start = slash ? (int)(slash + 1 - file) : 0;
    /* A path of "-" alone would be standard input. */
    const char *lead = !*folder && strcmp(name, "-") == 0 ? "./" : folder;
    if (snprintf(search->path, PATH_MAX, "%.*s%s%s", start, file, lead, name) >= PATH_MAX)
        return false;
    return (name[0] == '/' || match_components(search->path, search->path + start)) && accepts_candidate(search);
}

/* The name may start with folders of the machine that wrote it. The longest end of it that leads to a file counts. */
static bool finds_trailing_part(Search *search, const char *file, const char *name)
{
    if (finds_beside(search, file, "", name))
        return true;
    size_t slashes = 0;
    for (const char *at = name; *at; at++)
        slashes += *at == '/';
    for (const char *at = name; *at; at++)
        if (*at == '/' && slashes-- <= MAX_TRAILING_COMPONENTS && at[1] != '/' &&
            finds_beside(search, file, "", at + 1))
            return true;
    return false;
}

/* Model libraries repack what they are sent, with the pictures in a folder of their own. */
static bool finds_among_textures(Search *search, const char *model, const char *name)
{
    const char *slash = strrchr(name, '/'), *bare = slash ? slash + 1 : name;
    return finds_beside(search, model, "textures/", bare) || finds_beside(search, model, "../textures/", bare);
}

RaylaneStatus rl_find_linked_file(const RaylaneModelOptions *options, const char *model, const char *from,
                                  const char *name, char **path, RaylaneError *error)
{
    *path = NULL;
    if (strlen(name) >= PATH_MAX)
        return rl_bad_input(error, "the name \"%.60s...\" is too long for a file", name);
    char tidy[PATH_MAX];
    tidy_name(name, tidy);
    if (is_url(tidy))
        return rl_bad_input(error, "\"%s\" is a URL, and only local files are read", tidy);
    Search search = {0};
    RL_TRY(find_root(options, model, &search, error));
    const bool found = (strcmp(name, tidy) != 0 && finds_beside(&search, from, "", name)) ||
                       finds_trailing_part(&search, from, tidy) ||
                       (strcmp(from, model) != 0 && finds_trailing_part(&search, model, tidy)) ||
                       finds_among_textures(&search, model, tidy);
    if (!found && search.found_outside)
        return rl_bad_input(error, "\"%s\" lies outside %s; give a root folder that holds it", name, search.root);
    if (!found)
        return rl_fail(error, RAYLANE_IO_FAILED, "cannot find \"%s\"", name);
    *path = strdup(search.path);
    if (!*path)
        return rl_no_memory(error);
    if (options->files.report)
        options->files.report(options->files.user, *path);
    return RAYLANE_OK;
}
