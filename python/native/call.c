/* From Python's arguments to a call of the library, without the GIL, and back to a result or an exception. */
#include "native.h"

#include <errno.h>
#include <string.h>

typedef struct Setting {
    Call call;
    RaylaneError error;
    Handle *document;
    bool writes;
    void *made; /* the address for a new handle */
    Role origin;
} Setting;

void raise_error(const RaylaneError *error)
{
    if (PyErr_Occurred())
        return;
    PyObject *kind = error->status == RAYLANE_NO_MEMORY         ? PyExc_MemoryError
                     : error->status != RAYLANE_IO_FAILED       ? PyExc_ValueError
                     : strstr(error->message, strerror(ENOENT)) ? PyExc_FileNotFoundError
                                                                : PyExc_OSError;
    PyErr_Format(kind, "%s", error->message);
}

static bool take_handle(const Parameter *parameter, PyObject *given, Value *value, Setting *setting)
{
    Handle *handle = (Handle *)given;
    if (!Py_IS_TYPE(given, handle_type) || !handle->address) {
        value->pointer = NULL;
        if (given != Py_None)
            PyErr_Format(PyExc_TypeError, "%s must be an open handle", parameter->name);
        return given == Py_None;
    }
    value->pointer = parameter->role == ROLE_SCENE  ? raylane_document_scene(handle->address)
                     : parameter->role == ROLE_LOOK ? raylane_document_look(handle->address)
                                                    : handle->address;
    if (parameter->role != ROLE_HANDLE) {
        setting->document = handle;
        setting->writes |= !parameter->is_const;
    }
    return true;
}

static bool take_argument(const Parameter *parameter, PyObject *given, Value *value, Setting *setting)
{
    if (parameter->role == ROLE_INTEGER)
        return read_whole_number(given, parameter->name, parameter->largest, (uint64_t *)&value->integer);
    if (parameter->role == ROLE_REAL) {
        value->real = PyFloat_AsDouble(given);
        return !PyErr_Occurred();
    }
    if (parameter->role != ROLE_POINTER)
        return take_handle(parameter, given, value, setting);
    if (!Py_IS_TYPE(given, record_type) || ((Record *)given)->layout == parameter->layout)
        return find_address(given, &value->pointer);
    PyErr_Format(PyExc_TypeError, "%s cannot be a %s", parameter->name, ((Record *)given)->layout->name);
    return false;
}

static void *supply(Role role, Setting *setting)
{
    static const RaylaneProgress interruptible = {report_progress};
    if (role == ROLE_ERROR)
        return &setting->error;
    if (role == ROLE_WARNINGS)
        return (void *)&python_warnings;
    if (role == ROLE_PROGRESS)
        return (void *)&interruptible;
    setting->origin = role;
    return &setting->made;
}

static bool take_arguments(const Function *function, PyObject *const *arguments, Py_ssize_t count, Setting *setting)
{
    Py_ssize_t wanted = 0;
    Value *value = setting->call.values;
    for (const Parameter *parameter = function->parameters; parameter->name; parameter++, value++) {
        if (parameter->role >= ROLE_NEW_DOCUMENT)
            value->pointer = supply(parameter->role, setting);
        else if (wanted++ < count && !take_argument(parameter, arguments[wanted - 1], value, setting))
            return false;
    }
    if (wanted != count)
        PyErr_Format(PyExc_TypeError, "%s takes %zd arguments", function->name, wanted);
    return wanted == count;
}

static PyObject *plain_result(Outcome outcome, Value result)
{
    if (outcome == OUTCOME_INTEGER)
        return PyLong_FromLongLong(result.integer);
    if (outcome == OUTCOME_REAL)
        return PyFloat_FromDouble(result.real);
    return outcome == OUTCOME_TEXT && result.text ? PyUnicode_DecodeFSDefault(result.text) : Py_NewRef(Py_None);
}

/* A document that is made from another has borrowed from it, and takes over the lock. */
static PyObject *run(const Function *function, Setting *setting)
{
    Record *record = function->layout ? new_record(function->layout) : NULL;
    if (function->layout && !record)
        return NULL;
    setting->call.result.pointer = record ? record->data : NULL;
    PyThreadState *state = PyEval_SaveThread();
    function->invoke(&setting->call);
    PyEval_RestoreThread(state);
    if (setting->call.status != RAYLANE_OK) {
        raise_error(&setting->error);
        return NULL;
    }
    if (!setting->made)
        return record ? (PyObject *)record : plain_result(function->outcome, setting->call.result);
    Handle *handle = new_handle(setting->made, setting->origin);
    if (handle && setting->document) {
        handle->lender = (Handle *)Py_NewRef((PyObject *)setting->document);
        setting->document = NULL;
    }
    return (PyObject *)handle;
}

PyObject *call_function(PyObject *capsule, PyObject *const *arguments, Py_ssize_t count)
{
    const Function *function = PyCapsule_GetPointer(capsule, NULL);
    Setting setting;
    setting.call.status = RAYLANE_OK;
    setting.document = NULL;
    setting.writes = false;
    setting.made = NULL;
    if (!take_arguments(function, arguments, count, &setting) ||
        (setting.document && !lock_handle(setting.document, setting.writes, function->commits)))
        return NULL;
    PyObject *result = run(function, &setting);
    if (setting.document)
        unlock_handle(setting.document, setting.writes);
    /* A warning may have been turned into an exception. */
    if (PyErr_Occurred())
        Py_CLEAR(result);
    return result;
}
