/* raylane merge: the parts of a render in, its picture out. */
#include "picture.h"

#include <raylane/partial.h>

static int run(char **words)
{
    Picture picture = {0};
    const Arguments arguments = parse_arguments(&merge_command, picture_options(&picture), words);
    settle_picture(&merge_command, &picture, arguments.threads);
    require_picture_files(&merge_command, picture.path, picture.save.layers, &arguments, NULL);

    RaylaneError error;
    RaylanePartial merged = {0};
    RaylaneStatus status = start_denoiser(&picture, &error);
    if (status == RAYLANE_OK)
        status = raylane_merge_parts(arguments.files, arguments.file_count, &printed_warnings, &merged, &error);
    if (status == RAYLANE_OK) {
        if (!picture.layer_names)
            picture.save.layers = merged.layers;
        require_format(&merge_command, &picture, merged.film.background);
        require_picture_files(&merge_command, picture.path, picture.save.layers, &arguments, NULL);
        status = save_picture(&picture, picture.path, &merged.film, &error);
    }
    raylane_film_free(&merged.film);
    raylane_denoiser_destroy(picture.denoiser);
    return exit_status(status, &error);
}

const Command merge_command = {
    .name = "merge",
    .summary = "join the parts of a render into its picture",
    .usage = "PART.exr... [-o PATH] [options]",
    .description = "Joins what `raylane render --part K/N` wrote into the picture that one render would give. The\n"
                   "layers are those that the parts were asked for, unless --layers picks among them. A checkpoint\n"
                   "is a part too, so this also shows how far a long render has come.\n",
    .examples = "raylane merge part-*.exr -o room.png\n"
                "raylane merge part-*.exr -o room.jpg --denoise --exposure 0.5\n"
                "raylane merge room.png.checkpoint.exr -o so-far.png\n",
    .files = TAKES_PARTS,
    .run = run,
};
