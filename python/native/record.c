/* A C struct as a Python object. */
#include "native.h"

#include <string.h>

PyTypeObject *record_type;

Record *new_record(Layout *layout)
{
    Record *record = PyObject_New(Record, record_type);
    if (!record)
        return NULL;
    record->layout = layout;
    record->given = NULL;
    record->data = PyMem_Calloc(1, layout->size);
    if (record->data)
        return record;
    Py_DECREF((PyObject *)record);
    return (Record *)PyErr_NoMemory();
}

static void free_record(Record *record)
{
    PyMem_Free(record->data);
    Py_XDECREF(record->given);
    PyObject_Free(record);
    Py_DECREF((PyObject *)record_type);
}

/* An array's memory lasts as long as the array, so the view need not be kept. */
static bool find_bytes(PyObject *value, void **address, size_t *size)
{
    if (Py_IS_TYPE(value, record_type)) {
        *address = ((Record *)value)->data;
        *size = ((Record *)value)->layout->size;
        return true;
    }
    Py_buffer view;
    if (PyObject_GetBuffer(value, &view, PyBUF_SIMPLE) != 0)
        return false;
    *address = view.buf;
    *size = (size_t)view.len;
    PyBuffer_Release(&view);
    return true;
}

bool find_address(PyObject *value, void **address)
{
    *address = value == Py_None ? NULL : value;
    return value == Py_None || PyCallable_Check(value) || find_bytes(value, address, &(size_t){0});
}

bool read_whole_number(PyObject *value, const char *name, uint64_t largest, uint64_t *number)
{
    PyObject *whole = PyNumber_Index(value);
    *number = whole ? PyLong_AsUnsignedLongLong(whole) : 0;
    Py_XDECREF(whole);
    if (!PyErr_Occurred() && *number <= largest)
        return true;
    PyErr_Clear();
    PyErr_Format(PyExc_ValueError, "%s must be a whole number from 0 to %llu, not %R", name,
                 (unsigned long long)largest, value);
    return false;
}

static bool set_array(RaylaneArray *array, PyObject *value)
{
    Py_buffer view;
    if (PyObject_GetBuffer(value, &view, PyBUF_STRIDES) != 0)
        return false;
    const Py_ssize_t stride = view.ndim > 0 && view.shape[0] > 1 ? view.strides[0] : 0;
    *array = (RaylaneArray){view.buf, stride, view.ndim > 1 ? view.strides[1] : 0, stride == 0};
    PyBuffer_Release(&view);
    return true;
}

static bool set_bytes(char *place, size_t room, const char *name, PyObject *value)
{
    void *bytes;
    size_t size;
    if (!find_bytes(value, &bytes, &size))
        return false;
    if (size <= room)
        memcpy(place, bytes, size);
    else
        PyErr_Format(PyExc_ValueError, "%s is too long", name);
    return size <= room;
}

static bool set_whole_number(char *place, const Member *member, PyObject *value)
{
    uint64_t number;
    if (!read_whole_number(value, member->name, UINT64_MAX >> (64 - 8 * member->size + (member->kind == KIND_SIGNED)),
                           &number))
        return false;
    if (member->size == sizeof(uint32_t))
        *(uint32_t *)place = (uint32_t)number;
    else
        *(uint64_t *)place = number;
    return true;
}

static bool set_member(char *place, const Member *member, PyObject *value)
{
    switch (member->kind) {
    case KIND_BOOL:
        *(bool *)place = PyObject_IsTrue(value) > 0;
        return !PyErr_Occurred();
    case KIND_SIGNED:
    case KIND_UNSIGNED:
        return set_whole_number(place, member, value);
    case KIND_REAL:
        *(double *)place = PyFloat_AsDouble(value);
        if (PyErr_Occurred())
            PyErr_Format(PyExc_TypeError, "%s must be a number, not %R", member->name, value);
        return !PyErr_Occurred();
    case KIND_POINTER:
        return find_address(value, (void **)place);
    case KIND_ARRAY:
        return set_array((RaylaneArray *)place, value);
    case KIND_PROGRESS:
        ((RaylaneProgress *)place)->user = value;
        return true;
    default:
        return set_bytes(place, member->size, member->name, value);
    }
}

static const Member *find_member(const Layout *layout, PyObject *name)
{
    PyObject *place = PyDict_GetItem(layout->places, name);
    if (place)
        return &layout->members[PyLong_AsLong(place)];
    PyErr_Format(PyExc_AttributeError, "%s has no member %R", layout->name, name);
    return NULL;
}

/* None leaves a member as it is. */
static bool fill_record(Record *record, PyObject *keywords)
{
    record->given = Py_XNewRef(keywords);
    PyObject *name, *value;
    for (Py_ssize_t place = 0; keywords && PyDict_Next(keywords, &place, &name, &value);) {
        const Member *member = find_member(record->layout, name);
        if (!member || (value != Py_None && !set_member(record->data + member->offset, member, value)))
            return false;
    }
    return true;
}

/* It starts as zeros, or as the bytes of its one positional argument. */
PyObject *make_record(PyObject *layout, PyObject *arguments, PyObject *keywords)
{
    Record *record = new_record(PyCapsule_GetPointer(layout, NULL));
    if (!record)
        return NULL;
    const Layout *own = record->layout;
    const bool is_good =
        PyTuple_Size(arguments) == 0 || set_bytes(record->data, own->size, own->name, PyTuple_GetItem(arguments, 0));
    attach_callbacks(record);
    if (is_good && fill_record(record, keywords))
        return (PyObject *)record;
    Py_DECREF((PyObject *)record);
    return NULL;
}

static PyObject *get_member(Record *record, PyObject *name)
{
    if (!PyDict_GetItem(record->layout->places, name))
        return PyObject_GenericGetAttr((PyObject *)record, name);
    const Member *member = find_member(record->layout, name);
    const char *place = record->data + member->offset;
    const bool is_short = member->size == sizeof(uint32_t);
    switch (member->kind) {
    case KIND_BOOL:
        return PyBool_FromLong(*(const bool *)place);
    case KIND_SIGNED:
        return PyLong_FromLongLong(is_short ? *(const int32_t *)place : *(const int64_t *)place);
    case KIND_UNSIGNED:
        return PyLong_FromUnsignedLongLong(is_short ? *(const uint32_t *)place : *(const uint64_t *)place);
    case KIND_REAL:
        return PyFloat_FromDouble(*(const double *)place);
    case KIND_POINTER:
        return PyLong_FromVoidPtr(*(void *const *)place);
    default:
        return PyBytes_FromStringAndSize(place, (Py_ssize_t)member->size);
    }
}

static PyObject *record_bytes(Record *record, PyObject *unused)
{
    (void)unused;
    return PyBytes_FromStringAndSize(record->data, (Py_ssize_t)record->layout->size);
}

static PyMethodDef record_methods[] = {{"__bytes__", (PyCFunction)record_bytes, METH_NOARGS}, {0}};

PyType_Spec record_spec = {
    "raylane._native.Record", sizeof(Record), .flags = Py_TPFLAGS_DISALLOW_INSTANTIATION,
    (PyType_Slot[]){{Py_tp_dealloc, free_record}, {Py_tp_getattro, get_member}, {Py_tp_methods, record_methods}, {0}}};
