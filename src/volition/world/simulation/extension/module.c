/* The CPython module `native_levels`: the loops of `levels.py`, which run for every agent at every step. */

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    double low, high, nearly_low, critical_level;
} NeedLimits;

typedef struct {
    double lowest, highest, total;
} LevelHistory;

static void release_arrays(Py_buffer* arrays, Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; ++i) PyBuffer_Release(&arrays[i]);
}

/* Fills `arrays`, which the caller releases. Fails with an error unless there are `expected` arrays of doubles. */
static bool get_arrays(PyObject* const* args, Py_ssize_t count, Py_buffer* arrays, Py_ssize_t expected) {
    Py_ssize_t held = 0;
    bool is_valid = count == expected;
    while (is_valid && held < count) {
        is_valid = PyObject_GetBuffer(args[held], &arrays[held], PyBUF_WRITABLE | PyBUF_FORMAT) == 0;
        if (is_valid) is_valid = strcmp(arrays[held++].format, "d") == 0;
    }
    if (is_valid) return true;
    release_arrays(arrays, held);
    PyErr_Format(PyExc_TypeError, "this takes %zd arrays of doubles", expected);
    return false;
}

static Py_ssize_t length_of(const Py_buffer* array) { return array->len / (Py_ssize_t)sizeof(double); }

static PyObject* lengths_differ(void) { return PyErr_Format(PyExc_TypeError, "the arrays' lengths do not match"); }

/* Returns whether the need is critical or empty. */
static bool step_level(double* level, double change, const NeedLimits* limits, LevelHistory* history) {
    double value = *level + change;
    bool is_low = false;
    if (value > limits->high) {
        value = limits->high;
    } else if (!(value > limits->critical_level)) {
        is_low = true;
        if (!(value > limits->low) || (value <= limits->nearly_low && change < 0.0)) value = limits->low;
    }
    *level = value;
    if (value < history->lowest) {
        history->lowest = value;
    } else if (value > history->highest) {
        history->highest = value;
    }
    history->total += value;
    return is_low;
}

static PyObject* step_levels(PyObject* module, PyObject* const* args, Py_ssize_t count) {
    (void)module;
    enum { VALUES, CHANGES, LIMITS, HISTORY, COUNT };
    Py_buffer arrays[COUNT];
    if (!get_arrays(args, count, arrays, COUNT)) return NULL;
    Py_ssize_t length = length_of(&arrays[VALUES]);
    bool any_low = false;
    bool do_match = length_of(&arrays[CHANGES]) == length && length_of(&arrays[LIMITS]) == 4 * length &&
                    length_of(&arrays[HISTORY]) == 3 * length + 1;
    if (do_match) {
        double *values = arrays[VALUES].buf, *changes = arrays[CHANGES].buf;
        const NeedLimits* limits = arrays[LIMITS].buf;
        LevelHistory* history = arrays[HISTORY].buf;
        for (Py_ssize_t i = 0; i < length; ++i) any_low |= step_level(&values[i], changes[i], &limits[i], &history[i]);
        double* steps = (double*)&history[length];
        *steps += 1.0;
    }
    release_arrays(arrays, COUNT);
    return do_match ? PyBool_FromLong(any_low) : lengths_differ();
}

static PyObject* are_within(PyObject* module, PyObject* const* args, Py_ssize_t count) {
    (void)module;
    enum { VALUES, BOX, COUNT };
    Py_buffer arrays[COUNT];
    if (!get_arrays(args, count, arrays, COUNT)) return NULL;
    Py_ssize_t length = length_of(&arrays[VALUES]);
    const double *values = arrays[VALUES].buf, *ends = arrays[BOX].buf;
    bool do_match = length_of(&arrays[BOX]) == 2 * length, is_within = do_match;
    for (Py_ssize_t i = 0; i < length && is_within; ++i) {
        is_within = ends[i] <= values[i] && values[i] <= ends[length + i];
    }
    release_arrays(arrays, COUNT);
    return do_match ? PyBool_FromLong(is_within) : lengths_differ();
}

static PyMethodDef functions[] = {
    {"step_levels", (PyCFunction)(void (*)(void))step_levels, METH_FASTCALL, NULL},
    {"are_within", (PyCFunction)(void (*)(void))are_within, METH_FASTCALL, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef module_definition = {
    PyModuleDef_HEAD_INIT, "native_levels", "Loops over the levels of needs.", 0, functions, NULL, NULL, NULL, NULL,
};

PyMODINIT_FUNC PyInit_native_levels(void) { return PyModuleDef_Init(&module_definition); }
