/* The C runtime as a CPython extension.
 *
 * The runtime chooses. A mind's state stays in its Python `MindState`, so that everything else in Volition treats
 * minds of both back ends alike. The code here handles the usual cases of reading a context and of updating that
 * state, and calls the Python that the other back end uses for all others. So the two give the same errors.
 */

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <structmember.h>

#include "../runtime/volition.c"

#include "bindings.c"
#include "context.c"
#include "state.c"

/* ---- One call ---- */

/* Returns the evaluator's spare scratch, or a new one if a decision that is under way has that. */
static bool begin_call(Call* call, Runtime* runtime, PyObject* state) {
    memset(call, 0, sizeof *call);
    if (!Py_IS_TYPE(state, runtime->state_type)) {
        PyErr_SetString(PyExc_TypeError, "expected a MindState");
        return false;
    }
    call->runtime = runtime;
    call->scratch = runtime->spare != NULL ? runtime->spare : new_scratch(runtime->brain);
    runtime->spare = NULL;
    if (call->scratch == NULL) return false;
    call->state = Py_NewRef(state);
    return true;
}

static void end_call(Call* call) {
    Runtime* runtime = call->runtime;
    for (int i = 0; i < runtime->brain->list_count; ++i) Py_CLEAR(call->scratch->tables[i + 1].targets);
    if (runtime->spare == NULL) {
        runtime->spare = call->scratch;
    } else {
        free_scratch(call->scratch, runtime->brain);
    }
    Py_DECREF(call->state);
    Py_XDECREF(call->readers);
    Py_XDECREF(call->rules);
    Py_XDECREF(call->context_params);
    Py_XDECREF(call->running_key);
}

/* ---- decide ---- */

enum { CORE, CONTEXT, NOW, AMONG, BUDGET, INERTIA, SELECT, TOP, DECIDE_ARGUMENTS };

/* Returns the game time as a float or None, if it needs no check, warning or step back. Else returns NULL. */
static PyObject* usual_time(Runtime* runtime, PyObject* state, PyObject* now) {
    if (now == Py_None) return runtime->brain->needs_time ? NULL : Py_NewRef(now);
    double seconds;
    PyObject* last = STATE(runtime, state, NOW);
    if (!as_plain_number(now, &seconds) || PyBool_Check(now) || !is_finite(seconds)) return NULL;
    if (!PyFloat_Check(last) || seconds < PyFloat_AS_DOUBLE(last)) return NULL;
    return PyFloat_CheckExact(now) ? Py_NewRef(now) : PyFloat_FromDouble(seconds);
}

static PyObject* options_of(Runtime* runtime, PyObject* const* args) {
    if (args[AMONG] == Py_None && args[BUDGET] == Py_None && args[INERTIA] == Py_True && args[SELECT] == Py_None &&
        args[TOP] == Py_None) {
        return Py_NewRef(runtime->plain_options);
    }
    return PyObject_Vectorcall(runtime->options_for, args + AMONG, DECIDE_ARGUMENTS - AMONG, NULL);
}

static PyObject* decide_with(Call* call, PyObject* core, PyObject* context, PyObject* now, PyObject* options) {
    Runtime* runtime = call->runtime;
    int strict = PyObject_IsTrue(CORE_SLOT(runtime, core, STRICT));
    call->strict = strict > 0;
    call->readers = Py_NewRef(CORE_SLOT(runtime, core, READERS));
    call->rules = Py_NewRef(CORE_SLOT(runtime, core, COMMIT_RULES));
    if (strict < 0 || !read_context(call, context)) return NULL;
    if (now != Py_None) set_slot(&STATE(runtime, call->state, NOW), now);

    Decision decision;
    PyObject* params = CORE_SLOT(runtime, core, PARAM_VALUES);
    if (!choose_for(call, now, options, params, &decision)) return NULL;
    set_slot(&CORE_SLOT(runtime, core, CLOCKLESS), now == Py_None ? Py_True : Py_False);
    return commit_to_state(call, core, now, decision);
}

/* Does what MindCore.decide does. It leaves a decision to that if a recorder listens, or the time is unusual. */
static PyObject* runtime_decide(Runtime* runtime, PyObject* const* args, Py_ssize_t count) {
    if (count != DECIDE_ARGUMENTS) return PyErr_Format(PyExc_TypeError, "expected %d arguments", DECIDE_ARGUMENTS);
    PyObject* core = args[CORE];
    if (!Py_IS_TYPE(core, runtime->core_type) && !bind_core_type(runtime, Py_TYPE(core))) return NULL;
    PyObject* state = CORE_SLOT(runtime, core, STATE);
    bool is_usual = CORE_SLOT(runtime, core, LISTENER) == Py_None && Py_IS_TYPE(state, runtime->state_type);
    PyObject* now = is_usual ? usual_time(runtime, state, args[NOW]) : NULL;
    if (now == NULL)
        return PyErr_Occurred() ? NULL : PyObject_VectorcallMethod(runtime->names[DECIDE], args, count, NULL);

    Call call;
    PyObject* choice = NULL;
    Py_INCREF(runtime); /* A reader may give the mind another brain. */
    if (begin_call(&call, runtime, state)) {
        PyObject* options = options_of(runtime, args);
        if (options != NULL) choice = decide_with(&call, core, args[CONTEXT], now, options);
        Py_XDECREF(options);
        end_call(&call);
    }
    Py_DECREF(now);
    Py_DECREF(runtime);
    return choice;
}

