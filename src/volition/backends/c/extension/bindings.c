/* A loaded brain with the Python objects that go with it, and small helpers for those objects.
 *
 * Here and in the other files, a function that returns false or NULL has set a Python exception.
 */

#define ITEM PyTuple_GET_ITEM

#if PY_VERSION_HEX < 0x030D0000
#define PyObject_GetOptionalAttr _PyObject_LookupAttr
#endif

/* clang-format off */

/* The slots of MindState and MindCore that a decision uses. They are reached by their offsets, as looking them up
 * by name would take a third of a decision's time. */
enum {
    STATE_SEED, STATE_DRAWS, STATE_CONTEXT_PARAMS, STATE_COOLDOWNS, STATE_ACTION, STATE_TARGET, STATE_STARTED_AT,
    STATE_RANK, STATE_MANNER, STATE_LINGERING, STATE_ANNOUNCE, STATE_NOW, STATE_MEMORY, STATE_TEAM, STATE_SLOT_COUNT
};
static const char* const STATE_SLOTS[STATE_SLOT_COUNT] = {
    "seed", "draws", "context_params", "cooldowns", "action", "target", "started_at",
    "rank", "manner", "lingering", "announce", "now", "memory", "team",
};

enum {
    CORE_STATE, CORE_LISTENER, CORE_STRICT, CORE_READERS, CORE_PARAM_VALUES, CORE_CLOCKLESS, CORE_MEMBERSHIP,
    CORE_COMMIT_RULES, CORE_SLOT_COUNT
};
static const char* const CORE_SLOTS[CORE_SLOT_COUNT] = {
    "state", "listener", "strict", "readers", "param_values", "clockless", "membership", "commit_rules",
};

#define SLOT_AT(object, offset) (*(PyObject**)((char*)(object) + (offset)))
#define STATE(runtime, state, name) SLOT_AT(state, (runtime)->state_offsets[STATE_##name])
#define CORE_SLOT(runtime, core, name) SLOT_AT(core, (runtime)->core_offsets[CORE_##name])

/* Other attributes and methods, which are looked up by name. */
enum {
    DECIDE, TIDY_UP, START, RECALL, OTHERS, CELLS, TARGETS, HOLDS_OBJECTS, ID, MATCHES, DATA, EXPIRED, MEASURE,
    VALUES, RANGES, LISTS, PARAMS, NAME_COUNT
};
static const char* const NAMES[NAME_COUNT] = {
    "decide", "tidy_up", "start", "recall", "others", "cells", "targets", "holds_objects", "id", "matches", "_data",
    "expired", "measure", "values", "ranges", "lists", "params",
};

/* clang-format on */

/* The fields of the named tuples that come from Python. */
enum { SOURCE_NAME, SOURCE_PATH, SOURCE_INPUT_PATHS, SOURCE_POSITIONS, SOURCE_READ };
enum { READER_SOURCE, READER_FUNCTION };
enum { KEY_ID, KEY_TARGET, KEY_RESTORED, KEY_ROW, KEY_FIELDS };
enum { OPTION_AMONG, OPTION_DEADLINE, OPTION_INERTIA, OPTION_SELECT, OPTION_TOP };

typedef struct Scratch Scratch;

/* `Bindings`, in native_evaluator.py, says what each of the Python objects is. */
typedef struct Runtime {
    PyObject ob_base;
    VolBrain* brain;
    Scratch* spare;
    PyObject* names[NAME_COUNT];
    PyTypeObject* core_type;
    Py_ssize_t state_offsets[STATE_SLOT_COUNT], core_offsets[CORE_SLOT_COUNT];

    PyObject* bindings; /* It keeps all that follows alive. */
    PyObject *action_names, *action_indexes, *data, *sources, *reader_bindings, *param_names, *team_names;
    PyObject* cells[CELL_KIND_COUNT];
    PyObject *targets_in, *params_in, *answer, *options_for, *follow, *id_of;
    PyObject *absent, *no_params, *plain_options, *manners, *selections;
    PyTypeObject *state_type, *key_type, *choice_type, *choice_with_data_type;
} Runtime;

static bool find_offsets(PyTypeObject* type, const char* const* names, int count, Py_ssize_t* offsets) {
    for (int i = 0; i < count; ++i) {
        PyObject* found = PyObject_GetAttrString((PyObject*)type, names[i]);
        if (found == NULL) return false;
        PyMemberDef* member = Py_IS_TYPE(found, &PyMemberDescr_Type) ? ((PyMemberDescrObject*)found)->d_member : NULL;
        offsets[i] = member != NULL && member->type == T_OBJECT_EX ? member->offset : 0;
        Py_DECREF(found);
        if (offsets[i] == 0) {
            PyErr_Format(PyExc_TypeError, "%s.%s is not a slot", type->tp_name, names[i]);
            return false;
        }
    }
    return true;
}

/* MindCore lies in a higher layer than the evaluator, so its type is learnt from the first mind. */
static bool bind_core_type(Runtime* runtime, PyTypeObject* type) {
    Py_CLEAR(runtime->core_type);
    if (!find_offsets(type, CORE_SLOTS, CORE_SLOT_COUNT, runtime->core_offsets)) return false;
    runtime->core_type = (PyTypeObject*)Py_NewRef(type);
    return true;
}

