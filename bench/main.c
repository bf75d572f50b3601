/* Runs the races and prints their figures as CSV. docs/performance.md has the method. */
#include "races.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Suite {
    const char *name;
    Race *race;
    unsigned groups; /* of recipes; 0 if the race makes its own scene */
    RaylaneQuality quality;
    RaylaneIsa cap;
} Suite;

enum { USUAL = GROUP_FILE | GROUP_GENERATED };

static const Suite suites[] = {
    {"rays", race_tracing, USUAL},
    {"high", race_tracing, USUAL, RAYLANE_QUALITY_HIGH},
    {"avx2", race_tracing, USUAL, .cap = RAYLANE_ISA_AVX2},
    {"huge", race_tracing, GROUP_HUGE},
    {"objects", race_tracing, GROUP_OBJECTS},
    {"build", race_building, USUAL},
    {"memory", race_memory, USUAL},
    {"single", race_single_rays, USUAL},
    {"records", race_records, USUAL},
    {"plane", race_plane},
    {"grazing", race_grazing},
    {"coincident", race_coincident},
    {"union", race_union},
    {"loading"}, /* loading.py adds its rows */
};

static RaylaneSceneInfo describe_machine(void)
{
    RaylaneScene *scene;
    MUST(raylane_scene_create(NULL, &scene, &error));
    const RaylaneSceneInfo machine = raylane_scene_info(scene);
    raylane_scene_destroy(scene);
    return machine;
}

/* Each heat has a process to itself, so that none inherits another's heap or threads. */
static void run_suite(const Suite *suite, const RaylaneSceneInfo *machine, const char *only)
{
    if (!suite->race || suite->cap >= machine->isa)
        return;
    Heat heat = {
        suite->name, suite->name, NULL, {machine->threads, suite->cap ? suite->cap : machine->isa, suite->quality}};
    if (!suite->groups)
        run_apart(suite->race, &heat);
    for (const Recipe *recipe = recipes; recipe->name; recipe++) {
        Subject subject;
        if (!(recipe->group & suite->groups) || (only && strcmp(only, recipe->name) != 0) ||
            !make_subject(recipe, &subject))
            continue;
        heat.scene = recipe->name;
        heat.subject = &subject;
        run_apart(suite->race, &heat);
        free_subject(&subject);
    }
}

static int explain_usage(void)
{
    fprintf(stderr, "usage: raylane-bench [SUITE [SCENE]], where SUITE is one of:");
    for (size_t i = 0; i < COUNT(suites); i++)
        fprintf(stderr, " %s", suites[i].name);
    fprintf(stderr, "\n");
    return 2;
}

int main(int count, char **arguments)
{
    const Suite *first = suites, *end = suites + COUNT(suites);
    if (count > 1) {
        while (first < end && strcmp(arguments[1], first->name) != 0)
            first++;
        if (first == end)
            return explain_usage();
        end = first + 1;
    }
    const RaylaneSceneInfo machine = describe_machine();
    printf("# Raylane %s on %s against Embree %s\n", raylane_version(), raylane_isa_name(machine.isa),
           RTC_VERSION_STRING);
    if (!getenv("RAYLANE_TEST_DATA"))
        fprintf(stderr, "RAYLANE_TEST_DATA is not set, so only generated scenes run.\n");
    report_header();
    for (; first < end; first++)
        run_suite(first, &machine, count > 2 ? arguments[2] : NULL);
    return 0;
}
