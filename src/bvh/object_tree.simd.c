/* The tree over bounded shapes and instances. */
#include "base/error.h"
#include "base/memory.h"
#include "bvh/build.h"

#include <stdlib.h>

static Quad to_frame(const Frame *frame, Vec3 point)
{
    const Vec3 local = frame_point(frame, point);
    return (Quad){(float)local.x, (float)local.y, (float)local.z};
}

static Ref name_object(void *context, const Fork *leaf)
{
    const Item *items = context;
    return make_ref(item_id(items[leaf->first]), REF_OBJECT);
}

RaylaneStatus rl_build_object_tree(const BoundedItem *objects, size_t count, const BuildOptions *options, Tree *tree,
                                   RaylaneError *error)
{
    Bounds all = bounds_empty();
    for (size_t i = 0; i < count; i++)
        all = bounds_union(all, objects[i].bounds);
    *tree = (Tree){.frame = rl_frame_around(all)};
    Item *items = rl_allocate(count, sizeof *items);
    if (!items)
        return rl_no_memory(error);
    for (size_t i = 0; i < count; i++)
        items[i] = make_item(
            octet_join(to_frame(&tree->frame, objects[i].bounds.min), -to_frame(&tree->frame, objects[i].bounds.max)),
            (uint32_t)objects[i].id);
    BinaryTree binary;
    RaylaneStatus status = rl_build_binary_tree(&(Pile){items, count, .leaf_size = 1}, options, &binary, error);
    if (status == RAYLANE_OK)
        status = rl_write_wide_tree(&binary.root, false, name_object, items, tree, error);
    rl_free_binary_tree(&binary);
    free(items);
    return status;
}
