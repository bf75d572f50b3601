/* Runs a parcel of points through the objects, a window at a time: for the nearest surface, and for what holds or
 * touches each. */
#include "measure/inside.h"
#include "measure/items.h"
#include "measure/walk.h"

#include <stdlib.h>

typedef struct Place {
    Vec3 point;
    double radius;
    uint32_t mask; /* 0 for an invalid point */
    uint32_t item; /* within the parcel */
    bool is_inside;
} Place;

typedef struct Survey {
    Parcel *parcel;
    uint32_t *order;
    Waiting *rooms; /* for each place's walk */
    Place places[WINDOW];
    unsigned count;
    Search search;
    Winder winder;

    /* Pairs of a place and an object that is near it. */
    Meeting pairs[WINDOW];
    Vec3 points[WINDOW];
    unsigned pair_count;
    bool is_out_of_memory;
} Survey;

static void load_places(Survey *survey, uint32_t first, double default_radius)
{
    Parcel *parcel = survey->parcel;
    const RaylanePoints *points = parcel->points;
    survey->count = (unsigned)smaller_size(WINDOW, parcel->count - first);
    for (unsigned i = 0; i < survey->count; i++) {
        const size_t item = parcel->first + survey->order[first + i];
        const Vec3 point = vector_at(&points->positions, item, points->precision);
        const double radius = number_or(&points->radii, item, points->precision, default_radius);
        const bool is_valid = vec3_is_finite(point) && radius >= 0;
        survey->places[i] =
            (Place){point, radius, is_valid ? mask_at(&points->masks, item) : 0, survey->order[first + i]};
        parcel->invalid += !is_valid;
    }
}

/* In each round every place looks at its next object, so that the pieces fill vectors and the meshes fly together. */
static void find_surfaces(Survey *survey)
{
    const World *world = &survey->parcel->scene->world;
    Seeker *seekers = survey->search.seekers;
    Tour tours[WINDOW];
    uint64_t touring = 0;
    for (unsigned i = 0; i < survey->count; i++) {
        const Place *place = &survey->places[i];
        seekers[i] = new_seeker(place->point, place->radius);
        start_tour(world, &place->point, place->mask, survey->rooms + i * walk_room(world), &tours[i]);
        touring |= (uint64_t)(place->mask != 0) << i;
    }
    while (touring) {
        FOR_EACH_IN_WINDOW (i, touring) {
            const int32_t object = tour_on(&tours[i], distances_to_boxes, &tours[i], seekers[i].distance);
            if (object >= 0)
                rl_search_object(&survey->search, i, object);
            else
                touring ^= (uint64_t)1 << i;
        }
        rl_finish_search(&survey->search);
    }
}

/* Those of the `asked` pairs whose point lies in their object. */
static uint64_t find_held(Survey *survey, uint64_t asked)
{
    uint64_t held = 0;
    while (asked) {
        const int32_t object = survey->pairs[__builtin_ctzll(asked)].object;
        uint64_t same = 0;
        FOR_EACH_IN_WINDOW (i, asked)
            same |= (uint64_t)(survey->pairs[i].object == object) << i;
        held |= rl_find_inside(&survey->winder, object, survey->points, same);
        asked ^= same;
    }
    return held;
}

static uint64_t all_pairs(const Survey *survey)
{
    return survey->pair_count < WINDOW ? ((uint64_t)1 << survey->pair_count) - 1 : UINT64_MAX;
}

static void mark_insides(Survey *survey)
{
    FOR_EACH_IN_WINDOW (i, find_held(survey, all_pairs(survey)))
        survey->places[survey->pairs[i].seeker].is_inside = true;
}

static void note_overlaps(Survey *survey)
{
    Seeker *seekers = survey->search.seekers;
    for (unsigned i = 0; i < survey->pair_count; i++) {
        seekers[i] = new_seeker(survey->points[i], survey->places[survey->pairs[i].seeker].radius);
        rl_search_object(&survey->search, i, survey->pairs[i].object);
    }
    rl_finish_search(&survey->search);
    uint64_t touching = 0;
    for (unsigned i = 0; i < survey->pair_count; i++)
        touching |= (uint64_t)(seekers[i].object >= 0) << i;
    FOR_EACH_IN_WINDOW (i, touching | find_held(survey, all_pairs(survey) & ~touching)) {
        const Overlap overlap = {survey->places[survey->pairs[i].seeker].item, survey->pairs[i].object};
        survey->is_out_of_memory |= !list_push(survey->parcel->overlaps, overlap);
    }
}