/* ---- choose ---- */

static PyObject* runtime_choose(Runtime* runtime, PyObject* args) {
    PyObject *state, *readings, *now, *options, *params, *fields = NULL;
    Call call;
    Decision decision;
    if (!PyArg_ParseTuple(args, "OOOOO", &state, &readings, &now, &options, &params)) return NULL;
    if (!begin_call(&call, runtime, state)) return NULL;
    if (copy_readings(&call, readings) && choose_for(&call, now, options, params, &decision)) {
        fields =
            Py_BuildValue("OidNOOO", action_name_of(runtime, decision.place.action), decision.place.row, decision.score,
                          PyLong_FromDouble(decision.rank), ITEM(runtime->manners, decision.manner),
                          decision.drew ? Py_True : Py_False, decision.timed_out ? Py_True : Py_False);
    }
    end_call(&call);
    return fields;
}

/* ---- The type and the module ---- */

static PyObject* runtime_new(PyTypeObject* type, PyObject* args, PyObject* keywords) {
    const char* bytes;
    Py_ssize_t size;
    PyObject* bindings;
    (void)keywords;
    if (!PyArg_ParseTuple(args, "y#O!", &bytes, &size, &PyTuple_Type, &bindings)) return NULL;
    Runtime* runtime = (Runtime*)type->tp_alloc(type, 0);
    if (runtime == NULL) return NULL;
    VolAllocator allocator = {allocate_with_python, release_with_python, NULL};
    VolStatus status = vol_brain_load(bytes, (size_t)size, &allocator, &runtime->brain);
    if (status != VOL_OK) {
        PyErr_SetString(status == VOL_OUT_OF_MEMORY ? PyExc_MemoryError : PyExc_ValueError, vol_status_text(status));
    } else if (bind(runtime, bindings) && (runtime->spare = new_scratch(runtime->brain)) != NULL) {
        return (PyObject*)runtime;
    }
    Py_DECREF(runtime);
    return NULL;
}

/* Like a tuple, a runtime needs no tp_clear: any circle through it also runs through something that can change. */
static int runtime_traverse(Runtime* runtime, visitproc visit, void* arg) {
    Py_VISIT(Py_TYPE(runtime));
    Py_VISIT(runtime->bindings);
    Py_VISIT(runtime->core_type);
    return 0;
}

static void runtime_dealloc(Runtime* runtime) {
    PyTypeObject* type = Py_TYPE(runtime);
    PyObject_GC_UnTrack(runtime);
    if (runtime->spare != NULL) free_scratch(runtime->spare, runtime->brain);
    vol_brain_destroy(runtime->brain);
    for (int i = 0; i < NAME_COUNT; ++i) Py_XDECREF(runtime->names[i]);
    Py_XDECREF(runtime->bindings);
    Py_XDECREF(runtime->core_type);
    type->tp_free(runtime);
    Py_DECREF(type);
}

static PyMethodDef runtime_methods[] = {
    {"decide", (PyCFunction)(void (*)(void))runtime_decide, METH_FASTCALL, NULL},
    {"choose", (PyCFunction)runtime_choose, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyType_Slot runtime_slots[] = {
    {Py_tp_new, (void*)runtime_new},
    {Py_tp_traverse, (void*)runtime_traverse},
    {Py_tp_dealloc, (void*)runtime_dealloc},
    {Py_tp_methods, runtime_methods},
    {0, NULL},
};

static PyType_Spec runtime_spec = {
    "volition.backends.c.extension_module.Runtime",
    sizeof(Runtime),
    0,
    Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_IMMUTABLETYPE,
    runtime_slots,
};

static int add_runtime_type(PyObject* module) {
    PyObject* type = PyType_FromSpec(&runtime_spec);
    int result = type != NULL ? PyModule_AddObjectRef(module, "Runtime", type) : -1;
    Py_XDECREF(type);
    return result;
}

static PyModuleDef_Slot module_slots[] = {{Py_mod_exec, (void*)add_runtime_type}, {0, NULL}};

static PyModuleDef module_definition = {
    PyModuleDef_HEAD_INIT, "extension_module", "Volition's C runtime.", 0, NULL, module_slots, NULL, NULL, NULL,
};

PyMODINIT_FUNC PyInit_extension_module(void) { return PyModuleDef_Init(&module_definition); }
