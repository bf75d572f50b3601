#include "io/gltf/draco.h"

#include <draco/compression/decode.h>

#include <map>

struct DracoMesh {
    std::vector<uint32_t> indices;
    std::map<size_t, DracoArray> attributes;
    std::vector<std::vector<char>> storage;
};

/* Draco stores a value that several vertices share only once. */
static bool copy_attribute(const draco::PointAttribute &attribute, uint32_t vertex_count, DracoMesh &mesh)
{
    const draco::DataType type = attribute.data_type();
    const unsigned width = attribute.num_components(), size = draco::DataTypeLength(type);
    const size_t element_size = size_t{width} * size;
    const bool maps_every_vertex = attribute.is_mapping_identity() || attribute.indices_map_size() >= vertex_count;
    if (!maps_every_vertex || !attribute.buffer() || attribute.size() * element_size > attribute.buffer()->data_size())
        return false;
    std::vector<char> &bytes = mesh.storage.emplace_back(vertex_count * element_size + 1);
    for (uint32_t i = 0; i < vertex_count; i++) {
        const draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(i));
        if (value.value() >= attribute.size())
            return false;
        memcpy(&bytes[i * element_size], attribute.GetAddress(value), element_size);
    }
    const bool is_float = type == draco::DT_FLOAT32 || type == draco::DT_FLOAT64;
    const bool is_signed =
        type == draco::DT_INT8 || type == draco::DT_INT16 || type == draco::DT_INT32 || type == draco::DT_INT64;
    mesh.attributes[attribute.unique_id()] = {bytes.data(), vertex_count, width, size, is_float, is_signed};
    return true;
}

DracoMesh *rl_draco_decode(const char *bytes, size_t size)
{
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(bytes, size);
        draco::Mesh decoded;
        if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &decoded).ok())
            return nullptr;
        auto mesh = std::make_unique<DracoMesh>();
        for (draco::FaceIndex face(0); face < decoded.num_faces(); ++face)
            for (const draco::PointIndex &corner : decoded.face(face))
                mesh->indices.push_back(corner.value());
        for (int i = 0; i < decoded.num_attributes(); i++)
            if (!copy_attribute(*decoded.attribute(i), decoded.num_points(), *mesh))
                return nullptr;
        return mesh.release();
    } catch (const std::exception &) {
        return nullptr;
    }
}

void rl_draco_free(DracoMesh *mesh)
{
    delete mesh;
}

DracoArray rl_draco_indices(const DracoMesh *mesh)
{
    return {reinterpret_cast<const char *>(mesh->indices.data()), mesh->indices.size(), 1, 4, false, false};
}

DracoArray rl_draco_attribute(const DracoMesh *mesh, size_t id)
{
    const auto found = mesh->attributes.find(id);
    return found == mesh->attributes.end() ? DracoArray{} : found->second;
}
