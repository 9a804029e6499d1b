/* The CPython module `native_levels`: the loops of `levels.py`, which run for every agent at every step. */

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>

enum { VALUES, LOWEST, HIGHEST, SUMS, LIMITS, CHANGES, LIST_COUNT };
enum { POSITION, LOW, HIGH, NEARLY_LOW, CRITICAL_LEVEL, LIMIT_COUNT };

/* Returns the length that the arguments share, or -1 with an error unless they are so many lists of one length. */
static Py_ssize_t common_length(PyObject* const* args, Py_ssize_t count, Py_ssize_t expected) {
    bool is_valid = count == expected;
    for (Py_ssize_t i = 0; is_valid && i < count; ++i) {
        is_valid = PyList_Check(args[i]) && PyList_GET_SIZE(args[i]) == PyList_GET_SIZE(args[0]);
    }
    if (is_valid) return PyList_GET_SIZE(args[0]);
    PyErr_Format(PyExc_TypeError, "this takes %zd lists of one length", expected);
    return -1;
}

/* It runs no Python code, so no list can change during a call. Any other type sets an error. */
static double number_of(PyObject* object) {
    return PyFloat_Check(object) ? PyFloat_AS_DOUBLE(object) : PyLong_AsDouble(object);
}

static double item_of(PyObject* list, Py_ssize_t i) { return number_of(PyList_GET_ITEM(list, i)); }

static bool store(PyObject* list, Py_ssize_t i, double value) {
    PyObject* old = PyList_GET_ITEM(list, i);
    if (PyFloat_CheckExact(old) && Py_REFCNT(old) == 1) { /* Nothing else can see it, so it is used again. */
        ((PyFloatObject*)old)->ob_fval = value;
        return true;
    }
    PyObject* number = PyFloat_FromDouble(value);
    return number != NULL && PyList_SetItem(list, i, number) == 0;
}

static bool step_level(PyObject* const* lists, Py_ssize_t i, bool* any_low) {
    PyObject* limits = PyList_GET_ITEM(lists[LIMITS], i);
    if (!PyTuple_Check(limits) || PyTuple_GET_SIZE(limits) != LIMIT_COUNT) {
        PyErr_SetString(PyExc_TypeError, "a need's limits are a tuple of five numbers");
        return false;
    }
    double limit[LIMIT_COUNT];
    for (int j = LOW; j < LIMIT_COUNT; ++j) limit[j] = number_of(PyTuple_GET_ITEM(limits, j));
    double change = item_of(lists[CHANGES], i), value = item_of(lists[VALUES], i) + change;
    double lowest = item_of(lists[LOWEST], i), highest = item_of(lists[HIGHEST], i), sum = item_of(lists[SUMS], i);
    if (PyErr_Occurred()) return false;

    if (value > limit[HIGH]) {
        value = limit[HIGH];
    } else if (!(value > limit[CRITICAL_LEVEL])) {
        *any_low = true;
        if (!(value > limit[LOW]) || (value <= limit[NEARLY_LOW] && change < 0.0)) value = limit[LOW];
    }
    if (!store(lists[VALUES], i, value) || !store(lists[SUMS], i, sum + value)) return false;
    if (value < lowest) return store(lists[LOWEST], i, value);
    return value > highest ? store(lists[HIGHEST], i, value) : true;
}

static PyObject* step_levels(PyObject* module, PyObject* const* args, Py_ssize_t count) {
    (void)module;
    Py_ssize_t length = common_length(args, count, LIST_COUNT);
    bool any_low = false;
    for (Py_ssize_t i = 0; i < length; ++i) {
        if (!step_level(args, i, &any_low)) return NULL;
    }
    return length < 0 ? NULL : PyBool_FromLong(any_low);
}

static PyObject* are_within(PyObject* module, PyObject* const* args, Py_ssize_t count) {
    (void)module;
    Py_buffer box;
    if (count != 2 || !PyList_Check(args[0])) return PyErr_Format(PyExc_TypeError, "this takes a list and a box");
    if (PyObject_GetBuffer(args[1], &box, PyBUF_SIMPLE) < 0) return NULL;
    Py_ssize_t length = PyList_GET_SIZE(args[0]);
    const double* ends = box.buf;
    bool is_within = box.len == 2 * length * (Py_ssize_t)sizeof(double);
    if (!is_within) PyErr_SetString(PyExc_TypeError, "a box has two numbers for each value");
    for (Py_ssize_t i = 0; i < length && is_within; ++i) {
        double value = item_of(args[0], i);
        is_within = ends[i] <= value && value <= ends[length + i];
    }
    PyBuffer_Release(&box);
    return PyErr_Occurred() ? NULL : PyBool_FromLong(is_within);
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
