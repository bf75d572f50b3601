/* Scan-line EXR with ZIP compression or none, after "The OpenEXR File Layout". OpenEXR's own writers must seek, have
 * threads only in a global pool, and spend most of their time searching for repeats that rendering noise does not have.
 */
#include "base/error.h"
#include "base/memory.h"
#include "base/pool.h"
#include "io/image/exr.h"
#include "io/output.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are written as they lie in memory");

enum { MAGIC = 20000630, VERSION = 2, TYPE_UINT = 0, TYPE_FLOAT = 2, PLAIN = 0, ZIP = 3, INCREASING_Y = 0 };
enum { BLOCK_ROWS = 16, VALUE_SIZE = 4, ZLIB_MEMORY_LEVEL = 8 };

typedef struct Block {
    uint8_t *bytes;
    size_t size;
} Block;

typedef struct Packer {
    ExrPicture picture; /* with its channels in alphabetical order, as the format wants */
    Block *blocks;
    size_t block_count;
} Packer;

/* Row by row, and within a row channel by channel. */
static void gather(const ExrPicture *picture, size_t first_row, size_t rows, uint8_t *to)
{
    for (size_t row = first_row; row < first_row + rows; row++)
        for (size_t i = 0; i < picture->channel_count; i++) {
            const size_t step = VALUE_SIZE * picture->channels[i].stride;
            const uint8_t *from = (const uint8_t *)picture->channels[i].values + row * picture->width * step;
            for (size_t x = 0, width = picture->width; x < width; x++, to += VALUE_SIZE)
                memcpy(to, from + x * step, VALUE_SIZE);
        }
}

/* The even bytes, then the odd ones, each less the one before. */
static void predict(const uint8_t *restrict plain, size_t size, uint8_t *restrict predicted)
{
    const size_t half = size / 2;
    predicted[0] = plain[0];
    predicted[half] = (uint8_t)(plain[1] - plain[size - 2] + 128);
    for (size_t i = 1; i < half; i++) {
        predicted[i] = (uint8_t)(plain[2 * i] - plain[2 * i - 2] + 128);
        predicted[half + i] = (uint8_t)(plain[2 * i + 1] - plain[2 * i - 1] + 128);
    }
}

/* A block that does not shrink stays as it is, which a reader tells by its size. `scratch` has twice that size. */
static bool pack(const uint8_t *plain, size_t size, uint8_t *scratch, Block *block)
{
    predict(plain, size, scratch);
    uint8_t *packed = scratch + size;
    z_stream zip = {.next_in = scratch, .avail_in = size, .next_out = packed, .avail_out = size - 1};
    if (deflateInit2(&zip, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, ZLIB_MEMORY_LEVEL, Z_RLE) != Z_OK)
        return false;
    const bool has_shrunk = deflate(&zip, Z_FINISH) == Z_STREAM_END;
    deflateEnd(&zip);
    block->size = has_shrunk ? zip.total_out : size;
    block->bytes = malloc(block->size);
    if (block->bytes)
        memcpy(block->bytes, has_shrunk ? packed : plain, block->size);
    return block->bytes;
}

static bool pack_block(void *context, size_t index, unsigned worker)
{
    (void)worker;
    const Packer *packer = context;
    const ExrPicture *picture = &packer->picture;
    const size_t first_row = index * BLOCK_ROWS, rows = smaller_size(BLOCK_ROWS, picture->height - first_row);
    const size_t size = rows * picture->width * picture->channel_count * VALUE_SIZE;
    uint8_t *plain = calloc(3, size);
    if (!plain)
        return false;
    gather(picture, first_row, rows, plain);
    const bool is_packed = pack(plain, size, plain + size, &packer->blocks[index]);
    free(plain);
    return is_packed;
}

/* Counts what it writes, since a pipe cannot be asked. Closing the output reports any failure. */
typedef struct Writer {
    FILE *stream;
    uint64_t position;
} Writer;

static void put(Writer *writer, const void *bytes, size_t size)
{
    writer->position += fwrite(bytes, 1, size, writer->stream);
}

static void put_name(Writer *writer, const char *name)
{
    put(writer, name, strlen(name) + 1);
}

static void start_attribute(Writer *writer, const char *name, const char *type, size_t size)
{
    put_name(writer, name);
    put_name(writer, type);
    put(writer, &(int32_t){(int32_t)size}, sizeof(int32_t));
}

static void put_attribute(Writer *writer, const char *name, const char *type, const void *value, size_t size)
{
    start_attribute(writer, name, type, size);
    put(writer, value, size);
}

