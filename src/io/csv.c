#include "io/csv.h"

#include "io/csv_cell.h"
#include "io/csv_dialect.h"
#include "io/number.h"

typedef struct CsvReader {
    TableDraft *draft;
    Dialect dialect;
    size_t order[RAYLANE_MAX_COLUMNS]; /* the columns, by the place of their cell */
    size_t present;                    /* how many of them have a cell */

    /* The first number of each kind; they tell whether a comma or a point might be grouping thousands. */
    Text with_point, with_comma;
    bool commas_are_decimal;
} CsvReader;

static void sort_columns(CsvReader *reader)
{
    const size_t *places = reader->dialect.places;
    for (size_t column = 0; column < reader->draft->layout->count; column++) {
        if (places[column] == NO_CELL)
            continue;
        size_t i = reader->present++;
        for (; i > 0 && places[reader->order[i - 1]] > places[column]; i--)
            reader->order[i] = reader->order[i - 1];
        reader->order[i] = column;
    }
}

/* As in "1,234", but not "0,234" or "1,23". */
static bool may_group_thousands(Text number)
{
    while (!is_digit(*number.at) && *number.at != ',')
        number.at++;
    const size_t length = text_length(number);
    return length >= 5 && length <= 7 && number.end[-4] == ',' && *number.at != '0' && is_digit(number.end[-2]) &&
           is_digit(number.end[-3]);
}

static void note_decimal_mark(CsvReader *reader, const Cell *cell)
{
    if (cell->has_decimal_comma) {
        reader->with_comma = reader->with_comma.at ? reader->with_comma : cell->text;
        reader->commas_are_decimal |= reader->dialect.separator == ';' || !may_group_thousands(cell->text);
    } else if (!reader->with_point.at && memchr(cell->text.at, '.', text_length(cell->text))) {
        reader->with_point = cell->text;
    }
}

static RaylaneStatus check_decimal_marks(const CsvReader *reader)
{
    const TableDraft *draft = reader->draft;
    const Text comma = reader->with_comma, point = reader->with_point;
    if (comma.at && point.at)
        return rl_bad_input_at(draft->error, draft->input, comma.at > point.at ? comma.at : point.at,
                               "both \"%.*s\" and \"%.*s\" appear; use one decimal mark and no thousands separator",
                               TEXT_SHOWN(point), TEXT_SHOWN(comma));
    if (comma.at && !reader->commas_are_decimal)
        return rl_bad_input_at(draft->error, draft->input, comma.at,
                               "the comma in \"%.*s\" may mark decimals or thousands; use a decimal point and no "
                               "thousands separator",
                               TEXT_SHOWN(comma));
    return RAYLANE_OK;
}

static RaylaneStatus store_cell(CsvReader *reader, const Cell *cell, size_t column, double *values)
{
    const TableDraft *draft = reader->draft;
    const char *name = draft->layout->columns[column].name;
    if (cell->is_number) {
        note_decimal_mark(reader, cell);
        values[column] = cell->value;
    } else if (!text_is_empty(cell->text)) {
        return rl_bad_input_at(draft->error, draft->input, cell->text.at, "expected a number for %s, not \"%.*s\"",
                               name, TEXT_SHOWN(cell->text));
    } else if (column < draft->layout->required) {
        return rl_bad_input_at(draft->error, draft->input, cell->text.at, "the cell for %s is empty", name);
    }
    return RAYLANE_OK;
}

/* `filled` counts the cells up to the last that is not empty; `stored` columns had a cell. */
static RaylaneStatus check_width(const CsvReader *reader, const char *start, size_t filled, size_t stored)
{
    const TableDraft *draft = reader->draft;
    const RaylaneTableLayout *layout = draft->layout;
    const size_t width = reader->dialect.width;
    const bool too_wide = filled > width;
    const char *hint =
        too_wide && reader->dialect.separator == ',' ? "; decimal commas need semicolons between cells" : "";
    if (text_is_empty(reader->dialect.header)) {
        const size_t skipped = reader->dialect.places[0];
        if (filled == skipped + layout->required || filled == width)
            return RAYLANE_OK;
        return rl_bad_input_at(draft->error, draft->input, start,
                               "this row has %zu values, but with no header to name them it needs %s%s", filled,
                               rl_table_widths(layout).text, hint);
    }
    bool too_narrow = false;
    for (size_t i = stored; i < reader->present; i++)
        too_narrow |= reader->order[i] < layout->required;
    if (!too_wide && !too_narrow)
        return RAYLANE_OK;
    return rl_bad_input_at(draft->error, draft->input, start, "this row has %zu values but the header has %zu%s",
                           filled, width, hint);
}

static RaylaneStatus read_row(CsvReader *reader, Text *text)
{
    TableDraft *draft = reader->draft;
    double *values = table_draft_add_row(draft);
    if (!values)
        return rl_no_memory(draft->error);
    Row row = {*text, reader->dialect.separator};
    Cell cell;
    size_t filled = 0, stored = 0;
    for (size_t cells = 0; rl_take_cell(&row, &cell); cells++) {
        filled = text_is_empty(cell.text) ? filled : cells + 1;
        if (stored < reader->present && reader->dialect.places[reader->order[stored]] == cells)
            RL_TRY(store_cell(reader, &cell, reader->order[stored++], values));
    }
    if (row.unclosed_quote)
        return rl_bad_input_at(draft->error, draft->input, row.unclosed_quote, "this quote is never closed");
    RL_TRY(check_width(reader, text->at, filled, stored));
    const RaylaneStatus status = draft->take_row ? draft->take_row(draft->user, values, draft->error) : RAYLANE_OK;
    if (status != RAYLANE_OK)
        rl_prefix_error(draft->error, "%s: ", rl_locate(draft->input, text->at).text);
    *text = row.rest;
    return status;
}

/* Tables that were joined end to end repeat their header. */
static bool repeats_header(const CsvReader *reader, Text text)
{
    const Text header = reader->dialect.header;
    return !text_is_empty(header) && *text.at == *header.at && text_equals(take_line(&text), header);
}

RaylaneStatus rl_read_csv(TableDraft *draft)
{
    CsvReader reader = {.draft = draft};
    Text text;
    RL_TRY(rl_input_text(draft->input, &text, draft->error));
    if (text_starts_with(text, "PK\3\4"))
        return rl_bad_input(draft->error, "%s: this is a workbook or zip archive; save it as CSV", draft->input->name);
    RL_TRY(rl_find_dialect(draft, text, &reader.dialect));
    sort_columns(&reader);
    for (text = reader.dialect.rows; !text_is_empty(text);) {
        if (rl_is_void_line(text) || repeats_header(&reader, text))
            take_line(&text);
        else
            RL_TRY(read_row(&reader, &text));
    }
    return check_decimal_marks(&reader);
}
