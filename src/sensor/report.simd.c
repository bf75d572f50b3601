/* From the hits of a chunk to what the sensor reports. */
#include "sensor/noise.h"
#include "sensor/sheet.h"

/* One row of the chunk. */
typedef struct Stretch {
    size_t place; /* on the sheet */
    size_t first; /* in the caller's arrays */
    unsigned count;
    RaylanePrecision precision;
} Stretch;

/* Applies noise and limits to the distances, and counts the returns. */
SIMD_INLINE unsigned measure(const Scanning *scanning, Stretch row, const Sheet *sheet, double *restrict distances)
{
    const Doubles least = doubles(scanning->min_range), most = doubles(lesser(scanning->max_range, DBL_MAX));
    const RaylaneNoise *noise = scanning->noise;
    unsigned returns = 0, last = 0;
    for (unsigned i = 0; i < row.count; i += PACK) {
        Doubles t = doubles_from(sheet->t + row.place + i);
        if (noise && flags_bits(doubles_le(t, most)))
            t = add_noise(noise, scanning->seed, row.first + i, t);
        const Flags is_return = doubles_le(least, t) & doubles_le(t, most);
        doubles_to(distances + i, doubles_select(is_return, t, doubles(INFINITY)));
        returns += bit_count(last = flags_bits(is_return));
    }
    return returns - bit_count(last >> ((row.count - 1) % PACK + 1));
}

/* The end of a row that does not fill its last pack. Each item has `width` numbers. */
static __attribute__((noinline, cold)) void write_last(void *to, Stretch row, unsigned i, const Doubles *values,
                                                       unsigned width)
{
    for (unsigned lane = 0; i + lane < row.count; lane++)
        for (unsigned axis = 0; axis < width; axis++)
            store_number(to, width * (row.first + i + lane) + axis, values[axis][lane], row.precision);
}

SIMD_INLINE void write_numbers(void *to, Stretch row, unsigned i, Doubles values)
{
    const Narrow narrowed = doubles_narrow(values);
    if (i + PACK > row.count)
        write_last(to, row, i, (Doubles[]){values}, 1);
    else if (row.precision == RAYLANE_FLOAT32)
        memcpy((char *)to + (row.first + i) * sizeof(float), &narrowed, sizeof narrowed);
    else
        memcpy((char *)to + (row.first + i) * sizeof(double), &values, sizeof values);
}

/* Adding zero turns -0 into 0. */
SIMD_INLINE void write_vectors(void *to, Stretch row, unsigned i, Doubles t, Pack3 vectors)
{
    vectors = pack3_select(doubles_lt(t, doubles(INFINITY)), pack3_add(vectors, pack3_of(vec3(0, 0, 0))),
                           pack3_of(vec3(NAN, NAN, NAN)));
    if (i + PACK > row.count) {
        write_last(to, row, i, (Doubles[]){vectors.x, vectors.y, vectors.z}, 3);
        return;
    }
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < PACK; lane++)
        for (int axis = 0; axis < 3; axis++)
            store_number(to, 3 * (row.first + i + lane) + axis, vectors.at[axis][lane], row.precision);
}

SIMD_INLINE Doubles unless_missed(Doubles t, Doubles factor)
{
    return doubles_select(doubles_lt(t, doubles(INFINITY)), t * factor, t);
}

SIMD_INLINE void write_distances(const Scanning *scanning, Stretch row, const Sheet *sheet, const double *distances)
{
    const RaylaneSensor *sensor = scanning->sensor;
    const double *ahead = sheet->own[sensor->info.is_lidar ? 0 : 2] + row.place;
    const bool is_unit = measures_range(sensor);
    void *depth = scanning->scan->depth, *range = scanning->scan->range;
    for (unsigned i = 0; depth && i < row.count; i += PACK)
        write_numbers(depth, row, i, unless_missed(doubles_from(distances + i), doubles_from(ahead + i)));
    for (unsigned i = 0; range && i < row.count; i += PACK) {
        const Doubles t = doubles_from(distances + i);
        write_numbers(range, row, i,
                      is_unit ? t : unless_missed(t, pack3_length(load_pack3(sheet->own, row.place + i))));
    }
}

SIMD_INLINE void write_surfaces(const Scanning *scanning, Stretch row, const Sheet *sheet, const double *distances)
{
    const RaylaneTransform world_from_sensor = scanning->world_from_sensor;
    const bool in_world = scanning->options->in_world;
    const Pack3 origin = pack3_of(in_world ? transform_translation(&world_from_sensor) : vec3(0, 0, 0));
    void *position = scanning->scan->position, *normal = scanning->scan->normal;
    for (unsigned i = 0; position && i < row.count; i += PACK) {
        const Doubles t = doubles_from(distances + i);
        write_vectors(position, row, i, t,
                      pack3_along(origin, load_pack3(in_world ? sheet->world : sheet->own, row.place + i), t));
    }
    for (unsigned i = 0; normal && i < row.count; i += PACK) {
        Pack3 found;
        doubles_load_triples((const char *)sheet->normals[row.place + i], found.at);
        write_vectors(normal, row, i, doubles_from(distances + i),
                      in_world ? found : turn_to_sensor(&world_from_sensor, found));
    }
}

SIMD_INLINE void write_ids(int32_t *restrict to, Stretch row, const int32_t *ids, const double *distances)
{
    for (unsigned i = 0; to && i < row.count; i++)
        to[row.first + i] = ids[row.place + i] | -(distances[i] == INFINITY);
}

SIMD_INLINE unsigned report_row(const Scanning *scanning, Stretch row, const Sheet *sheet)
{
    double distances[ROOM];
    const unsigned returns = measure(scanning, row, sheet, distances);
    write_distances(scanning, row, sheet, distances);
    write_surfaces(scanning, row, sheet, distances);
    write_ids(scanning->scan->object, row, sheet->objects, distances);
    write_ids(scanning->scan->primitive, row, sheet->primitives, distances);
    return returns;
}

size_t rl_report_sheet(const Scanning *scanning, const Chunk *chunk, const Sheet *sheet)
{
    size_t returns = 0;
    for (size_t row = 0; row < chunk->rows; row++) {
        const size_t place = row * chunk->columns, first = chunk->first + row * chunk->pitch;
        returns += scanning->scan->precision == RAYLANE_FLOAT32
                       ? report_row(scanning, (Stretch){place, first, chunk->columns, RAYLANE_FLOAT32}, sheet)
                       : report_row(scanning, (Stretch){place, first, chunk->columns, RAYLANE_FLOAT64}, sheet);
    }
    return returns;
}

SIMD_INLINE void fill_numbers(void *to, Stretch row, unsigned width, double value)
{
    const Stretch numbers = {.first = row.first * width, .count = row.count * width, .precision = row.precision};
    for (unsigned i = 0; to && i < numbers.count; i += PACK)
        write_numbers(to, numbers, i, doubles(value));
}

void rl_report_misses(const RaylaneScan *scan, const Chunk *chunk)
{
    for (size_t i = 0; i < chunk->rows; i++) {
        const Stretch row = {0, chunk->first + i * chunk->pitch, chunk->columns, scan->precision};
        fill_numbers(scan->depth, row, 1, INFINITY);
        fill_numbers(scan->range, row, 1, INFINITY);
        fill_numbers(scan->position, row, 3, NAN);
        fill_numbers(scan->normal, row, 3, NAN);
        if (scan->object)
            memset(scan->object + row.first, -1, row.count * sizeof *scan->object);
        if (scan->primitive)
            memset(scan->primitive + row.first, -1, row.count * sizeof *scan->primitive);
    }
}
