/* Read a decision's inputs from the game's objects into the arrays of a VolContext. */

/* The values of the context, as one row, or those of a list's targets. A row is laid out as in VolTargets. */
typedef struct Table {
    double* rows;
    VolRange* ranges;
    bool has_ranges; /* Whether `ranges` is in use in this decision */
    Py_ssize_t width, count, capacity;
    PyObject* targets; /* A tuple, during a decision */
} Table;

/* The memory of one decision. It grows to fit, and is kept for the next. */
struct Scratch {
    VolWorkspace* workspace;
    Table* tables; /* The context's, and then each list's */
    VolTargets* lists;
    bool* among;
    PyObject** raw_values; /* Of the row that is being read */
};

/* All that one decision holds. A reader may start another decision, which has a Call of its own. */
typedef struct Call {
    Runtime* runtime;
    Scratch* scratch;
    PyObject *state, *readers, *rules, *context_params, *running_key; /* Owned */
    PyObject *context, *readings, *options;                           /* Borrowed from the arguments */
    bool strict;
    Place running;
} Call;

static void free_scratch(Scratch* scratch, const VolBrain* brain) {
    for (int i = 0; i <= brain->list_count; ++i) {
        PyMem_Free(scratch->tables[i].rows);
        PyMem_Free(scratch->tables[i].ranges);
    }
    vol_workspace_destroy(scratch->workspace);
    PyMem_Free(scratch);
}

static void lay_out_scratch(Scratch* scratch, const VolBrain* brain, Arena* arena) {
    int widest = 0;
    for (int list = VOL_NONE; list < brain->list_count; ++list)
        widest = Py_MAX(widest, source_of(brain, list)->input_count);
    TAKE_ARRAY(arena, 1, Scratch);
    scratch->tables = TAKE_ARRAY(arena, brain->list_count + 1, Table);
    scratch->lists = TAKE_ARRAY(arena, brain->list_count, VolTargets);
    scratch->among = TAKE_ARRAY(arena, brain->action_count, bool);
    scratch->raw_values = TAKE_ARRAY(arena, widest, PyObject*);
}

static Scratch* new_scratch(const VolBrain* brain) {
    Scratch unplaced;
    Arena needed = {NULL, 0};
    lay_out_scratch(&unplaced, brain, &needed);
    Scratch* scratch = allocate(&brain->allocator, needed.size);
    if (scratch == NULL) return (Scratch*)PyErr_NoMemory();
    Arena arena = {(char*)scratch, 0};
    lay_out_scratch(scratch, brain, &arena);
    for (int i = 0; i <= brain->list_count; ++i) scratch->tables[i].width = source_of(brain, i - 1)->input_count;
    return scratch;
}

/* Empties a table, and makes room for a number of rows. */
static bool reset_table(Table* table, Py_ssize_t count) {
    table->has_ranges = false;
    table->count = count;
    if (count <= table->capacity) return true;
    PyMem_Free(table->rows);
    PyMem_Free(table->ranges);
    table->ranges = NULL;
    table->rows = PyMem_Calloc((size_t)count, (size_t)(table->width + 1) * sizeof(double));
    table->capacity = table->rows != NULL ? count : 0;
    return table->rows != NULL || PyErr_NoMemory();
}

static double* values_of_row(const Table* table, Py_ssize_t row) { return table->rows + row * (table->width + 1) + 1; }

/* Stores one row of numbers from Python. `ranges` is None, NULL, or a dict of ranges by column. */
static bool store_row(Table* table, Py_ssize_t row, PyObject* values, PyObject* ranges) {
    Py_ssize_t count = PySequence_Size(values), position = 0;
    for (Py_ssize_t i = 0; i < Py_MIN(count, table->width) && !PyErr_Occurred(); ++i) {
        values_of_row(table, row)[i] = take_number(PySequence_GetItem(values, i));
    }
    PyObject *key, *range;
    while (!PyErr_Occurred() && ranges != NULL && PyDict_Next(ranges, &position, &key, &range)) {
        if (table->ranges == NULL) table->ranges = PyMem_New(VolRange, (size_t)(table->capacity * table->width));
        if (table->ranges == NULL) return PyErr_NoMemory();
        if (!table->has_ranges) memset(table->ranges, 0, (size_t)(table->count * table->width) * sizeof(VolRange));
        table->has_ranges = true;
        VolRange* own = &table->ranges[row * table->width + PyLong_AsSsize_t(key)];
        PyArg_ParseTuple(range, "dd", &own->low, &own->high);
    }
    return !PyErr_Occurred();
}

/* ---- From a context ---- */

/* Returns whether `follow` would ask an object for an attribute first. */
static bool is_read_by_attribute(PyObject* object) {
    PyTypeObject* type = Py_TYPE(object);
    bool has_keys = type->tp_as_mapping != NULL && type->tp_as_mapping->mp_subscript != NULL;
    return !PyType_HasFeature(type, Py_TPFLAGS_MAPPING) && (!has_keys || PyTuple_Check(object));
}

