/* From the name of an output to its format, its content and the file of each frame. */
#include "io/scan/names.h"

#include "io/number.h"
#include "io/path.h"
#include "io/text.h"

#include <raylane/spelling.h>

#include <inttypes.h>
#include <stdio.h>

enum { NPY = 1 << SCAN_NPY, EXR = 1 << SCAN_EXR, PNG = 1 << SCAN_PNG, JPEG = 1 << SCAN_JPEG };
enum { CLOUDS = 1 << SCAN_PLY | 1 << SCAN_PCD, DEFAULT_DIGITS = 6, MAX_DIGITS = 20, MAX_WORD = 32 };

static const struct {
    const char *name, *other_words;
    unsigned formats;
    const char *extensions;
} contents[] = {
    [RAYLANE_SCAN_DEPTH] = {"depth", "depths", NPY | EXR | PNG, ".npy, .exr or .png"},
    [RAYLANE_SCAN_RANGE] = {"range", "ranges", NPY | EXR | PNG, ".npy, .exr or .png"},
    [RAYLANE_SCAN_NORMAL] = {"normal", "normals", NPY | EXR | PNG, ".npy, .exr or .png"},
    [RAYLANE_SCAN_ID] = {"id", "ids", NPY | EXR, ".npy or .exr"},
    [RAYLANE_SCAN_OBJECT] = {"object", "objects", NPY | PNG, ".npy or .png"},
    [RAYLANE_SCAN_PRIMITIVE] = {"primitive", "primitives", NPY | PNG, ".npy or .png"},
    [RAYLANE_SCAN_POSITION] = {"position", "positions points xyz", NPY, ".npy"},
    [RAYLANE_SCAN_LAYERS] = {"layers", "", EXR, ".exr"},
    [RAYLANE_SCAN_PREVIEW] = {"preview", "previews", PNG | JPEG, ".png or .jpg"},
    [RAYLANE_SCAN_CLOUD] = {"cloud", "clouds", CLOUDS, ".ply or .pcd"},
};

enum { CONTENT_COUNT = sizeof contents / sizeof *contents, NO_CONTENT = CONTENT_COUNT };

const char *raylane_scan_content_name(RaylaneScanContent content)
{
    return (unsigned)content < CONTENT_COUNT ? contents[content].name : NULL;
}

static RaylaneStatus find_format(const char *path, ScanFormat *format, RaylaneError *error)
{
    static const char *const extensions[] = {".npy", ".exr", ".png", ".jpg", ".ply", ".pcd"};
    for (*format = 0; *format < sizeof extensions / sizeof *extensions; ++*format)
        if (rl_has_extension(path, extensions[*format]) || (*format == SCAN_JPEG && rl_has_extension(path, ".jpeg")))
            return RAYLANE_OK;
    return rl_bad_input(error, "%s: the name of a scan must end in .npy, .exr, .png, .jpg, .ply or .pcd", path);
}

RaylaneStatus rl_scan_format(const RaylaneScanOutput *output, ScanFormat *format, RaylaneError *error)
{
    if (!output->path || !raylane_scan_content_name(output->content))
        return rl_bad_input(error, "a scan's output needs a path and a known content");
    RL_TRY(find_format(output->path, format, error));
    if (contents[output->content].formats >> *format & 1)
        return RAYLANE_OK;
    return rl_bad_input(error, "%s: for %s, the name must end in %s", output->path, contents[output->content].name,
                        contents[output->content].extensions);
}

static unsigned content_of_word(Text word)
{
    for (unsigned content = 0; content < CONTENT_COUNT; content++) {
        Text others = {contents[content].other_words, strchr(contents[content].other_words, '\0')};
        for (Text known = {contents[content].name, strchr(contents[content].name, '\0')}; !text_is_empty(known);
             known = take_word(&others))
            if (text_length(known) == text_length(word) && strncasecmp(known.at, word.at, text_length(word)) == 0)
                return content;
    }
    return NO_CONTENT;
}

