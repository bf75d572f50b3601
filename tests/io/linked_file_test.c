#include "fixture.h"

#include <raylane/model.h>

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* The model lies in site/models. Each library gives its one material a red that tells which was found. */
static int lay_out_files(void **state)
{
    static const char *const folders[] = {"site",          "site/models", "site/models/Paint Shop",
                                          "site/textures", "site/shared", "site-private"};
    if (enter_scratch_folder(state) != 0)
        return -1;
    for (size_t i = 0; i < COUNT(folders); i++)
        if (mkdir(folders[i], 0777) != 0)
            return -1;
    save_text("site/models/red.mtl", "newmtl m\nKd 1\n");
    save_text("site/models/RED.mtl", "newmtl m\nKd 2\n");
    save_text("site/models/Paint Shop/red.mtl", "newmtl m\nKd 3\n");
    save_text("site/shared/common.mtl", "newmtl m\nKd 4\n");
    save_text("site/textures/moved.mtl", "newmtl m\nKd 5\n");
    save_text("site-private/secret.mtl", "newmtl m\nKd 6\n");
    save_text("site-private/red.mtl", "newmtl m\nKd 7\n");
    return symlink("../../site-private/secret.mtl", "site/models/link.mtl") ||
           symlink("../shared/common.mtl", "site/models/alias.mtl") || mkfifo("site/models/pipe.mtl", 0666);
}

static char last_file[256];

static void log_file(void *user, const char *path)
{
    (void)user;
    snprintf(last_file, sizeof last_file, "%s", path);
}

/* 0 if none was. */
static int library_found(const char *name, const char *root)
{
    char text[512];
    snprintf(text, sizeof text, "mtllib %s\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", name);
    const RaylaneModelOptions options = {listen_for_warnings(), .root = root, .files.report = log_file};
    RaylaneModel model;
    assert_int_equal(raylane_model_load(save_text("site/models/a.obj", text), &options, &model, NULL), RAYLANE_OK);
    const int found = model.material_count ? (int)model.materials[0].diffuse[0] : 0;
    raylane_model_free(&model);
    return found;
}

static void names_from_other_machines_lead_to_the_file(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int library;
    } names[] = {{"red.mtl", 1},
                 {"RED.mtl", 2},
                 {"Red.MTL", 2},
                 {".\\red.mtl", 1},
                 {"\"Paint Shop\\red.mtl\"", 3},
                 {"Paint\\ Shop/red.mtl", 3},
                 {"paint shop\\\\RED.MTL", 3},
                 {"C:\\Users\\me\\Paint Shop\\red.mtl", 3},
                 {"Paint \\\n  Shop/red.mtl", 3},
                 {"\\\r\n red.mtl", 1},
                 {"/no such folder/red.mtl", 1},
                 {"../../site-private/red.mtl", 1},
                 {"..\\Shared\\common.mtl", 4},
                 {"alias.mtl", 4},
                 {"D:/maps/moved.mtl", 5}};
    for (size_t i = 0; i < COUNT(names); i++)
        if (library_found(names[i].name, NULL) != names[i].library || heard[0])
            fail_msg("%s led to %s. %s", names[i].name, last_file, heard);
    assert_string_equal(last_file, "site/models/../textures/moved.mtl");
}

static void files_outside_the_root_are_refused(void **state)
{
    (void)state;
    char folder[128], absolute[256];
    snprintf(absolute, sizeof absolute, "%s/site-private/secret.mtl", getcwd(folder, sizeof folder));
    const char *const names[] = {"../../site-private/secret.mtl", "link.mtl", absolute};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_int_equal(library_found(names[i], NULL), 0);
        assert_mentions(heard, "lies outside");
        assert_string_equal(last_file, "site/models/a.obj");
        assert_int_equal(library_found(names[i], "."), 6);
    }
    assert_int_equal(library_found("../shared/common.mtl", "site/models"), 0);
    assert_int_equal(library_found("red.mtl", "nowhere"), 0);
    assert_mentions(heard, "cannot use the root folder nowhere");
}

static void urls_and_pipes_are_not_opened(void **state)
{
    (void)state;
    assert_int_equal(library_found("file:///red.mtl", NULL), 0);
    assert_mentions(heard, "is a URL");
    assert_int_equal(library_found("pipe.mtl", NULL), 0);
    assert_mentions(heard, "cannot find");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_from_other_machines_lead_to_the_file),
        cmocka_unit_test(files_outside_the_root_are_refused),
        cmocka_unit_test(urls_and_pipes_are_not_opened),
    };
    return cmocka_run_group_tests(tests, lay_out_files, leave_scratch_folder);
}