/* Does what `context.follow` does. A path has two texts for each step: all that is left of it, and that step. */
static PyObject* follow_path(const Runtime* runtime, PyObject* source, PyObject* path, Py_ssize_t step) {
    PyObject *rest = ITEM(path, step), *first = ITEM(path, step + 1), *found = NULL;
    bool is_last = step + 2 == PyTuple_GET_SIZE(path);
    if (PyDict_CheckExact(source)) {
        if ((found = PyDict_GetItemWithError(source, rest)) != NULL) return Py_NewRef(found);
        if (!is_last && !PyErr_Occurred()) found = Py_XNewRef(PyDict_GetItemWithError(source, first));
        if (found == NULL) return PyErr_Occurred() ? NULL : Py_NewRef(runtime->absent);
    } else if (is_read_by_attribute(source)) {
        if (PyObject_GetOptionalAttr(source, first, &found) < 0) return NULL;
        if (found == NULL && !PySequence_Check(source)) return Py_NewRef(runtime->absent);
    }
    if (found == NULL) return PyObject_CallFunctionObjArgs(runtime->follow, source, rest, NULL);
    if (is_last || found == Py_None) return found;
    Py_SETREF(found, follow_path(runtime, found, path, step + 2));
    return found;
}

/* Returns whether a value needs no check or warning. `positions` is None, or has those of a `one_of`. */
static bool as_usual_value(const Call* call, PyObject* raw, PyObject* positions, double* value) {
    if (raw == Py_None) {
        *value = VOL_MISSING;
    } else if (positions != Py_None) {
        PyObject* position = PyUnicode_CheckExact(raw) ? PyDict_GetItem(positions, raw) : NULL;
        return position != NULL && as_plain_number(position, value);
    } else if (!as_plain_number(raw, value)) {
        return false;
    }
    return !(call->strict && is_missing(*value));
}

/* Has Python make numbers of a row's raw values, or raise the error that they call for. */
static bool convert_row(Call* call, int table, Py_ssize_t row, PyObject* object, Py_ssize_t count) {
    PyObject* raw = PyTuple_New(count);
    if (raw == NULL) return false;
    for (Py_ssize_t i = 0; i < count; ++i) PyTuple_SET_ITEM(raw, i, Py_NewRef(call->scratch->raw_values[i]));
    PyObject* read = ITEM(ITEM(call->runtime->sources, table), SOURCE_READ);
    PyObject* found = PyObject_CallFunction(read, "OON", object, call->strict ? Py_True : Py_False, raw);
    bool is_stored = found != NULL && store_row(&call->scratch->tables[table], row, ITEM(found, 0), ITEM(found, 1));
    Py_XDECREF(found);
    return is_stored;
}

static bool read_row(Call* call, int table, Py_ssize_t row, PyObject* object) {
    PyObject* source = ITEM(call->runtime->sources, table);
    PyObject *paths = ITEM(source, SOURCE_INPUT_PATHS), *positions = ITEM(source, SOURCE_POSITIONS);
    PyObject** raw = call->scratch->raw_values;
    double* values = values_of_row(&call->scratch->tables[table], row);
    Py_ssize_t width = PyTuple_GET_SIZE(paths), count = 0;
    bool is_usual = true;
    for (; count < width && (raw[count] = follow_path(call->runtime, object, ITEM(paths, count), 0)) != NULL; ++count) {
        is_usual &= as_usual_value(call, raw[count], ITEM(positions, count), &values[count]);
    }
    bool is_read = count == width && (is_usual || convert_row(call, table, row, object, count));
    while (count > 0) Py_DECREF(raw[--count]);
    return is_read;
}

/* The list is copied, so that the game may change it while its targets are read. */
static bool read_list(Call* call, int index) {
    Runtime* runtime = call->runtime;
    Table* table = &call->scratch->tables[index];
    PyObject* source = ITEM(runtime->sources, index);
    PyObject* found = follow_path(runtime, call->context, ITEM(source, SOURCE_PATH), 0);
    if (found == NULL) return false;
    if (PyList_CheckExact(found) || PyTuple_CheckExact(found)) {
        table->targets = PySequence_Tuple(found);
    } else {
        table->targets = PyObject_CallFunctionObjArgs(runtime->targets_in, call->context, ITEM(source, SOURCE_NAME),
                                                      found, call->strict ? Py_True : Py_False, NULL);
    }
    Py_DECREF(found);
    if (table->targets == NULL || !reset_table(table, PyTuple_GET_SIZE(table->targets))) return false;
    for (Py_ssize_t row = 0; row < table->count; ++row) {
        if (!read_row(call, index, row, ITEM(table->targets, row))) return false;
    }
    return true;
}

