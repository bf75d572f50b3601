/* raylane._native: the public C API, one to one, from tables that bind.py writes. A struct is a record, made from
 * keywords; a pointer takes a record or a buffer; and errors, warnings, progress and locking are seen to. The package
 * checks the sizes of arrays before they come here. */
#pragma once

#include <Python.h>
#include <raylane/denoise.h>
#include <raylane/document.h>
#include <raylane/scan.h>

typedef enum Kind {
    KIND_BOOL,
    KIND_SIGNED,
    KIND_UNSIGNED,
    KIND_REAL,
    KIND_POINTER,
    KIND_BYTES,
    KIND_ARRAY,
    KIND_PROGRESS,
    KIND_WARNINGS
} Kind;

typedef struct Member {
    const char *name;
    size_t offset, size;
    Kind kind;
} Member;

/* Unlike a pointer, an array changes its type when it is the value of an expression. */
#define IS_POINTER(value)                                                    \
    (__builtin_classify_type(value) == __builtin_classify_type((void *)0) && \
     __builtin_types_compatible_p(__typeof__(value), __typeof__(((void)0, value))))

/* clang-format off */
#define KIND_OF(value) _Generic((value), \
    bool: KIND_BOOL, int: KIND_SIGNED, long: KIND_SIGNED, \
    unsigned: KIND_UNSIGNED, unsigned long: KIND_UNSIGNED, unsigned long long: KIND_UNSIGNED, double: KIND_REAL, \
    RaylaneArray: KIND_ARRAY, RaylaneProgress: KIND_PROGRESS, RaylaneWarnings: KIND_WARNINGS, \
    default: IS_POINTER(value) ? KIND_POINTER : KIND_BYTES)
#define MEMBER(type, name) {#name, offsetof(type, name), sizeof((type *)0)->name, KIND_OF(((type *)0)->name)}
#define LARGEST(type) _Generic((type)0, int: INT32_MAX, unsigned: UINT32_MAX, default: INT64_MAX)
/* clang-format on */

typedef struct Layout {
    const char *name;
    size_t size;
    const Member *members; /* ended by a null name */
    PyObject *places;      /* the members' numbers, by name */
    PyMethodDef maker;
} Layout;

typedef enum Role {
    ROLE_INTEGER,
    ROLE_REAL,
    ROLE_POINTER,
    ROLE_HANDLE,
    /* These three take a document's handle, and lock it. */
    ROLE_DOCUMENT,
    ROLE_SCENE,
    ROLE_LOOK,
    /* Python passes nothing for the rest. A new handle is the call's result. */
    ROLE_NEW_DOCUMENT,
    ROLE_NEW_SENSOR,
    ROLE_NEW_DENOISER,
    ROLE_ERROR,
    ROLE_WARNINGS,
    ROLE_PROGRESS
} Role;

typedef struct Parameter {
    const char *name;
    Role role;
    bool is_const;
    Layout *layout; /* of what it points at, if that is a struct */
    uint64_t largest;
} Parameter;

typedef union Value {
    int64_t integer;
    double real;
    void *pointer;
    const char *text;
} Value;

enum { MAX_PARAMETERS = 8 };

typedef struct Call {
    Value values[MAX_PARAMETERS], result;
    RaylaneStatus status;
} Call;

typedef enum Outcome { OUTCOME_NONE, OUTCOME_INTEGER, OUTCOME_REAL, OUTCOME_TEXT, OUTCOME_RECORD } Outcome;

typedef struct Function {
    const char *name;
    void (*invoke)(Call *call);
    const Parameter *parameters; /* ended by a null name */
    Outcome outcome;
    Layout *layout; /* of a result that is a struct */
    bool commits;
    PyMethodDef method;
} Function;

typedef struct Constant {
    const char *name;
    long value;
} Constant;

/* Each ends with a null. */
extern Layout *const api_layouts[];
extern Function *const api_functions[];
extern const Constant api_constants[];

/* As in Python's own API, a function that returns false or null has set an exception. */

typedef struct Record {
    PyObject head;
    Layout *layout;
    char *data;
    PyObject *given; /* a dict of what it was given, which keeps that alive */
} Record;

extern PyType_Spec record_spec;
extern PyTypeObject *record_type;

Record *new_record(Layout *layout);

/* `layout` is a capsule. */
PyObject *make_record(PyObject *layout, PyObject *arguments, PyObject *keywords);

/* Of None, a record, a contiguous buffer, or a callable, which stands for itself. */
bool find_address(PyObject *value, void **address);

bool read_whole_number(PyObject *value, const char *name, uint64_t largest, uint64_t *number);

/* Owns a document, a sensor or a denoiser. A document may have many readers or one writer. The counts are guarded by
 * the GIL, so that a wait can be interrupted and a forked child can forget its parent's threads. */
typedef struct Handle {
    PyObject head;
    void *address;
    Role origin;
    struct Handle *lender; /* which stays locked for reading as long as this is open */
    unsigned readers, waiting_writers;
    bool has_writer, is_committed;
    unsigned generation; /* the forks that there had been when the counts were last right */
} Handle;

extern PyType_Spec handle_spec;
extern PyTypeObject *handle_type;

/* Takes over the address, also if it fails. */
Handle *new_handle(void *address, Role origin);
bool lock_handle(Handle *handle, bool writes, bool commits);
void unlock_handle(Handle *handle, bool writes);
void count_fork(void);

/* The capsule holds a Function. */
PyObject *call_function(PyObject *capsule, PyObject *const *arguments, Py_ssize_t count);

/* Unless a callback has already set an exception. */
void raise_error(const RaylaneError *error);

/* What the library calls back, on threads that do not hold the GIL. */
extern const RaylaneWarnings python_warnings;
extern PyObject *warning_handler;
bool report_progress(void *callable, double done);

/* Points its progress and warnings at those, and its `allocate` at a function that calls its `user`. */
void attach_callbacks(Record *record);
