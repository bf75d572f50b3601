#include "io/csv_dialect.h"

#include "io/csv_cell.h"
#include "io/number.h"

#include <raylane/spelling.h>

/* In order of trial. Where a row holds two of them, the later is more likely a decimal comma or padding. */
static const char separators[] = ";,\t ";

enum { MAX_NAME = 40 };

/* What a line would be, if split at one separator. */
typedef struct Reading {
    Text line;
    char separator;
    size_t cells;   /* up to the last that is not empty */
    size_t numbers; /* cells that are numbers */
    size_t blanks;  /* empty cells at the start */
    size_t named;   /* required columns that it names */
    size_t places[RAYLANE_MAX_COLUMNS];
    Text repeated_name;
} Reading;

bool rl_is_void_line(Text text)
{
    skip_blanks(&text);
    if (rl_starts_comment(text) || text_starts_with(text, "```"))
        return true;
    while (!at_line_end(text) && (is_space(*text.at) || *text.at == ',' || *text.at == ';' || *text.at == '"'))
        text.at++;
    return at_line_end(text);
}

/* "Origin X (m)" becomes "originx". */
static Text plain_name(Text cell, char name[MAX_NAME])
{
    size_t length = 0;
    for (; !text_is_empty(cell) && length + 1 < MAX_NAME; cell.at++) {
        const char c = lower_case(*cell.at);
        if (length > 0 && (c == '(' || c == '['))
            break;
        if (is_digit(c) || (c >= 'a' && c <= 'z'))
            name[length++] = c;
    }
    name[length] = '\0';
    return (Text){name, name + length};
}

/* 0 for the column's own name, then its aliases in order; SIZE_MAX for any other. */
static size_t rank_of_name(const RaylaneColumn *column, Text name)
{
    if (text_is(name, column->name))
        return 0;
    const char *list = column->aliases ? column->aliases : "";
    Text aliases = {list, list + strlen(list)};
    for (size_t rank = 1; !text_is_empty(aliases); rank++)
        if (text_equals(take_word(&aliases), name))
            return rank;
    return SIZE_MAX;
}

static Reading read_line(const RaylaneTableLayout *layout, Text line, char separator)
{
    Reading reading = {.line = line, .separator = separator};
    size_t ranks[RAYLANE_MAX_COLUMNS];
    for (size_t i = 0; i < layout->count; i++)
        reading.places[i] = ranks[i] = NO_CELL;
    Row row = {line, separator};
    Cell cell;
    for (size_t place = 0; rl_take_cell(&row, &cell); place++) {
        if (text_is_empty(cell.text)) {
            reading.blanks += reading.cells == 0;
            continue;
        }
        reading.cells = place + 1;
        reading.numbers += cell.is_number;
        char buffer[MAX_NAME];
        const Text name = plain_name(cell.text, buffer);
        for (size_t i = 0; i < layout->count && !cell.is_number; i++) {
            const size_t rank = rank_of_name(&layout->columns[i], name);
            if (rank == ranks[i] && rank != SIZE_MAX)
                reading.repeated_name = cell.text;
            if (rank < ranks[i]) {
                reading.named += i < layout->required && reading.places[i] == NO_CELL;
                reading.places[i] = place;
                ranks[i] = rank;
            }
        }
    }
    return reading;
}

/* The reading with the most names, and then with the most numbers and no other cells. */
static Reading best_reading(const RaylaneTableLayout *layout, Text line)
{
    Reading best = {0};
    for (const char *separator = separators; *separator; separator++) {
        const Reading reading = read_line(layout, line, *separator);
        const bool all_numbers = reading.numbers >= layout->required && reading.numbers == reading.cells;
        if (all_numbers)
            return reading;
        if (!best.separator || reading.named > best.named ||
            (reading.named == best.named && reading.numbers > best.numbers))
            best = reading;
    }
    return best;
}

/* A row with a slip in it must still count, or it would be dropped as a title. */
static bool looks_like_data(const RaylaneTableLayout *layout, const Reading *reading)
{
    const bool only_numbers = reading->numbers > 0 && reading->numbers == reading->cells;
    return reading->named < layout->required && (only_numbers || 2 * reading->numbers > layout->required);
}

