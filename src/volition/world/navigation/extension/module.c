/* The CPython module `native_mesh`: queries across a navigation mesh. `native_mesh.pyi` lists its calls.
 *
 * No call lets go of the interpreter's lock or runs Python code during a search, so threads can share a mesh. */

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* A fused multiply and add rounds differently from Python. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

#include "mesh.c"
#include "sight.c"
#include "search.c"

enum { POINTS, SIDES, STARTS, TWINS, ARRAY_COUNT };

typedef struct {
    PyObject ob_base;
    Py_buffer arrays[ARRAY_COUNT];
    Search search;
} NativeMesh;

static bool are_within(const int* numbers, Py_ssize_t count, int low, int end) {
    for (Py_ssize_t i = 0; i < count; ++i) {
        if (numbers[i] < low || numbers[i] >= end) return false;
    }
    return true;
}

static bool read_mesh(Mesh* mesh, const Py_buffer* arrays) {
    Py_ssize_t points = arrays[POINTS].len / (Py_ssize_t)sizeof(Point);
    Py_ssize_t edges = arrays[STARTS].len / (Py_ssize_t)sizeof(int);
    mesh->points = arrays[POINTS].buf;
    mesh->sides = arrays[SIDES].buf;
    mesh->starts = arrays[STARTS].buf;
    mesh->twins = arrays[TWINS].buf;
    mesh->point_count = (int)points;
    mesh->triangle_count = (int)(edges / 3);
    bool is_valid = points < INT_MAX && edges < INT_MAX && edges % 3 == 0 &&
                    arrays[SIDES].len == points * (Py_ssize_t)sizeof(Sides) &&
                    arrays[TWINS].len == arrays[STARTS].len && are_within(mesh->starts, edges, 0, (int)points) &&
                    are_within(mesh->twins, edges, NONE, (int)edges);
    if (!is_valid) PyErr_SetString(PyExc_ValueError, "these arrays are no mesh");
    return is_valid && build_tree(mesh);
}

static bool prepare_search(Search* search) {
    PyObject* math = PyImport_ImportModule("math");
    search->hypot = math == NULL ? NULL : PyObject_GetAttrString(math, "hypot");
    Py_XDECREF(math);
    if (search->hypot == NULL) return false;
    if ((search->visits = PyMem_Calloc((size_t)search->mesh.point_count, sizeof(Visit))) == NULL) PyErr_NoMemory();
    return search->visits != NULL;
}

static PyObject* mesh_new(PyTypeObject* type, PyObject* args, PyObject* keywords) {
    (void)keywords;
    NativeMesh* self = (NativeMesh*)type->tp_alloc(type, 0);
    if (self == NULL) return NULL;
    Py_buffer* arrays = self->arrays;
    if (PyArg_ParseTuple(args, "y*y*y*y*", &arrays[POINTS], &arrays[SIDES], &arrays[STARTS], &arrays[TWINS]) &&
        read_mesh(&self->search.mesh, arrays) && prepare_search(&self->search)) {
        return (PyObject*)self;
    }
    Py_DECREF(self);
    return NULL;
}

static void mesh_dealloc(NativeMesh* self) {
    PyTypeObject* type = Py_TYPE(self);
    free_search(&self->search);
    for (int i = 0; i < ARRAY_COUNT; ++i) PyBuffer_Release(&self->arrays[i]);
    type->tp_free(self);
    Py_DECREF(type);
}

/* Takes over the memory of `numbers`. Making a list can start the collector, and so let another query run. */
static PyObject* to_python(IntList numbers, bool is_complete) {
    PyObject* list = is_complete ? PyList_New(numbers.count) : NULL;
    for (int i = 0; list != NULL && i < numbers.count; ++i) {
        PyObject* number = PyLong_FromLong(numbers.items[i]);
        if (number == NULL || PyList_SetItem(list, i, number) < 0) Py_CLEAR(list);
    }
    PyMem_Free(numbers.items);
    return list;
}

static PyObject* mesh_triangles_near(NativeMesh* self, PyObject* args) {
    Point at;
    double metres;
    IntList found = {0};
    if (!PyArg_ParseTuple(args, "(dd)d", &at.x, &at.y, &metres)) return NULL;
    bool is_complete = triangles_near(&self->search.mesh, at, metres, &found);
    return to_python(found, is_complete);
}

