/* What the library calls. An exception stays set on the calling thread until the library has returned. */
#include "native.h"

#include <raylane/measure.h>

#include <string.h>
#include <time.h>

/* Taking the GIL from a busy thread costs some milliseconds. */
static const double seconds_between_reports = 0.05;

PyObject *warning_handler;

static void report_warning(void *user, const char *message)
{
    (void)user;
    const PyGILState_STATE state = PyGILState_Ensure();
    if (!PyErr_Occurred())
        Py_XDECREF(PyObject_CallFunction(warning_handler, "y", message));
    PyGILState_Release(state);
}

const RaylaneWarnings python_warnings = {report_warning};

/* This is also where Ctrl-C is noticed. */
bool report_progress(void *callable, double done)
{
    static _Thread_local double last_report;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const double now = (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
    if (done < 1 ? now - last_report < seconds_between_reports : !callable)
        return true;
    last_report = now;
    const PyGILState_STATE state = PyGILState_Ensure();
    if (!PyErr_Occurred() && PyErr_CheckSignals() == 0 && callable)
        Py_XDECREF(PyObject_CallFunction(callable, "d", done));
    const bool goes_on = !PyErr_Occurred();
    PyGILState_Release(state);
    return goes_on;
}

/* The callable gets the total, and returns a record or an array whose memory it keeps alive. That is copied to `copy`,
 * if there is one. */
static void *ask_for_room(void *callable, size_t total, void *copy, size_t size)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *room = PyErr_Occurred() ? NULL : PyObject_CallFunction(callable, "n", (Py_ssize_t)total);
    void *address = NULL;
    if (room && find_address(room, &address) && copy)
        memcpy(copy, address, size);
    Py_XDECREF(room);
    address = PyErr_Occurred() ? NULL : address;
    PyGILState_Release(state);
    return address;
}

static bool allocate_hits(void *callable, size_t total, RaylaneHits *hits)
{
    return ask_for_room(callable, total, hits, sizeof *hits) != NULL;
}

static int32_t *allocate_ids(void *callable, size_t total)
{
    return ask_for_room(callable, total, NULL, 0);
}

void attach_callbacks(Record *record)
{
    for (const Member *member = record->layout->members; member->name; member++) {
        if (member->kind == KIND_PROGRESS)
            *(RaylaneProgress *)(record->data + member->offset) = (RaylaneProgress){report_progress};
        if (member->kind == KIND_WARNINGS)
            *(RaylaneWarnings *)(record->data + member->offset) = python_warnings;
    }
    if (strcmp(record->layout->name, "AllHits") == 0)
        ((RaylaneAllHits *)record->data)->allocate = allocate_hits;
    if (strcmp(record->layout->name, "Overlaps") == 0)
        ((RaylaneOverlaps *)record->data)->allocate = allocate_ids;
}