/* pandas names the columns of an array 0, 1, 2 and so on. */
static bool counts_from_zero(const Reading *reading)
{
    Row row = {reading->line, reading->separator};
    Cell cell;
    size_t expected = 0;
    while (rl_take_cell(&row, &cell))
        if (!text_is_empty(cell.text) && (text_length(cell.text) != 1 || *cell.text.at != (char)('0' + expected++)))
            return false;
    return expected > 1;
}

/* What comes before the first row of numbers. */
typedef struct Preamble {
    Reading header;    /* of the line that names the most columns */
    Reading commented; /* of the last comment that names them all, as numpy.savetxt writes a header */
    Text units;        /* a line with no numbers under the header */
    Text last_line;    /* that is neither void nor a comment */
    Text rows;
} Preamble;

/* Drops the # and a label such as "columns:". */
static Text comment_body(Text line)
{
    const char *colon = memchr(line.at, ':', text_length(line));
    return (Text){colon ? colon + 1 : text_trimmed(line).at + 1, line.end};
}

/* `after` is the text that follows the line. */
static bool is_first_row(const RaylaneTableLayout *layout, const Preamble *preamble, const Reading *line, Text after)
{
    if (preamble->header.named == layout->required)
        return line->numbers > 0 || preamble->units.at;
    if (!looks_like_data(layout, line) || (line->blanks == 1 && counts_from_zero(line)))
        return false;
    /* A title may be all numbers too, as a count or a date is; then the header is next. */
    skip_space(&after);
    return line->numbers >= layout->required || best_reading(layout, take_line(&after)).named < layout->required;
}

static Preamble read_preamble(const RaylaneTableLayout *layout, Text text)
{
    const Text none = {text.at, text.at};
    Preamble preamble = {.header.line = none, .last_line = none};
    for (preamble.rows = text; !text_is_empty(text); preamble.rows = text) {
        const Text line = take_line(&text);
        const bool has_header = preamble.header.named == layout->required;
        if (!has_header && rl_starts_comment(text_trimmed(line))) {
            const Reading reading = best_reading(layout, comment_body(line));
            if (reading.named == layout->required)
                preamble.commented = reading;
        }
        if (rl_is_void_line(line))
            continue;
        const Reading reading = best_reading(layout, line);
        if (is_first_row(layout, &preamble, &reading, text))
            break;
        if (reading.named > 0 && reading.named >= preamble.header.named)
            preamble.header = reading;
        else if (has_header)
            preamble.units = line;
        preamble.last_line = line;
    }
    return preamble;
}

static bool fits_header(const RaylaneTableLayout *layout, const Reading *header, Text line, char separator)
{
    Row row = {line, separator};
    Cell cell;
    size_t found = 0;
    for (size_t place = 0; rl_take_cell(&row, &cell); place++) {
        if (place >= header->cells && !text_is_empty(cell.text))
            return false;
        for (size_t i = 0; i < layout->required; i++)
            found += header->places[i] == place && cell.is_number;
    }
    return found == layout->required;
}

/* A header that was typed by hand need not be parted as the rows are. Returns 0 if no separator fits. */
static char separator_under(const RaylaneTableLayout *layout, const Reading *header, Text first_row)
{
    if (fits_header(layout, header, first_row, header->separator))
        return header->separator;
    for (const char *separator = separators; *separator; separator++)
        if (fits_header(layout, header, first_row, *separator))
            return *separator;
    return 0;
}

/* An optional column under a misspelt name would otherwise be ignored without a word. */
static void warn_of_near_names(const TableDraft *draft, const Reading *header)
{
    const char *absent[RAYLANE_MAX_COLUMNS];
    size_t count = 0;
    for (size_t i = 0; i < draft->layout->count; i++)
        if (header->places[i] == NO_CELL)
            absent[count++] = draft->layout->columns[i].name;
    Row row = {header->line, header->separator};
    Cell cell;
    while (rl_take_cell(&row, &cell)) {
        char name[MAX_NAME];
        bool known = false;
        const Text plain = plain_name(cell.text, name);
        for (size_t i = 0; i < draft->layout->count; i++)
            known |= rank_of_name(&draft->layout->columns[i], plain) != SIZE_MAX;
        const char *meant = known ? NULL : raylane_closest_name(name, absent, count);
        if (meant) {
            rl_warn(draft->warnings, "%s: ignored the column \"%.*s\"; did you mean \"%s\"?",
                    rl_locate(draft->input, cell.text.at).text, TEXT_SHOWN(cell.text), meant);
            return;
        }
    }
}

