#include "base/pool.h"
#include "io/npy.h"
#include "io/number.h"
#include "io/path.h"

#include <stdlib.h>

/* Threads print a block each; a round of blocks is then written in order. */
enum { BLOCK_ROWS = 256, ROUND_BLOCKS = 64, ROUND_ROWS = BLOCK_ROWS * ROUND_BLOCKS };

struct RaylaneTableWriter {
    Output output;
    size_t columns, rows;
    bool npy;
    Pool *pool;
    char *text; /* room for a round */
};

typedef struct Round {
    const RaylaneTableWriter *writer;
    const double *values;
    size_t rows;
    Text blocks[ROUND_BLOCKS];
} Round;

bool raylane_is_table_path(const char *path)
{
    const char *dot = strrchr(path, '.');
    return !dot || strchr(dot, '/') || rl_has_extension(path, ".csv") || rl_has_extension(path, ".txt") ||
           rl_has_extension(path, ".npy");
}

static size_t block_room(const RaylaneTableWriter *writer)
{
    return BLOCK_ROWS * writer->columns * NUMBER_ROOM;
}

static bool print_block(void *context, size_t block, unsigned worker)
{
    (void)worker;
    Round *round = context;
    const size_t columns = round->writer->columns, first = block * BLOCK_ROWS;
    char *const start = round->writer->text + block * block_room(round->writer), *at = start;
    for (size_t row = first; row < first + BLOCK_ROWS && row < round->rows; row++) {
        for (size_t column = 0; column < columns; column++) {
            at = rl_print_double(at, round->values[row * columns + column]);
            *at++ = ',';
        }
        at[-1] = '\n';
    }
    round->blocks[block] = (Text){start, at};
    return true;
}

static RaylaneStatus append_text(RaylaneTableWriter *writer, const double *values, size_t rows, RaylaneError *error)
{
    for (size_t first = 0; first < rows; first += ROUND_ROWS) {
        Round round = {writer, values + first * writer->columns, rows - first < ROUND_ROWS ? rows - first : ROUND_ROWS};
        const PoolJob job = {.task = print_block, .context = &round, .count = (round.rows - 1) / BLOCK_ROWS + 1};
        RL_TRY(rl_pool_status(rl_pool_run(writer->pool, &job), error));
        for (size_t i = 0; i < job.count; i++)
            RL_TRY(rl_output_write(&writer->output, round.blocks[i].at, text_length(round.blocks[i]), error));
    }
    return RAYLANE_OK;
}

static RaylaneStatus start_text(RaylaneTableWriter *writer, const RaylaneTableWriterOptions *options,
                                RaylaneError *error)
{
    writer->pool = rl_pool_create(options->threads);
    writer->text = malloc(ROUND_BLOCKS * block_room(writer));
    if (!writer->pool || !writer->text)
        return rl_no_memory(error);
    for (size_t i = 0; i < options->columns; i++)
        fprintf(writer->output.stream, "%s%c", options->names[i], i + 1 < options->columns ? ',' : '\n');
    return RAYLANE_OK;
}

static RaylaneStatus write_npy_header(RaylaneTableWriter *writer, RaylaneError *error)
{
    RL_TRY(rl_output_rewind(&writer->output, error));
    return rl_write_npy_header(&writer->output, "f8", (size_t[]){writer->rows, writer->columns}, 2, error);
}

RaylaneStatus raylane_table_writer_open(const char *path, const RaylaneTableWriterOptions *options,
                                        RaylaneTableWriter **writer, RaylaneError *error)
{
    *writer = NULL;
    if (options->columns < 1 || options->columns > RAYLANE_MAX_COLUMNS)
        return rl_bad_input(error, "a table has 1 to %d columns", RAYLANE_MAX_COLUMNS);
    RaylaneTableWriter *opened = malloc(sizeof *opened);
    if (!opened)
        return rl_no_memory(error);
    *opened = (RaylaneTableWriter){.columns = options->columns, .npy = rl_has_extension(path, ".npy")};
    RaylaneStatus status = rl_output_open(path, &opened->output, error);
    if (status == RAYLANE_OK)
        status = opened->npy ? write_npy_header(opened, error) : start_text(opened, options, error);
    if (status != RAYLANE_OK)
        return raylane_table_writer_close(opened, status, error);
    *writer = opened;
    return RAYLANE_OK;
}

RaylaneStatus raylane_table_writer_append(RaylaneTableWriter *writer, const double *values, size_t rows,
                                          RaylaneError *error)
{
    writer->rows += rows;
    return writer->npy ? rl_output_write(&writer->output, values, rows * writer->columns * sizeof *values, error)
                       : append_text(writer, values, rows, error);
}

RaylaneStatus raylane_table_writer_close(RaylaneTableWriter *writer, RaylaneStatus status, RaylaneError *error)
{
    if (status == RAYLANE_OK && writer->npy)
        status = write_npy_header(writer, error);
    status = rl_output_close(&writer->output, status, error);
    rl_pool_destroy(writer->pool);
    free(writer->text);
    free(writer);
    return status;
}