static Text letters_at(const char *at)
{
    Text word = {at, at};
    while (lower_case(*word.end) >= 'a' && lower_case(*word.end) <= 'z')
        word.end++;
    return word;
}

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The last telling word of the file's name, so that "depth-preview.png" is a preview; or else its folder's name. */
static unsigned content_in_path(const char *path)
{
    const char *name = file_name(path);
    unsigned found = NO_CONTENT;
    for (const char *at = name; *at; at += *at != '\0') {
        const Text word = letters_at(at);
        const unsigned content = content_of_word(word);
        const bool qualifies =
            content == RAYLANE_SCAN_ID && (found == RAYLANE_SCAN_OBJECT || found == RAYLANE_SCAN_PRIMITIVE);
        found = content == NO_CONTENT || qualifies ? found : content;
        at = word.end;
    }
    if (found != NO_CONTENT || name == path)
        return found;
    Text folder = {name - 1, name - 1};
    while (folder.at > path && folder.at[-1] != '/')
        folder.at--;
    return content_of_word(folder);
}

static unsigned guess_content(const char *path, ScanFormat format, bool is_lidar)
{
    if (format == SCAN_PLY || format == SCAN_PCD)
        return RAYLANE_SCAN_CLOUD;
    if (format == SCAN_JPEG)
        return RAYLANE_SCAN_PREVIEW;
    const unsigned content = content_in_path(path);
    if (content != NO_CONTENT)
        return content;
    return format == SCAN_EXR ? RAYLANE_SCAN_LAYERS : is_lidar ? RAYLANE_SCAN_RANGE : RAYLANE_SCAN_DEPTH;
}

/* A word before "=" that is like no content is part of the path, as in "seed=3.png". */
static RaylaneStatus check_spelling(Text word, RaylaneError *error)
{
    const char *names[CONTENT_COUNT];
    for (unsigned content = 0; content < CONTENT_COUNT; content++)
        names[content] = contents[content].name;
    char spelt[MAX_WORD];
    snprintf(spelt, sizeof spelt, "%.*s", TEXT_SHOWN(word));
    const char *closest = raylane_closest_name(spelt, names, CONTENT_COUNT);
    return closest ? rl_bad_input(error, "unknown content \"%s\"; did you mean \"%s\"?", spelt, closest) : RAYLANE_OK;
}

RaylaneStatus raylane_name_scan_output(const char *name, bool is_lidar, RaylaneScanOutput *output, RaylaneError *error)
{
    const Text word = letters_at(name);
    unsigned content = *word.end == '=' ? content_of_word(word) : NO_CONTENT;
    if (*word.end == '=' && content == NO_CONTENT)
        RL_TRY(check_spelling(word, error));
    const char *path = content == NO_CONTENT ? name : word.end + 1;
    ScanFormat format;
    RL_TRY(find_format(path, &format, error));
    content = content == NO_CONTENT ? guess_content(path, format, is_lidar) : content;
    /* A PNG has room for one id, and an EXR always has both. */
    if (format == SCAN_PNG && content == RAYLANE_SCAN_ID)
        content = RAYLANE_SCAN_OBJECT;
    if (format == SCAN_EXR && (content == RAYLANE_SCAN_OBJECT || content == RAYLANE_SCAN_PRIMITIVE))
        content = RAYLANE_SCAN_ID;
    *output = (RaylaneScanOutput){path, (RaylaneScanContent)content};
    return rl_scan_format(output, &format, error);
}

/* Empty, with a null start, if the file's name has none. */
static Text find_placeholder(const char *path, int *digits)
{
    for (const char *at = file_name(path); *at; at++) {
        const size_t hashes = strspn(at, "#"), figures = strspn(at + 1, "0123456789");
        int64_t width = (int64_t)hashes;
        if (!hashes && (*at != '%' || at[1 + figures] != 'd'))
            continue;
        if (!hashes)
            scan_integer(at + 1, at + 1 + figures, &width);
        *digits = (int)(width < MAX_DIGITS ? width : MAX_DIGITS);
        return (Text){at, at + (hashes ? hashes : figures + 2)};
    }
    return (Text){0};
}

char *raylane_frame_path(const char *path, uint64_t frame)
{
    int digits = DEFAULT_DIGITS;
    Text place = find_placeholder(path, &digits);
    const char *separator = place.at ? "" : ".", *dot = strrchr(file_name(path), '.');
    if (!place.at)
        place.at = place.end = dot ? dot : strchr(path, '\0');
    char *numbered;
    return asprintf(&numbered, "%.*s%s%0*" PRIu64 "%s", (int)(place.at - path), path, separator, digits, frame,
                    place.end) < 0
               ? NULL
               : numbered;
}