/* Hands over every pair of a place and an object that may lie within its radius or, without `has_radius`, hold it. */
static void visit_pairs(Survey *survey, bool has_radius, void (*handle)(Survey *survey))
{
    survey->pair_count = 0;
    for (unsigned i = 0; i < survey->count; i++) {
        const Place *place = &survey->places[i];
        Tour tour = {0};
        start_tour(&survey->parcel->scene->world, &place->point, place->mask, survey->rooms, &tour);
        while (place->mask && !place->is_inside) {
            const int32_t object = tour_on(&tour, distances_to_boxes, &tour, has_radius ? place->radius : 0);
            if (object < 0)
                break;
            survey->points[survey->pair_count] = place->point;
            survey->pairs[survey->pair_count++] = (Meeting){i, object};
            if (survey->pair_count == WINDOW) {
                handle(survey);
                survey->pair_count = 0;
            }
        }
    }
    if (survey->pair_count)
        handle(survey);
}

static void answer_nearest(Survey *survey)
{
    const Parcel *parcel = survey->parcel;
    const RaylaneNearest *out = parcel->nearest;
    if (wants_closest(out))
        find_surfaces(survey);
    if (wants_inside(out))
        visit_pairs(survey, false, mark_insides);
    for (unsigned i = 0; i < survey->count; i++) {
        const Place *place = &survey->places[i];
        const Slot slot = {parcel->first + place->item, out->stride, parcel->points->precision};
        put_bytes(slot, out->inside, &place->is_inside, sizeof(bool));
        if (!wants_closest(out))
            continue;
        const Seeker *found = &survey->search.seekers[i];
        const double distance = found->object < 0 ? INFINITY : found->distance;
        put_number(slot, out->distance, distance);
        put_number(slot, out->signed_distance, place->is_inside ? -distance : distance);
        put_vector(slot, out->position, found->position);
        if (out->normal)
            put_vector(slot, out->normal, vec3_unit(found->normal));
        put_bytes(slot, out->object, &found->object, sizeof(int32_t));
        put_bytes(slot, out->primitive, &(int32_t){primitive_of(parcel->scene, found->object, found->facet)},
                  sizeof(int32_t));
    }
}

static void answer_overlaps(Survey *survey)
{
    visit_pairs(survey, true, note_overlaps);
}

static bool run_survey(Parcel *parcel, double default_radius, void (*answer)(Survey *survey))
{
    const World *world = &parcel->scene->world;
    const size_t window = parcel->overlaps ? WINDOW : smaller_size(WINDOW, parcel->count);
    Survey survey;
    survey.parcel = parcel;
    survey.order = rl_order_points(parcel);
    survey.rooms = malloc(window * walk_room(world) * sizeof(Waiting));
    survey.winder = (Winder){parcel->scene};
    survey.search.scene = parcel->scene;
    survey.search.stacks = malloc(window * stack_ints(world) * sizeof(int32_t));
    survey.search.mesh_count = 0;
    for (int kind = 0; kind < FORM_FIELD; kind++)
        survey.search.queues[kind].count = 0;
    survey.is_out_of_memory = !survey.order || !survey.rooms || !survey.search.stacks;
    for (uint32_t first = 0; first < parcel->count && !survey.is_out_of_memory; first += WINDOW) {
        load_places(&survey, first, default_radius);
        answer(&survey);
        survey.is_out_of_memory |= survey.winder.is_out_of_memory;
    }
    free(survey.order);
    free(survey.rooms);
    free(survey.search.stacks);
    free(survey.winder.stops.items);
    free(survey.winder.doubts.items);
    return !survey.is_out_of_memory;
}

bool rl_find_nearest(Parcel *parcel)
{
    return run_survey(parcel, INFINITY, answer_nearest);
}

bool rl_find_overlaps(Parcel *parcel)
{
    return run_survey(parcel, 0, answer_overlaps);
}
