/* Decides distances in double and merges them into each seeker's result. Every shape comes through here. */
#include "measure/field_search.h"

/* Equal distances go to the lowest object, then the lowest facet. As unsigned numbers, the ids of nothing come last. */
SIMD_INLINE bool beats(const Seeker *best, double distance, Meeting meeting)
{
    const uint64_t ids = (uint64_t)(uint32_t)meeting.object << 32 | (uint32_t)meeting.facet;
    const uint64_t best_ids = (uint64_t)(uint32_t)best->object << 32 | (uint32_t)best->facet;
    return (distance < best->distance) | ((distance == best->distance) & (ids < best_ids));
}

static void settle_queue(Search *search, FormKind kind)
{
    PieceQueue *queue = &search->queues[kind];
    Pieces pieces;
    gather_pieces(queue->pieces, queue->count, &pieces);
#define POINT(lane) search->seekers[queue->meetings[(lane) < queue->count ? (lane) : 0].seeker].point.at
    const Pack3 points = pack3_sub(pack3_gather((const double *[]){EACH_IN_PACK(POINT)}, 0), pieces.origin);
    Foot foot;
    rl_find_feet(kind, &pieces, &points, &foot);
    const Pack3 positions = pack3_add(foot.position, pieces.origin);
    for (unsigned lane = 0; lane < queue->count; lane++) {
        const Meeting meeting = queue->meetings[lane];
        Seeker *seeker = &search->seekers[meeting.seeker];
        if (beats(seeker, foot.distance[lane], meeting))
            *seeker = (Seeker){seeker->point, foot.distance[lane],          meeting.object,
                               meeting.facet, pack3_lane(&positions, lane), pack3_lane(&foot.normal, lane)};
    }
    queue->count = 0;
}

void rl_queue_piece(Search *search, const Form *form, Meeting meeting)
{
    PieceQueue *queue = &search->queues[form->kind];
    queue->meetings[queue->count] = meeting;
    rl_make_piece(form, meeting.facet, search->scene->world.objects[meeting.object].placement,
                  &queue->pieces[queue->count]);
    if (++queue->count == PACK)
        settle_queue(search, form->kind);
}

void rl_search_object(Search *search, uint32_t seeker, int32_t id)
{
    const Object *object = &search->scene->world.objects[id];
    const Shape *shape = object_shape(search->scene, object);
    if (object->kind == SHAPE_MESH) {
        search->meshes[search->mesh_count++] = (Meeting){seeker, id};
        return;
    }
    Form form;
    shape->find_form(&object->data, &form);
    if (form.kind != FORM_FIELD) {
        for (size_t facet = 0; facet < piece_count(&form); facet++)
            rl_queue_piece(search, &form, (Meeting){seeker, id, (int32_t)facet});
        return;
    }
    Seeker *best = &search->seekers[seeker], found = {best->point, best->distance, id};
    if (rl_search_field(shape, object, &found) && beats(best, found.distance, (Meeting){seeker, id}))
        *best = found;
}

void rl_finish_search(Search *search)
{
    if (search->mesh_count)
        rl_filter_meshes(search);
    search->mesh_count = 0;
    for (FormKind kind = 0; kind < FORM_FIELD; kind++)
        if (search->queues[kind].count)
            settle_queue(search, kind);
}
