/* A list with a line for each section. It is all numbers, so it is printed directly, without a tree of them. */
#include "base/error.h"
#include "io/section/printing.h"

static char *print_numbers(char *at, const char *key, const double *values, size_t count)
{
    at = stpcpy(stpcpy(at, key), "[");
    for (size_t i = 0; i < count; i++)
        at = print_number_after(at, i ? "," : "", values[i]);
    return stpcpy(at, "]");
}

static char *print_ids(char *at, const char *key, const int32_t *ids, size_t count)
{
    at = stpcpy(stpcpy(at, key), "[");
    for (size_t i = 0; i < count; i++)
        at = rl_print_integer(stpcpy(at, i ? "," : ""), ids[i]);
    return stpcpy(at, "]");
}

/* The last text of one coordinate. Along a plane that is square to an axis, that one never changes. */
typedef struct Echo {
    double value;
    size_t length;
    char text[NUMBER_ROOM];
} Echo;

static char *print_coordinate(char *at, double value, Echo *echo)
{
    if (!echo->length || value != echo->value) {
        echo->value = value;
        echo->length = rl_print_double(echo->text, value) - echo->text;
    }
    memcpy(at, echo->text, NUMBER_ROOM);
    return at + echo->length;
}

static char *print_polylines(char *at, const char *key, const RaylanePolylines *lines, size_t section)
{
    Echo echoes[3] = {0};
    at = stpcpy(stpcpy(at, key), "[");
    for (size_t line = lines->section_offsets[section]; line < lines->section_offsets[section + 1]; line++) {
        at = stpcpy(at, line > lines->section_offsets[section] ? ",[" : "[");
        for (size_t point = lines->point_offsets[line]; point < lines->point_offsets[line + 1]; point++) {
            for (int axis = 0; axis < 3; axis++) {
                *at++ = axis ? ',' : '[';
                at = print_coordinate(at, lines->points[3 * point + axis], &echoes[axis]);
            }
            *at++ = ']';
            *at++ = ',';
        }
        at[-1] = ']';
    }
    return stpcpy(at, "]");
}

static char *print_section(const void *context, size_t section, char *at)
{
    const RaylaneSections *sections = context;
    const RaylanePolylines *loops = &sections->loops, *chains = &sections->chains;
    const size_t loop = loops->section_offsets[section], loop_count = polylines_of(loops, section);
    const size_t chain = chains->section_offsets[section], chain_count = polylines_of(chains, section);
    at = print_numbers(stpcpy(at, section ? ",\n" : "\n"), "{\"plane\": ", sections->planes + 4 * section, 4);
    at = print_number_after(at, ", \"area\": ", sections->areas[section]);
    at = print_number_after(at, ", \"perimeter\": ", sections->perimeters[section]);
    at = print_ids(at, ", \"parents\": ", sections->loop_parents + loop, loop_count);
    at = print_numbers(at, ", \"loop_areas\": ", sections->loop_areas + loop, loop_count);
    at = print_numbers(at, ", \"loop_lengths\": ", loops->lengths + loop, loop_count);
    at = print_ids(at, ", \"loop_objects\": ", loops->objects + loop, loop_count);
    at = print_numbers(at, ", \"open_lengths\": ", chains->lengths + chain, chain_count);
    at = print_ids(at, ", \"open_objects\": ", chains->objects + chain, chain_count);
    at = print_polylines(at, ", \"loops\": ", loops, section);
    return stpcpy(print_polylines(at, ", \"open\": ", chains, section), "}");
}

RaylaneStatus rl_write_json_sections(SectionFile *file, RaylaneError *error)
{
    fputs("[", file->output.stream);
    RL_TRY(rl_print_sections(file, print_section, file->sections, error));
    fputs("\n]\n", file->output.stream);
    return RAYLANE_OK;
}
