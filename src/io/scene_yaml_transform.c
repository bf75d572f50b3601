/* An object's `scale`, `rotate`, `translate` and `matrix`. */
#include "base/basis.h"
#include "io/scene_yaml.h"

#include <string.h>

static void turn(Vec3 columns[3], Vec3 axis, double degrees)
{
    for (int i = 0; i < 3; i++)
        columns[i] = vec3_turn(columns[i], axis, degrees);
}

static RaylaneStatus apply_rotation(const Yaml *yaml, const YamlNode *node, Vec3 columns[3])
{
    if (node->kind != YAML_MAPPING) {
        Vec3 degrees;
        RL_TRY(rl_yaml_vector(yaml, node, degrees.at));
        turn(columns, vec3(1, 0, 0), degrees.x);
        turn(columns, vec3(0, 1, 0), degrees.y);
        turn(columns, vec3(0, 0, 1), degrees.z);
        return RAYLANE_OK;
    }
    Vec3 axis = {0};
    double degrees = 0;
    const YamlField fields[] = {{"axis", rl_yaml_vector, axis.at, .required = true},
                                {"angle", rl_yaml_number, &degrees, .required = true},
                                {0}};
    RL_TRY(rl_yaml_fields(yaml, node, "a rotation", fields, NULL));
    if (vec3_reach(axis) == 0)
        return rl_yaml_fail(yaml, rl_yaml_find(yaml, node, "axis"), "a rotation's axis must not be zero");
    turn(columns, vec3_unit(axis), degrees);
    return RAYLANE_OK;
}

static RaylaneStatus read_matrix_row(const Yaml *yaml, const YamlNode *node, void *into)
{
    return rl_yaml_tuple(yaml, node, 4, "numbers", rl_yaml_number, into, sizeof(double));
}

RaylaneStatus rl_read_matrix(const Yaml *yaml, const YamlNode *node, void *into)
{
    RaylaneTransform *transform = into;
    double rows[4][4] = {[3] = {0, 0, 0, 1}};
    RL_TRY(rl_yaml_tuple(yaml, node, node->count == 3 ? 3 : 4, "rows", read_matrix_row, rows, sizeof *rows));
    if (rows[3][0] != 0 || rows[3][1] != 0 || rows[3][2] != 0 || rows[3][3] != 1)
        return rl_yaml_fail(yaml, node, "a matrix's last row must be [0, 0, 0, 1]; translation is its last column");
    memcpy(transform->rows, rows, sizeof transform->rows);
    return RAYLANE_OK;
}

RaylaneStatus rl_read_transform(const Yaml *yaml, const YamlNode *object, RaylaneTransform *transform,
                                const YamlNode **given)
{
    const YamlNode *scale = rl_yaml_find(yaml, object, "scale"), *rotate = rl_yaml_find(yaml, object, "rotate");
    const YamlNode *translate = rl_yaml_find(yaml, object, "translate"), *matrix = rl_yaml_find(yaml, object, "matrix");
    *given = scale ? scale : rotate ? rotate : translate;
    if (matrix && *given)
        return rl_yaml_fail(yaml, matrix, "give either a matrix or scale, rotate and translate, not both");
    if (matrix) {
        *given = matrix;
        return rl_read_matrix(yaml, matrix, transform);
    }

    Vec3 factors = vec3(1, 1, 1), offset = {0};
    if (scale)
        RL_TRY(rl_yaml_triple(yaml, scale, factors.at));
    if (factors.x == 0 || factors.y == 0 || factors.z == 0)
        return rl_yaml_fail(yaml, scale, "a scale must not be zero");
    Vec3 columns[3] = {vec3(factors.x, 0, 0), vec3(0, factors.y, 0), vec3(0, 0, factors.z)};
    if (rotate)
        RL_TRY(apply_rotation(yaml, rotate, columns));
    if (translate)
        RL_TRY(rl_yaml_vector(yaml, translate, offset.at));
    for (int row = 0; row < 3; row++) {
        vec3_store(transform->rows[row], vec3(columns[0].at[row], columns[1].at[row], columns[2].at[row]));
        transform->rows[row][3] = offset.at[row];
    }
    return RAYLANE_OK;
}