static RaylaneStatus go_by_names(const TableDraft *draft, const Reading *header, Text first_row, Dialect *dialect)
{
    const RaylaneTableLayout *layout = draft->layout;
    if (header->repeated_name.at)
        return rl_bad_input_at(draft->error, draft->input, header->repeated_name.at, "there are two columns \"%.*s\"",
                               TEXT_SHOWN(header->repeated_name));
    for (size_t i = 0; i < layout->required; i++)
        if (header->places[i] == NO_CELL)
            return rl_bad_input_at(draft->error, draft->input, header->line.at,
                                   "the header has no column \"%s\"; the columns are %s", layout->columns[i].name,
                                   rl_table_widths(layout).text);
    warn_of_near_names(draft, header);
    const char separator = separator_under(layout, header, first_row);
    dialect->separator = separator ? separator : header->separator;
    dialect->header = header->line;
    dialect->width = header->cells;
    memcpy(dialect->places, header->places, sizeof dialect->places);
    return RAYLANE_OK;
}

static void go_by_order(const TableDraft *draft, Text line_above, const Reading *first_row, Dialect *dialect)
{
    const RaylaneTableLayout *layout = draft->layout;
    /* Under a line of unknown names, a column with no name is an index. */
    const Reading above = read_line(layout, line_above, first_row->separator);
    const size_t margin = first_row->numbers >= layout->required ? first_row->blanks : 0;
    const size_t skipped = above.cells == first_row->cells ? above.blanks : margin;
    if (!text_is_empty(line_above))
        rl_warn(draft->warnings,
                "%s: skipped this line, which is neither numbers nor the columns' names; "
                "taking the columns to be %s",
                rl_locate(draft->input, line_above.at).text, rl_table_widths(layout).text);
    else if (counts_from_zero(first_row))
        rl_warn(draft->warnings, "%s: read as numbers; if this line is a header, remove it or name the columns",
                rl_locate(draft->input, first_row->line.at).text);

    /* Tabs that line numbers up come in runs. */
    dialect->separator = first_row->separator == '\t' && skipped == 0 ? ' ' : first_row->separator;
    dialect->width = skipped + layout->count;
    for (size_t i = 0; i < layout->count; i++)
        dialect->places[i] = skipped + i;
}

RaylaneStatus rl_find_dialect(const TableDraft *draft, Text text, Dialect *dialect)
{
    const RaylaneTableLayout *layout = draft->layout;
    const Preamble preamble = read_preamble(layout, text);
    *dialect = (Dialect){.header = {text.at, text.at}, .rows = preamble.rows};
    Text rows = preamble.rows;
    const Reading first_row = best_reading(layout, take_line(&rows));

    if (preamble.units.at)
        rl_warn(draft->warnings, "%s: skipped this line under the header, as it has no numbers",
                rl_locate(draft->input, preamble.units.at).text);

    const Reading *header = &preamble.header, *commented = &preamble.commented;
    const bool is_title =
        header->named < 2 && read_line(layout, header->line, first_row.separator).cells != first_row.cells;
    if (header->named < layout->required && commented->named && separator_under(layout, commented, first_row.line))
        return go_by_names(draft, commented, first_row.line, dialect);
    if (header->named == layout->required || (header->named > 0 && !is_title))
        return go_by_names(draft, header, first_row.line, dialect);
    if (text_is_empty(preamble.rows) && !text_is_empty(preamble.last_line))
        return rl_bad_input(draft->error, "%s: found no rows of numbers; a row has %s", draft->input->name,
                            rl_table_widths(layout).text);
    go_by_order(draft, preamble.last_line, &first_row, dialect);
    return RAYLANE_OK;
}

size_t rl_first_row_width(const RaylaneTableLayout *layout, Text text, const char **row)
{
    Preamble preamble = read_preamble(layout, text);
    *row = preamble.rows.at;
    const Reading first_row = best_reading(layout, take_line(&preamble.rows));
    const bool is_named = preamble.header.named == layout->required || preamble.commented.named == layout->required;
    return is_named || first_row.cells == 0 ? 0 : first_row.cells - first_row.blanks;
}
