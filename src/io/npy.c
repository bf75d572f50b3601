/* A magic string, a version, a length, a Python dictionary of descr, fortran_order and shape, and then the numbers. */
#include "io/npy.h"

#include "io/number.h"
#include "io/path.h"
#include "io/scalar.h"

static const char magic[] = "\x93NUMPY";

enum { MAGIC_SIZE = sizeof magic - 1, VERSION_SIZE = 2, MAX_AXES = 64 };

typedef struct NpyArray {
    ScalarType type;
    bool fortran_order;
    Text written_shape; /* for messages */
    uint64_t shape[MAX_AXES];
    size_t axes;
    Text data;
} NpyArray;

bool rl_is_npy(const Input *input)
{
    return text_starts_with((Text){input->bytes, input->bytes + input->size}, magic) ||
           rl_has_extension(input->name, ".npy") || rl_has_extension(input->name, ".npz");
}

static RaylaneStatus split_file(const TableDraft *draft, Text *dictionary, Text *data)
{
    const Input *input = draft->input;
    Text file = {input->bytes, input->bytes + input->size};
    if (text_starts_with(file, "PK"))
        return rl_bad_input(draft->error, "%s: this is a zip archive, such as .npz; save one array with numpy.save",
                            input->name);
    if (!text_starts_with(file, magic) || input->size < MAGIC_SIZE + VERSION_SIZE + sizeof(uint32_t))
        return rl_bad_input(draft->error, "%s: this does not start like a file from numpy.save", input->name);
    const int version = (uint8_t)file.at[MAGIC_SIZE];
    if (version < 1 || version > 3)
        return rl_bad_input(draft->error, "%s: .npy version %d is not one of 1 to 3", input->name, version);

    const ScalarType length_type = {SCALAR_UNSIGNED, version == 1 ? 2 : 4};
    const uint64_t length = scalar_bits(file.at + MAGIC_SIZE + VERSION_SIZE, length_type);
    file.at += MAGIC_SIZE + VERSION_SIZE + length_type.size;
    if (length > text_length(file))
        return rl_bad_input(draft->error, "%s: the file ends within its header", input->name);
    *dictionary = (Text){file.at, file.at + length};
    *data = (Text){dictionary->end, file.end};
    return RAYLANE_OK;
}

/* From the key's value to the end of the dictionary; empty if there is no such key. */
static Text value_of(Text dictionary, const char *key)
{
    const char *at = memmem(dictionary.at, text_length(dictionary), key, strlen(key));
    const char *colon = at ? memchr(at, ':', (size_t)(dictionary.end - at)) : NULL;
    return text_trimmed((Text){colon ? colon + 1 : dictionary.end, dictionary.end});
}

/* Such as '<f8'. */
static bool read_type(Text value, ScalarType *type)
{
    if (text_length(value) < 5 || value.at[4] != value.at[0])
        return false;
    const char kind = value.at[2], size = value.at[3];
    *type = (ScalarType){.kind = kind == 'f'   ? SCALAR_FLOAT
                                 : kind == 'i' ? SCALAR_SIGNED
                                               : SCALAR_UNSIGNED,
                         .size = (uint8_t)(size - '0'),
                         .big_endian = value.at[1] == '>'};
    const bool wide = size == '4' || size == '8';
    return kind == 'f' ? wide : (kind == 'i' || kind == 'u') && (wide || size == '1' || size == '2');
}

/* Such as (10, 6) or (6,). Python 2 wrote (10L, 6L). */
static bool read_shape(Text value, NpyArray *array)
{
    const char *close = memchr(value.at, ')', text_length(value));
    if (!close || *value.at != '(')
        return false;
    array->written_shape = (Text){value.at, close + 1};
    for (const char *at = value.at + 1; at < close;) {
        if (*at == ',' || *at == ' ' || *at == 'L') {
            at++;
            continue;
        }
        int64_t length;
        at = scan_integer(at, close, &length);
        if (!at || length < 0 || array->axes == MAX_AXES)
            return false;
        array->shape[array->axes++] = (uint64_t)length;
    }
    return true;
}