static PyObject* mesh_nearest_in(NativeMesh* self, PyObject* args) {
    int triangle;
    Point at;
    if (!PyArg_ParseTuple(args, "i(dd)", &triangle, &at.x, &at.y)) return NULL;
    if (!are_within(&triangle, 1, 0, self->search.mesh.triangle_count)) {
        return PyErr_Format(PyExc_ValueError, "there is no triangle %d", triangle);
    }
    Point nearest = nearest_in(&self->search.mesh, triangle, at);
    return Py_BuildValue("dd", nearest.x, nearest.y);
}

static PyObject* mesh_corners_seen(NativeMesh* self, PyObject* args) {
    Point at;
    double horizon;
    Sight* sight = &self->search.other_sight;
    if (!PyArg_ParseTuple(args, "(dd)d", &at.x, &at.y, &horizon)) return NULL;
    if (!look_from(&self->search.mesh, sight, at, horizon)) return NULL;
    return PyBytes_FromStringAndSize((const char*)sight->corners.items, sight->corners.count * (Py_ssize_t)sizeof(int));
}

static bool find_for(Search* search, PyObject* args, bool is_directed, Link* best) {
    Point start, end;
    double horizon;
    PyObject* seen;
    if (!PyArg_ParseTuple(args, "(dd)(dd)Sd", &start.x, &start.y, &end.x, &end.y, &seen, &horizon)) return false;
    const int* corners = (const void*)PyBytes_AS_STRING(seen);
    Py_ssize_t count = PyBytes_GET_SIZE(seen) / (Py_ssize_t)sizeof(int);
    if (count > search->mesh.point_count || !are_within(corners, count, 0, search->mesh.point_count)) {
        PyErr_SetString(PyExc_ValueError, "these corners are of another mesh");
        return false;
    }
    return begin(search, start, horizon, is_directed ? &end : NULL) && find(search, end, corners, (int)count, best);
}

static PyObject* mesh_metres(NativeMesh* self, PyObject* args) {
    Link best;
    return find_for(&self->search, args, false, &best) ? PyFloat_FromDouble(best.metres) : NULL;
}

static PyObject* mesh_path(NativeMesh* self, PyObject* args) {
    Link best;
    IntList corners = {0};
    if (!find_for(&self->search, args, true, &best)) return NULL;
    int corner = best.corner;
    while (corner != NONE && APPEND(corners, corner)) corner = self->search.visits[corner].came_from;
    PyObject* list = to_python(corners, corner == NONE);
    return list == NULL ? NULL : Py_BuildValue("dN", best.metres, list);
}

static PyMethodDef mesh_methods[] = {
    {"triangles_near", (PyCFunction)mesh_triangles_near, METH_VARARGS, NULL},
    {"nearest_in", (PyCFunction)mesh_nearest_in, METH_VARARGS, NULL},
    {"corners_seen", (PyCFunction)mesh_corners_seen, METH_VARARGS, NULL},
    {"metres", (PyCFunction)mesh_metres, METH_VARARGS, NULL},
    {"path", (PyCFunction)mesh_path, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyType_Slot mesh_slots[] = {
    {Py_tp_new, (void*)mesh_new},
    {Py_tp_dealloc, (void*)mesh_dealloc},
    {Py_tp_methods, mesh_methods},
    {0, NULL},
};

static PyType_Spec mesh_spec = {
    "volition.world.navigation.native_mesh.NativeMesh", sizeof(NativeMesh), 0,
    Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE,      mesh_slots,
};

static int add_mesh_type(PyObject* module) {
    PyObject* type = PyType_FromSpec(&mesh_spec);
    int result = type != NULL ? PyModule_AddObjectRef(module, "NativeMesh", type) : -1;
    Py_XDECREF(type);
    return result;
}

static PyModuleDef_Slot module_slots[] = {{Py_mod_exec, (void*)add_mesh_type}, {0, NULL}};

static PyModuleDef module_definition = {
    PyModuleDef_HEAD_INIT, "native_mesh", "Queries across a navigation mesh.", 0, NULL, module_slots, NULL, NULL, NULL,
};

PyMODINIT_FUNC PyInit_native_mesh(void) { return PyModuleDef_Init(&module_definition); }