static void put_channels(Writer *writer, const ExrPicture *picture)
{
    int32_t description[4] = {0, 0, 1, 1}; /* the type, flags, and a sample at every pixel along x and y */
    size_t size = 1;
    for (size_t i = 0; i < picture->channel_count; i++)
        size += strlen(picture->channels[i].name) + 1 + sizeof description;
    start_attribute(writer, "channels", "chlist", size);
    for (size_t i = 0; i < picture->channel_count; i++) {
        description[0] = picture->channels[i].is_integer ? TYPE_UINT : TYPE_FLOAT;
        put_name(writer, picture->channels[i].name);
        put(writer, description, sizeof description);
    }
    put_name(writer, "");
}

static void put_header(Writer *writer, const ExrPicture *picture)
{
    put(writer, (int32_t[]){MAGIC, VERSION}, sizeof(int32_t[2]));
    put_channels(writer, picture);
    const int32_t window[4] = {0, 0, (int32_t)picture->width - 1, (int32_t)picture->height - 1};
    put_attribute(writer, "compression", "compression", &(uint8_t){picture->is_plain ? PLAIN : ZIP}, 1);
    put_attribute(writer, "dataWindow", "box2i", window, sizeof window);
    put_attribute(writer, "displayWindow", "box2i", window, sizeof window);
    put_attribute(writer, "lineOrder", "lineOrder", &(uint8_t){INCREASING_Y}, 1);
    put_attribute(writer, "pixelAspectRatio", "float", &(float){1}, sizeof(float));
    put_attribute(writer, "screenWindowCenter", "v2f", (float[]){0, 0}, sizeof(float[2]));
    put_attribute(writer, "screenWindowWidth", "float", &(float){1}, sizeof(float));
    for (size_t i = 0; i < picture->attribute_count; i++) {
        const ExrAttribute *attribute = &picture->attributes[i];
        if (attribute->text)
            put_attribute(writer, attribute->name, "string", attribute->text, strlen(attribute->text));
        else
            put_attribute(writer, attribute->name, "int", &attribute->integer, sizeof attribute->integer);
    }
    put_name(writer, "");
}

/* A table of where each block starts, then each block after its first row and its size. */
static void put_blocks(Writer *writer, const Packer *packer)
{
    uint64_t start = writer->position + packer->block_count * sizeof start;
    for (size_t i = 0; i < packer->block_count; i++) {
        put(writer, &start, sizeof start);
        start += sizeof(int32_t[2]) + packer->blocks[i].size;
    }
    for (size_t i = 0; i < packer->block_count; i++) {
        put(writer, (int32_t[]){(int32_t)(i * BLOCK_ROWS), (int32_t)packer->blocks[i].size}, sizeof(int32_t[2]));
        put(writer, packer->blocks[i].bytes, packer->blocks[i].size);
    }
}

/* The same, with a block for each row. */
static RaylaneStatus write_plain(Output *output, const ExrPicture *picture, RaylaneError *error)
{
    const size_t size = picture->width * picture->channel_count * VALUE_SIZE;
    uint8_t *values = malloc(size);
    if (!values)
        return rl_no_memory(error);
    Writer writer = {output->stream};
    put_header(&writer, picture);
    uint64_t start = writer.position + picture->height * sizeof start;
    for (size_t row = 0; row < picture->height; row++, start += sizeof(int32_t[2]) + size)
        put(&writer, &start, sizeof start);
    for (size_t row = 0; row < picture->height; row++) {
        gather(picture, row, 1, values);
        put(&writer, (int32_t[]){(int32_t)row, (int32_t)size}, sizeof(int32_t[2]));
        put(&writer, values, size);
    }
    free(values);
    return RAYLANE_OK;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const ExrChannel *)a)->name, ((const ExrChannel *)b)->name);
}

static RaylaneStatus write_exr(Output *output, const ExrPicture *picture, unsigned threads, RaylaneError *error)
{
    Packer packer = {*picture, .block_count = parts_of(picture->height, BLOCK_ROWS)};
    qsort(packer.picture.channels, picture->channel_count, sizeof(ExrChannel), compare_names);
    if (picture->is_plain)
        return write_plain(output, &packer.picture, error);
    packer.blocks = calloc(packer.block_count, sizeof *packer.blocks);
    if (!packer.blocks)
        return rl_no_memory(error);
    Pool *pool = rl_pool_create(threads);
    const PoolJob job = {pack_block, &packer, packer.block_count};
    const RaylaneStatus status = pool ? rl_pool_status(rl_pool_run(pool, &job), error) : rl_no_memory(error);
    rl_pool_destroy(pool);
    if (status == RAYLANE_OK) {
        Writer writer = {output->stream};
        put_header(&writer, &packer.picture);
        put_blocks(&writer, &packer);
    }
    for (size_t i = 0; i < packer.block_count; i++)
        free(packer.blocks[i].bytes);
    free(packer.blocks);
    return status;
}

RaylaneStatus rl_save_exr(const char *path, const ExrPicture *picture, unsigned threads, RaylaneError *error)
{
    Output output;
    RL_TRY(rl_output_open(path, &output, error));
    return rl_output_close(&output, write_exr(&output, picture, threads, error), error);
}