static bool bind(Runtime* r, PyObject* bindings) {
    r->bindings = Py_NewRef(bindings);
    for (int i = 0; i < NAME_COUNT; ++i) {
        if ((r->names[i] = PyUnicode_InternFromString(NAMES[i])) == NULL) return false;
    }
    return PyArg_UnpackTuple(bindings, "Runtime", 25, 25, &r->action_names, &r->action_indexes, &r->data, &r->sources,
                             &r->reader_bindings, &r->param_names, &r->team_names, &r->cells[CELL_TIMER],
                             &r->cells[CELL_OF_MIND], &r->cells[CELL_OF_TARGET], &r->targets_in, &r->params_in,
                             &r->answer, &r->options_for, &r->follow, &r->id_of, &r->absent, &r->no_params,
                             &r->plain_options, &r->manners, &r->selections, &r->state_type, &r->key_type,
                             &r->choice_type, &r->choice_with_data_type) &&
           find_offsets(r->state_type, STATE_SLOTS, STATE_SLOT_COUNT, r->state_offsets);
}

/* ---- Helpers ---- */

/* So that tracemalloc sees the runtime's memory. */
static void* allocate_with_python(size_t size, void* user_data) {
    (void)user_data;
    return PyMem_Malloc(size);
}

static void release_with_python(void* memory, void* user_data) {
    (void)user_data;
    PyMem_Free(memory);
}

static void set_slot(PyObject** slot, PyObject* value) { Py_XSETREF(*slot, Py_NewRef(value)); }

/* The same for a new reference, which may be the NULL of a failed call. */
static bool give_slot(PyObject** slot, PyObject* value) {
    if (value != NULL) Py_XSETREF(*slot, value);
    return value != NULL;
}

/* Calls a method by its interned name. The format must be that of a tuple, as Py_BuildValue takes it. */
static PyObject* call_method(PyObject* object, PyObject* name, const char* format, ...) {
    va_list values;
    va_start(values, format);
    PyObject* arguments = Py_VaBuildValue(format, values);
    va_end(values);
    PyObject* method = arguments != NULL ? PyObject_GetAttr(object, name) : NULL;
    PyObject* result = method != NULL ? PyObject_Call(method, arguments, NULL) : NULL;
    Py_XDECREF(method);
    Py_XDECREF(arguments);
    return result;
}

/* Returns a named tuple, as `tuple.__new__(type, fields)` does. */
static PyObject* new_named_tuple(PyTypeObject* type, PyObject* const* fields, int count) {
#if PY_VERSION_HEX >= 0x030E0000 /* From 3.14, a tuple has a cached hash, which only `tuple.__new__` sets up. */
    PyObject* tuple = PyTuple_New(count);
#else
    PyObject* tuple = type->tp_alloc(type, count);
#endif
    for (int i = 0; i < count && tuple != NULL; ++i) PyTuple_SET_ITEM(tuple, i, Py_NewRef(fields[i]));
#if PY_VERSION_HEX >= 0x030E0000
    PyObject* arguments = tuple != NULL ? Py_BuildValue("(N)", tuple) : NULL;
    tuple = arguments != NULL ? PyTuple_Type.tp_new(type, arguments, NULL) : NULL;
    Py_XDECREF(arguments);
#endif
    return tuple;
}

/* Returns whether an object is a float, a bool or an int that a double can hold. It sets no exception. */
static bool as_plain_number(PyObject* object, double* number) {
    if (PyFloat_CheckExact(object)) {
        *number = PyFloat_AS_DOUBLE(object);
    } else if (PyLong_CheckExact(object) || PyBool_Check(object)) {
        int overflow;
        *number = (double)PyLong_AsLongLongAndOverflow(object, &overflow);
        return overflow == 0;
    } else if (PyFloat_Check(object) &&
               Py_TYPE(object)->tp_as_number->nb_float == PyFloat_Type.tp_as_number->nb_float) {
        *number = PyFloat_AS_DOUBLE(object);
    } else {
        return false;
    }
    return true;
}

/* Takes a new reference or NULL, and returns its number. After a failure, an exception is set. */
static double take_number(PyObject* object) {
    double number = object != NULL ? PyFloat_AsDouble(object) : VOL_MISSING;
    Py_XDECREF(object);
    return number;
}

/* Returns the position of a text in a tuple, or else the tuple's last. */
static int position_in(PyObject* texts, PyObject* text) {
    int last = (int)PyTuple_GET_SIZE(texts) - 1;
    for (int i = 0; i < last; ++i) {
        if (ITEM(texts, i) == text || PyObject_RichCompareBool(ITEM(texts, i), text, Py_EQ) > 0) return i;
    }
    return last;
}

/* Returns VOL_NONE for None, and for a name that the brain lacks. */
static int action_index_of(const Runtime* runtime, PyObject* name) {
    PyObject* index = name == Py_None ? NULL : PyDict_GetItemWithError(runtime->action_indexes, name);
    return index != NULL ? (int)PyLong_AsLong(index) : VOL_NONE;
}

static PyObject* action_name_of(const Runtime* runtime, int action) {
    return action == VOL_NONE ? Py_None : ITEM(runtime->action_names, action);
}
