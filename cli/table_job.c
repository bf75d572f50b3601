#include "table_job.h"

#include <stdlib.h>
#include <string.h>

/* Where a row of input may give many of output, a small first batch shows how many. */
enum { FIRST_BATCH = 1 << 10 };

bool make_room_for_rows(TableJob *job, size_t count)
{
    if (count >= job->room) {
        free(job->rows);
        job->room = count + count / 4 + 1;
        job->rows = calloc(job->room, job->columns * sizeof *job->rows);
    }
    return job->rows != NULL;
}

void add_row(TableJob *job, const double *values)
{
    memcpy(job->rows + job->row_count++ * job->columns, values, job->columns * sizeof *values);
}

static RaylaneStatus answer_batches(TableJob *job, const RaylaneTable *input, RaylaneTableWriter *writer,
                                    RaylaneError *error)
{
    for (size_t first = 0, batch = FIRST_BATCH; first < input->rows;) {
        const size_t count = batch < input->rows - first ? batch : input->rows - first;
        job->row_count = 0;
        TRY(job->answer(job, input->values + first * job->layout->count, first, count, error));
        TRY(raylane_table_writer_append(writer, job->rows, job->row_count, error));
        first += count;
        batch = job->row_count > count ? 1 + (MAX_BATCH - 1) * count / job->row_count : MAX_BATCH;
    }
    return RAYLANE_OK;
}

static RaylaneStatus answer_input(TableJob *job, RaylaneScene *scene, RaylaneTable *input, unsigned threads,
                                  RaylaneError *error)
{
    TRY(raylane_table_load(job->input, job->layout, &printed_warnings, input, error));
    TRY(raylane_scene_commit(scene, NULL, error));
    job->scene = scene;
    RaylaneTableWriter *writer;
    TRY(raylane_table_writer_open(job->output, &(RaylaneTableWriterOptions){job->names, job->columns, threads}, &writer,
                                  error));
    TRY(raylane_table_writer_close(writer, answer_batches(job, input, writer, error), error));
    if (job->invalid)
        print_warning("%zu of %zu %s", job->invalid, input->rows, job->about_invalid);
    return RAYLANE_OK;
}

int run_table_job(TableJob *job, const Arguments *arguments)
{
    if (!raylane_is_table_path(job->output))
        exit_with_usage(job->command, "the output's name must end in .csv or .npy, unlike \"%s\"", job->output);
    require_output(job->command, job->output, (const char *[]){arguments->file, job->input}, 2);

    RaylaneError error;
    RaylaneTable input = {0};
    RaylaneDocument *document = NULL;
    RaylaneStatus status = load_document(arguments, FOR_GEOMETRY, &document, &error);
    if (status == RAYLANE_OK) {
        protect_document(job->command, job->output, document);
        status = answer_input(job, raylane_document_scene(document), &input, arguments->threads, &error);
    }
    free(job->rows);
    raylane_table_free(&input);
    raylane_document_destroy(document);
    return exit_status(status, &error);
}
