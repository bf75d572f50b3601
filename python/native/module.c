/* Puts the tables into a module, with the few functions that reach raw memory. */
#include "native.h"

#include <pthread.h>
#include <stdlib.h>

static PyObject *view_memory(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *address;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "O!n", &PyLong_Type, &address, &size))
        return NULL;
    return PyMemoryView_FromMemory(size ? PyLong_AsVoidPtr(address) : "", size, PyBUF_READ);
}

static PyObject *free_memory(PyObject *module, PyObject *address)
{
    (void)module;
    free(PyLong_AsVoidPtr(address));
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

static PyObject *set_warning_handler(PyObject *module, PyObject *handler)
{
    (void)module;
    Py_XDECREF(warning_handler);
    warning_handler = Py_NewRef(handler);
    Py_RETURN_NONE;
}

/* It takes over the reference to `value`, which may be null after a failure. */
static bool add_to(PyObject *dict, const char *name, PyObject *value)
{
    const bool is_added = value && PyDict_SetItemString(dict, name, value) == 0;
    Py_XDECREF(value);
    return is_added;
}

static bool add_callable(PyObject *dict, PyMethodDef *method, void *table)
{
    PyObject *capsule = PyCapsule_New(table, NULL, NULL);
    const bool is_added = capsule && add_to(dict, method->ml_name, PyCFunction_New(method, capsule));
    Py_XDECREF(capsule);
    return is_added;
}

static bool add_layout(PyObject *dict, Layout *layout)
{
    layout->places = PyDict_New();
    bool is_good = layout->places != NULL;
    for (long place = 0; is_good && layout->members[place].name; place++)
        is_good = add_to(layout->places, layout->members[place].name, PyLong_FromLong(place));
    layout->maker = (PyMethodDef){layout->name, (PyCFunction)(void (*)(void))make_record, METH_VARARGS | METH_KEYWORDS};
    return is_good && add_callable(dict, &layout->maker, layout);
}

static bool add_api(PyObject *dict)
{
    bool is_good = true;
    for (Layout *const *layout = api_layouts; is_good && *layout; layout++)
        is_good = add_layout(dict, *layout);
    for (Function *const *function = api_functions; is_good && *function; function++) {
        (*function)->method =
            (PyMethodDef){(*function)->name, (PyCFunction)(void (*)(void))call_function, METH_FASTCALL};
        is_good = add_callable(dict, &(*function)->method, *function);
    }
    for (const Constant *constant = api_constants; is_good && constant->name; constant++)
        is_good = add_to(dict, constant->name, PyLong_FromLong(constant->value));
    return is_good;
}

PyMODINIT_FUNC PyInit__native(void); /* NOLINT(bugprone-reserved-identifier): Python fixes the name. */

PyMODINIT_FUNC PyInit__native(void)
{
    static PyMethodDef methods[] = {{"view", view_memory, METH_VARARGS},
                                    {"free", free_memory, METH_O},
                                    {"set_warning_handler", set_warning_handler, METH_O},
                                    {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "raylane._native", .m_size = -1, methods};
    record_type = (PyTypeObject *)PyType_FromSpec(&record_spec);
    handle_type = record_type ? (PyTypeObject *)PyType_FromSpec(&handle_spec) : NULL;
    PyObject *module = handle_type ? PyModule_Create(&definition) : NULL;
    if (module && !add_api(PyModule_GetDict(module)))
        Py_CLEAR(module);
    pthread_atfork(NULL, NULL, count_fork);
    return module;
}