static RaylaneStatus read_header(const TableDraft *draft, NpyArray *array)
{
    Text dictionary;
    RL_TRY(split_file(draft, &dictionary, &array->data));
    Text type = value_of(dictionary, "descr");
    const Text order = value_of(dictionary, "fortran_order");
    array->fortran_order = text_starts_with(order, "True");
    if (text_is_empty(type) || text_is_empty(order) || !read_shape(value_of(dictionary, "shape"), array))
        return rl_bad_input(draft->error, "%s: the header lacks a sound descr, fortran_order or shape",
                            draft->input->name);
    if (read_type(type, &array->type))
        return RAYLANE_OK;
    const Text shown = take_word(&type);
    return rl_bad_input(draft->error, "%s: the array's type is %.*s but must be plain float64, float32 or integers",
                        draft->input->name, TEXT_SHOWN(shown));
}

/* Stops growing at UINT64_MAX. */
static uint64_t product(const uint64_t *lengths, size_t count)
{
    uint64_t result = 1;
    for (size_t i = 0; i < count; i++)
        if (__builtin_mul_overflow(result, lengths[i], &result))
            result = UINT64_MAX;
    return result;
}

/* How many of the last axes make one row: one, or two where a row is split into 3-vectors. 0 if they do not fit. */
static size_t axes_of_row(const NpyArray *array, const RaylaneTableLayout *layout)
{
    const uint64_t last = array->axes >= 1 ? array->shape[array->axes - 1] : 0;
    if (last == layout->required || last == layout->count)
        return 1;
    return last == 3 && array->axes >= 2 && product(&array->shape[array->axes - 2], 2) == layout->required ? 2 : 0;
}

/* Where the item that is `index`-th in C order lies. */
static size_t place_of(const NpyArray *array, size_t index)
{
    if (!array->fortran_order)
        return index;
    size_t place = 0;
    for (size_t axis = array->axes; axis-- > 0; index /= array->shape[axis])
        place = place * array->shape[axis] + index % array->shape[axis];
    return place;
}

RaylaneStatus rl_read_npy(TableDraft *draft)
{
    NpyArray array = {0};
    RL_TRY(read_header(draft, &array));
    const uint64_t items = product(array.shape, array.axes);
    if (items == 0 && array.axes == 1)
        return RAYLANE_OK;
    const size_t row_axes = axes_of_row(&array, draft->layout);
    if (row_axes == 0)
        return rl_bad_input(draft->error, "%s: the shape is %.*s but the last axis must have %s", draft->input->name,
                            TEXT_SHOWN(array.written_shape), rl_table_widths(draft->layout).text);
    if (items > text_length(array.data) / array.type.size)
        return rl_bad_input(draft->error, "%s: the header promises the shape %.*s but the file ends after %s numbers",
                            draft->input->name, TEXT_SHOWN(array.written_shape),
                            rl_grouped(text_length(array.data) / array.type.size).text);

    const size_t width = product(&array.shape[array.axes - row_axes], row_axes);
    if (!list_reserve(&draft->values, items / width * draft->layout->count))
        return rl_no_memory(draft->error);
    for (size_t first = 0; first < items; first += width) {
        double *row = table_draft_add_row(draft);
        for (size_t i = 0; i < width; i++)
            row[i] = scalar_value(array.data.at + place_of(&array, first + i) * array.type.size, array.type);
    }
    if (text_length(array.data) > items * array.type.size)
        rl_warn(draft->warnings, "%s: ignored what follows the first array", draft->input->name);
    return RAYLANE_OK;
}

RaylaneStatus rl_write_npy_header(Output *output, const char *type, const size_t *shape, int axes, RaylaneError *error)
{
    enum { HEADER_SIZE = 128, DICTIONARY_SIZE = HEADER_SIZE - MAGIC_SIZE - VERSION_SIZE - 2 };
    char dictionary[DICTIONARY_SIZE], header[HEADER_SIZE + 1], third[24] = "";
    if (axes == 3)
        snprintf(third, sizeof third, ", %zu", shape[2]);
    snprintf(dictionary, sizeof dictionary, "{'descr': '<%.2s', 'fortran_order': False, 'shape': (%zu, %zu%.4s), }",
             type, shape[0], shape[1], third);
    snprintf(header, sizeof header, "%s%c%c%c%c%-*s\n", magic, 1, 0, DICTIONARY_SIZE, 0, DICTIONARY_SIZE - 1,
             dictionary);
    return rl_output_write(output, header, HEADER_SIZE, error);
}