static bool read_context(Call* call, PyObject* context) {
    Runtime* runtime = call->runtime;
    call->context = context;
    if (!reset_table(&call->scratch->tables[0], 1) || !read_row(call, 0, 0, context)) return false;
    for (int i = 1; i <= runtime->brain->list_count; ++i) {
        if (!read_list(call, i)) return false;
    }
    if (runtime->params_in == Py_None) return give_slot(&call->context_params, Py_NewRef(runtime->no_params));
    return give_slot(&call->context_params, PyObject_CallOneArg(runtime->params_in, context));
}

/* ---- From a `Readings`, which Python has made ---- */

static bool copy_rows(Table* table, PyObject* rows) {
    PyObject *targets, *values, *ranges;
    if (rows == NULL || !PyArg_ParseTuple(rows, "OOO!", &targets, &values, &PyDict_Type, &ranges)) return false;
    if ((table->targets = PySequence_Tuple(targets)) == NULL) return false;
    bool is_copied = reset_table(table, PyTuple_GET_SIZE(table->targets));
    for (Py_ssize_t row = 0; row < table->count && is_copied; ++row) {
        PyObject* key = PyLong_FromSsize_t(row);
        PyObject* own = key != NULL ? PyObject_GetItem(values, key) : NULL;
        is_copied = own != NULL && store_row(table, row, own, PyDict_GetItem(ranges, key));
        Py_XDECREF(key);
        Py_XDECREF(own);
    }
    return is_copied;
}

static bool copy_readings(Call* call, PyObject* readings) {
    Runtime* runtime = call->runtime;
    Table* tables = call->scratch->tables;
    PyObject *values = NULL, *ranges = NULL, *lists = NULL;
    call->readings = readings;
    bool is_copied = (values = PyObject_GetAttr(readings, runtime->names[VALUES])) != NULL &&
                     (ranges = PyObject_GetAttr(readings, runtime->names[RANGES])) != NULL &&
                     (lists = PyObject_GetAttr(readings, runtime->names[LISTS])) != NULL &&
                     give_slot(&call->context_params, PyObject_GetAttr(readings, runtime->names[PARAMS])) &&
                     reset_table(&tables[0], 1) && store_row(&tables[0], 0, values, ranges);
    for (int i = 1; i <= runtime->brain->list_count && is_copied; ++i) {
        PyObject* rows = PyObject_GetItem(lists, ITEM(ITEM(runtime->sources, i), SOURCE_NAME));
        is_copied = copy_rows(&tables[i], rows);
        Py_XDECREF(rows);
    }
    Py_XDECREF(values);
    Py_XDECREF(ranges);
    Py_XDECREF(lists);
    return is_copied;
}

/* ---- Readers and functions ---- */

static PyObject* target_at(const Call* call, int list, int row) {
    return ITEM(call->scratch->tables[list + 1].targets, row);
}

/* Takes a new reference to a `Measure` or NULL, and returns its value. */
static double take_measure(PyObject* measure, VolRange* range) {
    if (measure == NULL) return VOL_MISSING;
    double value = PyFloat_AsDouble(ITEM(measure, 0));
    if (ITEM(measure, 1) != Py_None) PyArg_ParseTuple(ITEM(measure, 1), "dd", &range->low, &range->high);
    Py_DECREF(measure);
    return value;
}

/* A VolReader. Once an exception is set, no more of the game's code is called, and the decision is thrown away. */
static double call_reader(void* user_data, int reader, int list, int row, VolRange* range) {
    Call* call = user_data;
    Runtime* runtime = call->runtime;
    PyObject* source = ITEM(ITEM(runtime->reader_bindings, reader), READER_SOURCE);
    PyObject* function = ITEM(ITEM(runtime->reader_bindings, reader), READER_FUNCTION);
    if (PyErr_Occurred()) return VOL_MISSING;
    if (call->readings != NULL) {
        PyObject* among = list == VOL_NONE ? Py_None : ITEM(ITEM(runtime->sources, list + 1), SOURCE_NAME);
        return take_measure(call_method(call->readings, runtime->names[MEASURE], "(OOi)", source, among, row), range);
    }

    bool is_input = function == Py_None;
    function = is_input ? PyObject_GetItem(call->readers, source) : Py_NewRef(function);
    if (function == NULL) return VOL_MISSING;
    PyObject* arguments[2] = {call->context, list == VOL_NONE ? NULL : target_at(call, list, row)};
    PyObject* raw = PyObject_Vectorcall(function, arguments, list == VOL_NONE ? 1 : 2, NULL);
    Py_DECREF(function);
    if (raw == NULL) return VOL_MISSING;

    double value;
    if (runtime->brain->readers[reader].input.value_count == 0 && as_plain_number(raw, &value) && !is_missing(value)) {
        value = is_input ? value : clamp_to_unit(value);
    } else {
        PyObject* strict = call->strict ? Py_True : Py_False;
        value = take_measure(PyObject_CallFunctionObjArgs(runtime->answer, source, raw, strict, NULL), range);
    }
    Py_DECREF(raw);
    return value;
}
