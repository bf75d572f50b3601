/* One chunk of a scan: make its rays, trace them, and turn the hits into what the sensor reports. The rays and hits
 * never leave the cache. Arrays are filled in order, so a last pack may spill over into what comes next. */
#include "base/error.h"
#include "base/memory.h"
#include "sensor/noise.h"
#include "sensor/packs.h"

/* The extra cache line also keeps the arrays out of each other's sets in the cache. */
enum { ROOM = CHUNK_RAYS + SPARE_ITEMS };

/* The chunk's rows, one straight after another. */
typedef struct Sheet {
    _Alignas(CACHE_LINE) double own[3][ROOM]; /* directions in the sensor's axes */
    double world[3][ROOM];
    double t[ROOM];
    double normals[ROOM][3];
    int32_t objects[ROOM], primitives[ROOM];
} Sheet;

SIMD_INLINE Pack3 load_pack3(const double arrays[3][ROOM], size_t place)
{
    return pack3(doubles_from(arrays[0] + place), doubles_from(arrays[1] + place), doubles_from(arrays[2] + place));
}

SIMD_INLINE void set_directions(Sheet *sheet, size_t place, const RaylaneTransform *world_from_sensor, Pack3 own)
{
    const Pack3 world = turn_to_world(world_from_sensor, own);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        doubles_to(sheet->own[axis] + place, own.at[axis]);
        doubles_to(sheet->world[axis] + place, world.at[axis]);
    }
}

SIMD_INLINE Pack3 own_directions(const RaylaneSensor *sensor, unsigned x, unsigned y)
{
    if (sensor->info.is_lidar) {
        const Vec3 beam = sensor->beams[y];
        const Doubles cosine = doubles_from(sensor->cosines + x), sine = doubles_from(sensor->sines + x);
        return pack3(beam.x * cosine - beam.y * sine, beam.x * sine + beam.y * cosine, doubles(beam.z));
    }
    if (!sensor->lens.distortion.is_present)
        return direction_of_pixel(&sensor->lens, counting_from(x), doubles(y));
    const size_t pixel = (size_t)y * sensor->info.width + x;
    return pack3(doubles_from(sensor->directions[0] + pixel), doubles_from(sensor->directions[1] + pixel),
                 doubles_from(sensor->directions[2] + pixel));
}

/* A stretch of `count` pixels from `first` on, which may run over the ends of rows. */
static void aim_own_rays(const Scanning *scanning, size_t first, unsigned count, Sheet *sheet, size_t place)
{
    const RaylaneSensor sensor = *scanning->sensor;
    const RaylaneTransform world_from_sensor = scanning->world_from_sensor;
    const unsigned width = sensor.info.width;
    for (unsigned x = (unsigned)first % width, y = (unsigned)first / width; count > 0; x = 0, y++) {
        const unsigned length = (unsigned)smaller_size(count, width - x);
        for (unsigned i = 0; i < length; i += PACK)
            set_directions(sheet, place + i, &world_from_sensor, own_directions(&sensor, x + i, y));
        place += length;
        count -= length;
    }
}

static void aim_at_pixels(const Scanning *scanning, size_t first, unsigned count, Sheet *sheet, size_t place)
{
    const RaylanePrecision precision = scanning->pixels->precision;
    const Strided pixels = strided(&scanning->pixels->coordinates, precision_size(precision), 2);
    for (unsigned i = 0; i < count; i += PACK) {
        Doubles at[2] = {0};
        for (unsigned lane = 0; lane < PACK && i + lane < count; lane++)
            for (int axis = 0; axis < 2; axis++) {
                const char *number = strided_item(pixels, first + i + lane) + axis * pixels.axis_stride;
                at[axis][lane] = precision == RAYLANE_FLOAT32 ? read_float(number) : read_double(number);
            }
        set_directions(sheet, place + i, &scanning->world_from_sensor,
                       direction_of_pixel(&scanning->sensor->lens, at[0], at[1]));
    }
}

static RaylaneStatus trace_sheet(const RaylaneScene *scene, const Scanning *scanning, Chunk *chunk, Sheet *sheet,
                                 RaylaneError *error)
{
    const Vec3 origin = transform_translation(&scanning->world_from_sensor);
    const RaylaneRays rays = {.count = (size_t)chunk->rows * chunk->columns,
                              .origins = {origin.at, .shared = true},
                              .directions = {sheet->world, sizeof(double), sizeof *sheet->world},
                              .tmax = {&scanning->max_range, .shared = true},
                              .masks = {scanning->options->mask ? &scanning->options->mask : NULL, .shared = true}};
    const RaylaneHits hits = {.t = sheet->t,
                              .normal = scanning->scan->normal ? sheet->normals : NULL,
                              .object = scanning->scan->object ? sheet->objects : NULL,
                              .primitive = scanning->scan->primitive ? sheet->primitives : NULL};
    Chunk own = *chunk;
    own.rays = &rays;
    own.hits = &hits;
    own.first = 0;
    own.pitch = chunk->columns;
    const RaylaneStatus status = scene->kernels->trace_chunk(&own, error);
    chunk->stalled_rays = own.stalled_rays;
    memset(sheet->t + rays.count, 0, SPARE_ITEMS * sizeof *sheet->t);
    memset(sheet->normals + rays.count, 0, SPARE_ITEMS * sizeof *sheet->normals);
    return status;
}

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
    unsigned returns = 0;
    for (unsigned i = 0; i < row.count; i += PACK) {
        Doubles t = doubles_from(sheet->t + row.place + i);
        if (noise && flags_bits(doubles_le(t, most)))
            t = add_noise(noise, scanning->seed, row.first + i, t);
        const Flags is_return = doubles_le(least, t) & doubles_le(t, most);
        doubles_to(distances + i, doubles_select(is_return, t, doubles(INFINITY)));
        returns += bit_count(flags_bits(is_return) & ((1U << smaller_size(row.count - i, PACK)) - 1));
    }
    return returns;
}

SIMD_INLINE void write_numbers(void *to, Stretch row, unsigned i, Doubles values)
{
    const Narrow narrowed = doubles_narrow(values);
    if (i + PACK > row.count)
        for (unsigned lane = 0; i + lane < row.count; lane++)
            store_number(to, row.first + i + lane, values[lane], row.precision);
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
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < PACK; lane++)
        for (int axis = 0; axis < 3 && i + lane < row.count; axis++)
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

RaylaneStatus SIMD_NAME(rl_scan_chunk)(const RaylaneScene *scene, Chunk *chunk, void *context, RaylaneError *error)
{
    Scanning *scanning = context;
    Sheet sheet;
    for (size_t row = 0; row < chunk->rows; row++)
        (scanning->pixels ? aim_at_pixels : aim_own_rays)(scanning, chunk->first + row * chunk->pitch, chunk->columns,
                                                          &sheet, row * chunk->columns);
    RL_TRY(trace_sheet(scene, scanning, chunk, &sheet, error));
    size_t returns = 0;
    for (size_t row = 0; row < chunk->rows; row++) {
        const size_t place = row * chunk->columns, first = chunk->first + row * chunk->pitch;
        returns += scanning->scan->precision == RAYLANE_FLOAT32
                       ? report_row(scanning, (Stretch){place, first, chunk->columns, RAYLANE_FLOAT32}, &sheet)
                       : report_row(scanning, (Stretch){place, first, chunk->columns, RAYLANE_FLOAT64}, &sheet);
    }
    scanning->returns += returns;
    return RAYLANE_OK;
}
