/* Point clouds as PLY and PCD. The two have the same binary records, under different headers. A PCD of doubles is text,
 * because Open3D's read_point_cloud takes binary doubles there for zeros. */
#include "io/number.h"
#include "io/output.h"
#include "io/scalar.h"
#include "io/scan/frame.h"

#include <stdlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are written as they lie in memory");

enum { MAX_FIELDS = 11, MAX_RECORD = MAX_FIELDS * sizeof(double), BLOCK_POINTS = 4096 };

typedef struct Field {
    const char *name;
    ScalarType type;
} Field;

typedef struct Fields {
    Field items[MAX_FIELDS];
    size_t count;
} Fields;

static void add_fields(Fields *fields, const char *const *names, size_t count, ScalarType type)
{
    for (size_t i = 0; i < count; i++)
        fields->items[fields->count++] = (Field){names[i], type};
}

static Fields list_fields(const ScanFile *file)
{
    static const char *const normals[2][3] = {{"nx", "ny", "nz"}, {"normal_x", "normal_y", "normal_z"}};
    const ScalarType real = {SCALAR_FLOAT, (uint8_t)precision_size(file->scan->precision)};
    Fields fields = {0};
    add_fields(&fields, (const char *[]){"x", "y", "z"}, 3, real);
    add_fields(&fields, normals[file->format == SCAN_PCD], file->options.cloud_normals ? 3 : 0, real);
    add_fields(&fields, (const char *[]){"range"}, 1, real);
    add_fields(&fields, (const char *[]){"object", "primitive"}, 2, (ScalarType){SCALAR_SIGNED, sizeof(int32_t)});
    add_fields(&fields, (const char *[]){file->sensor->info.is_lidar ? "ring" : "row", "column"}, 2,
               (ScalarType){SCALAR_UNSIGNED, sizeof(uint16_t)});
    return fields;
}

static void put_ply_header(FILE *stream, const Fields *fields, size_t points)
{
    fprintf(stream, "ply\nformat binary_little_endian 1.0\nelement vertex %zu\n", points);
    for (const Field *field = fields->items; field < fields->items + fields->count; field++) {
        const char *const types[] = {[SCALAR_FLOAT] = field->type.size == sizeof(float) ? "float" : "double",
                                     [SCALAR_SIGNED] = "int",
                                     [SCALAR_UNSIGNED] = "uint16"};
        fprintf(stream, "property %s %s\n", types[field->type.kind], field->name);
    }
    fputs("end_header\n", stream);
}

static void put_pcd_header(FILE *stream, const Fields *fields, size_t points, bool is_text)
{
    static const char kinds[] = {[SCALAR_FLOAT] = 'F', [SCALAR_SIGNED] = 'I', [SCALAR_UNSIGNED] = 'U'};
    fputs("# .PCD v0.7 - Point Cloud Data file format\nVERSION 0.7\nFIELDS", stream);
    for (size_t i = 0; i < fields->count; i++)
        fprintf(stream, " %s", fields->items[i].name);
    fputs("\nSIZE", stream);
    for (size_t i = 0; i < fields->count; i++)
        fprintf(stream, " %d", fields->items[i].type.size);
    fputs("\nTYPE", stream);
    for (size_t i = 0; i < fields->count; i++)
        fprintf(stream, " %c", kinds[fields->items[i].type.kind]);
    fputs("\nCOUNT", stream);
    for (size_t i = 0; i < fields->count; i++)
        fputs(" 1", stream);
    fprintf(stream, "\nWIDTH %zu\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS %zu\nDATA %s\n", points, points,
            is_text ? "ascii" : "binary");
}

static inline char *put_item(char *to, const void *array, size_t index, size_t size)
{
    memcpy(to, (const char *)array + index * size, size);
    return to + size;
}

/* Inlined for each size of `real`, so that every copy has a known length. Rings count up from the lowest beam. */
static inline __attribute__((always_inline)) char *put_row(char *to, const ScanFile *file, unsigned row, size_t real)
{
    const RaylaneScan scan = *file->scan;
    const bool has_normals = file->options.cloud_normals;
    const uint16_t ring = (uint16_t)(file->sensor->info.is_lidar ? file->height - 1 - row : row);
    for (size_t column = 0, width = file->width, pixel = row * width; column < width; column++, pixel++) {
        if (scan.object[pixel] < 0)
            continue;
        to = put_item(to, scan.position, pixel, 3 * real);
        to = has_normals ? put_item(to, scan.normal, pixel, 3 * real) : to;
        to = put_item(to, scan.range, pixel, real);
        to = put_item(to, scan.object, pixel, sizeof(int32_t));
        to = put_item(to, scan.primitive, pixel, sizeof(int32_t));
        to = put_item(to, (uint16_t[]){ring, (uint16_t)column}, 0, sizeof(uint16_t[2]));
    }
    return to;
}

static RaylaneStatus print_records(Output *output, const Fields *fields, const char *at, const char *end,
                                   RaylaneError *error)
{
    while (at < end) {
        char line[MAX_FIELDS * NUMBER_ROOM], *to = line;
        for (size_t i = 0; i < fields->count; at += fields->items[i++].type.size) {
            const ScalarType type = fields->items[i].type;
            const double value = scalar_value(at, type);
            to = type.kind == SCALAR_FLOAT ? rl_print_double(to, value) : rl_print_integer(to, (int64_t)value);
            *to++ = i + 1 < fields->count ? ' ' : '\n';
        }
        RL_TRY(rl_output_write(output, line, (size_t)(to - line), error));
    }
    return RAYLANE_OK;
}

static RaylaneStatus write_cloud(Output *output, const ScanFile *file, char *block, RaylaneError *error)
{
    size_t points = 0;
    for (size_t pixel = 0; pixel < file->pixels; pixel++)
        points += file->scan->object[pixel] >= 0;
    const Fields fields = list_fields(file);
    const bool is_text = file->format == SCAN_PCD && file->scan->precision == RAYLANE_FLOAT64;
    if (file->format == SCAN_PCD)
        put_pcd_header(output->stream, &fields, points, is_text);
    else
        put_ply_header(output->stream, &fields, points);
    char *end = block;
    for (unsigned row = 0; row < file->height; row++) {
        end = file->scan->precision == RAYLANE_FLOAT32 ? put_row(end, file, row, sizeof(float))
                                                       : put_row(end, file, row, sizeof(double));
        if ((size_t)(end - block) >= BLOCK_POINTS * MAX_RECORD || row + 1 == file->height) {
            RL_TRY(is_text ? print_records(output, &fields, block, end, error)
                           : rl_output_write(output, block, (size_t)(end - block), error));
            end = block;
        }
    }
    return RAYLANE_OK;
}

RaylaneStatus rl_save_scan_cloud(ScanFile *file, RaylaneError *error)
{
    Output output;
    RL_TRY(rl_output_open(file->path, &output, error));
    char *block = malloc(((size_t)BLOCK_POINTS + file->width) * MAX_RECORD);
    const RaylaneStatus status = block ? write_cloud(&output, file, block, error) : rl_no_memory(error);
    free(block);
    return rl_output_close(&output, status, error);
}
