/* What the library has allocated, and who is using it. */
#include "native.h"

#include <time.h>

PyTypeObject *handle_type;

static unsigned forks;

void count_fork(void)
{
    forks++;
}

static void destroy(void *address, Role origin)
{
    if (origin == ROLE_NEW_DOCUMENT)
        raylane_document_destroy(address);
    else if (origin == ROLE_NEW_SENSOR)
        raylane_sensor_destroy(address);
    else
        raylane_denoiser_destroy(address);
}

Handle *new_handle(void *address, Role origin)
{
    Handle *handle = PyObject_New(Handle, handle_type);
    if (handle)
        *handle = (Handle){handle->head, address, origin, .generation = forks};
    else
        destroy(address, origin);
    return handle;
}

static PyObject *close_handle(Handle *handle, PyObject *unused)
{
    (void)unused;
    destroy(handle->address, handle->origin);
    handle->address = NULL;
    if (handle->lender)
        unlock_handle(handle->lender, false);
    Py_CLEAR(handle->lender);
    Py_RETURN_NONE;
}

static void free_handle(Handle *handle)
{
    Py_DECREF(close_handle(handle, NULL));
    PyObject_Free(handle);
    Py_DECREF((PyObject *)handle_type);
}

static bool nap(void)
{
    PyThreadState *state = PyEval_SaveThread();
    nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    PyEval_RestoreThread(state);
    return PyErr_CheckSignals() == 0;
}

static bool take_turn(Handle *handle, bool writes)
{
    if (handle->generation != forks && handle->has_writer) {
        PyErr_SetString(PyExc_RuntimeError, "another thread was changing this scene when the process forked");
        return false;
    }
    if (handle->generation != forks)
        handle->readers = handle->waiting_writers = 0;
    handle->generation = forks;
    bool is_waiting = true;
    handle->waiting_writers += writes;
    while (is_waiting && (handle->has_writer || (writes ? handle->readers : handle->waiting_writers)))
        is_waiting = nap();
    handle->waiting_writers -= writes;
    handle->readers += is_waiting && !writes;
    handle->has_writer |= is_waiting && writes;
    return is_waiting;
}

void unlock_handle(Handle *handle, bool writes)
{
    if (writes)
        handle->has_writer = false;
    else if (handle->readers > 0)
        handle->readers--;
}

static bool commit(Handle *handle)
{
    RaylaneError error;
    PyThreadState *state = PyEval_SaveThread();
    const RaylaneStatus status =
        raylane_scene_commit(raylane_document_scene(handle->address), &(RaylaneProgress){report_progress}, &error);
    PyEval_RestoreThread(state);
    handle->is_committed = status == RAYLANE_OK;
    if (status != RAYLANE_OK)
        raise_error(&error);
    return !PyErr_Occurred();
}

/* A reader that finds changes commits them as the writer, and goes on without letting another writer in between. One
 * whose turn comes after another's commit does not wait to write, so that threads which start together run together. */
bool lock_handle(Handle *handle, bool writes, bool commits)
{
    while (!writes) {
        if (!take_turn(handle, false))
            return false;
        if (!commits || handle->is_committed)
            return true;
        unlock_handle(handle, false);
        if (handle->readers == 0)
            break;
        if (!nap())
            return false;
    }
    if (!take_turn(handle, true))
        return false;
    const bool is_ready = !commits || commit(handle);
    handle->is_committed &= !writes;
    handle->has_writer = is_ready && writes;
    handle->readers += is_ready && !writes;
    return is_ready;
}

static PyMethodDef handle_methods[] = {{"close", (PyCFunction)close_handle, METH_NOARGS}, {0}};

PyType_Spec handle_spec = {"raylane._native.Handle", sizeof(Handle), .flags = Py_TPFLAGS_DISALLOW_INSTANTIATION,
                           (PyType_Slot[]){{Py_tp_dealloc, free_handle}, {Py_tp_methods, handle_methods}, {0}}};
