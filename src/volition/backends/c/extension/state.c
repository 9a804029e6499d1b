/* Put a Python mind's state to the runtime, and write the decision back.
 *
 * Any call into Python may run the game's code, which may change the state. So a slot's value is either used at
 * once, or held by a new reference.
 */

/* ---- Targets ---- */

/* Does what `target_identity.id_of` does. */
static PyObject* id_of_target(const Runtime* runtime, PyObject* target) {
    PyObject* found = NULL;
    if (PyDict_CheckExact(target)) {
        found = PyDict_GetItemWithError(target, runtime->names[ID]);
        return found == NULL && PyErr_Occurred() ? NULL : Py_NewRef(found != NULL ? found : Py_None);
    }
    if (!is_read_by_attribute(target) || PySequence_Check(target) || PyIndex_Check(target)) {
        return PyObject_CallOneArg(runtime->id_of, target);
    }
    if (PyObject_GetOptionalAttr(target, runtime->names[ID], &found) < 0) return NULL;
    if (found == NULL || PyCallable_Check(found)) Py_XSETREF(found, Py_NewRef(Py_None));
    return found;
}

/* Does what `TargetKey.of` does. */
static PyObject* key_of_target(const Runtime* runtime, PyObject* target, int row) {
    PyObject* id = id_of_target(runtime, target);
    PyObject* position = id != NULL ? PyLong_FromLong(row) : NULL;
    PyObject* fields[KEY_FIELDS] = {id, id == Py_None ? target : Py_None, Py_False, position};
    PyObject* key = position != NULL ? new_named_tuple(runtime->key_type, fields, KEY_FIELDS) : NULL;
    Py_XDECREF(id);
    Py_XDECREF(position);
    return key;
}

/* Does what `TargetKey.matches` does. The key may be None. After a failure, an exception is set. */
static bool key_matches(const Runtime* runtime, PyObject* key, PyObject* target) {
    if (key == Py_None || PyErr_Occurred()) return false;
    if (ITEM(key, KEY_ID) == Py_None) return ITEM(key, KEY_TARGET) == target;
    Py_INCREF(key);
    PyObject* found;
    if (ITEM(key, KEY_RESTORED) != Py_False) {
        found = PyObject_CallMethodOneArg(key, runtime->names[MATCHES], target);
    } else if ((found = id_of_target(runtime, target)) != NULL) {
        Py_SETREF(found, PyObject_RichCompare(ITEM(key, KEY_ID), found, Py_EQ));
    }
    bool is_match = found != NULL && PyObject_IsTrue(found) > 0;
    Py_XDECREF(found);
    Py_DECREF(key);
    return is_match;
}

/* Returns where a remembered candidate is now. The caller holds its key. */
static Place locate_key(const Call* call, int action, PyObject* key) {
    Place gone = place_of(VOL_NONE, VOL_NONE);
    int list = vol_action_list(call->runtime->brain, action);
    if ((key != Py_None) != (list != VOL_NONE)) return gone;
    if (list == VOL_NONE) return place_of(action, VOL_NONE);
    int count = call->scratch->lists[list].count, overflow;
    long last_row = PyLong_AsLongAndOverflow(ITEM(key, KEY_ROW), &overflow);
    if (last_row >= 0 && last_row < count && key_matches(call->runtime, key, target_at(call, list, (int)last_row))) {
        return place_of(action, (int)last_row);
    }
    for (int row = 0; row < count; ++row) {
        if (key_matches(call->runtime, key, target_at(call, list, row))) return place_of(action, row);
    }
    return gone;
}

/* ---- Memory and the team ---- */

/* Takes a new reference to a dict or NULL, and returns one of its numbers. */
static double take_from_dict(PyObject* dict, PyObject* key, double otherwise) {
    PyObject* found = dict != NULL ? PyDict_GetItemWithError(dict, key) : NULL;
    double number = found != NULL ? PyFloat_AsDouble(found) : otherwise;
    Py_XDECREF(dict);
    return number;
}

/* An id that is a text or an int is itself the key under which the memory files a target. */
static double recall_target_cell(const Call* call, int index, PyObject* target) {
    const Runtime* runtime = call->runtime;
    PyObject* cell = ITEM(runtime->cells[CELL_OF_TARGET], index);
    double number = runtime->brain->cells[CELL_OF_TARGET][index].initial;
    PyObject* remembered = PyObject_GetAttr(STATE(runtime, call->state, MEMORY), runtime->names[TARGETS]);
    PyObject* id = remembered != NULL && PyDict_Size(remembered) > 0 ? id_of_target(runtime, target) : NULL;
    if (id != NULL && (PyUnicode_CheckExact(id) || PyLong_CheckExact(id))) {
        PyObject* entry = PyDict_GetItemWithError(remembered, id);
        if (entry != NULL) number = take_from_dict(PyObject_GetAttr(entry, runtime->names[CELLS]), cell, number);
    } else if (id != NULL) {
        number = take_number(call_method(call->state, runtime->names[RECALL], "(OdO)", cell, number, target));
    }
    Py_XDECREF(id);
    Py_XDECREF(remembered);
    return number;
}

static double count_others(const Call* call, int name, PyObject* target) {
    const Runtime* runtime = call->runtime;
    if (STATE(runtime, call->state, TEAM) == Py_None) return 0.0;
    PyObject* team = Py_NewRef(STATE(runtime, call->state, TEAM));
    PyObject* key = target != NULL ? key_of_target(runtime, target, VOL_NONE) : Py_NewRef(Py_None);
    PyObject* arguments[3] = {team, ITEM(runtime->team_names, name), key};
    double count =
        take_number(key != NULL ? PyObject_VectorcallMethod(runtime->names[OTHERS], arguments, 3, NULL) : NULL);
    Py_XDECREF(key);
    Py_DECREF(team);
    return count;
}

/* A Recall. */
static double recall_from_state(Situation* s, Operation operation, int index, int list, int row) {
    const Call* call = s->mind;
    const Runtime* runtime = call->runtime;
    if (PyErr_Occurred()) return VOL_MISSING;
    switch (operation) {
        case OP_RUNNING_TARGET:
            return key_matches(runtime, STATE(runtime, call->state, TARGET), target_at(call, list, row));
        case OP_TIMER:
            return take_from_dict(Py_NewRef(STATE(runtime, call->state, COOLDOWNS)),
                                  ITEM(runtime->cells[CELL_TIMER], index), s->brain->cells[CELL_TIMER][index].initial);
        case OP_CELL:
            return take_from_dict(PyObject_GetAttr(STATE(runtime, call->state, MEMORY), runtime->names[CELLS]),
                                  ITEM(runtime->cells[CELL_OF_MIND], index),
                                  s->brain->cells[CELL_OF_MIND][index].initial);
        case OP_TARGET_CELL: return recall_target_cell(call, index, target_at(call, list, row));
        case OP_TEAM: return count_others(call, index, NULL);
        case OP_TARGET_TEAM: return count_others(call, index, target_at(call, list, row));
        default: return VOL_MISSING;
    }
}

/* ---- Choosing ---- */

static bool has_expired(void* user_data) {
    const Call* call = user_data;
    if (PyErr_Occurred()) return true;
    return take_number(PyObject_CallMethodNoArgs(call->options, call->runtime->names[EXPIRED])) != 0.0;
}

static bool read_options(Call* call, PyObject* given, VolOptions* options) {
    Runtime* runtime = call->runtime;
    *options = NO_OPTIONS;
    if (given == runtime->plain_options) return true;
    call->options = given;
    options->user_data = call;
    options->no_inertia = ITEM(given, OPTION_INERTIA) == Py_False;
    if (ITEM(given, OPTION_DEADLINE) != Py_None) options->out_of_time = has_expired;
    if (ITEM(given, OPTION_SELECT) != Py_None) {
        options->select = (VolSelect)(VOL_SELECT_BEST + position_in(runtime->selections, ITEM(given, OPTION_SELECT)));
    }
    if (ITEM(given, OPTION_TOP) != Py_None) {
        Py_ssize_t top = PyNumber_AsSsize_t(ITEM(given, OPTION_TOP), NULL);
        options->top = (int)Py_MIN(top, INT32_MAX - 1);
    }
    if (ITEM(given, OPTION_AMONG) != Py_None && !PyErr_Occurred()) {
        PyObject *names = PyObject_GetIter(ITEM(given, OPTION_AMONG)), *name;
        options->among = memset(call->scratch->among, 0, (size_t)runtime->brain->action_count * sizeof(bool));
        while (names != NULL && (name = PyIter_Next(names)) != NULL) {
            int action = action_index_of(runtime, name);
            if (action != VOL_NONE) call->scratch->among[action] = true;
            Py_DECREF(name);
        }
        Py_XDECREF(names);
    }
    return !PyErr_Occurred();
}

/* Points a context at the tables, and sees that the workspace has room for their targets. */
static bool make_context(Call* call, VolContext* context) {
    const VolBrain* brain = call->runtime->brain;
    Scratch* scratch = call->scratch;
    Py_ssize_t targets = 0;
    for (int i = 0; i < brain->list_count; ++i) {
        const Table* table = &scratch->tables[i + 1];
        scratch->lists[i] = (VolTargets){table->rows, (int)table->count, table->has_ranges ? table->ranges : NULL};
        targets += table->count;
    }
    const Table* own = &scratch->tables[0];
    *context =
        (VolContext){values_of_row(own, 0), own->has_ranges ? own->ranges : NULL, scratch->lists, call_reader, call};
    if (scratch->workspace == NULL || targets > scratch->workspace->max_targets) {
        vol_workspace_destroy(scratch->workspace);
        scratch->workspace =
            targets < INT32_MAX / 2 ? vol_workspace_create(brain, (int)(targets + targets / 4 + 16)) : NULL;
    }
    return scratch->workspace != NULL || PyErr_NoMemory();
}

/* `own` holds the mind's value of each param. One from the context comes before it. */
static void read_params_into(const Call* call, PyObject* own, double* params) {
    const VolBrain* brain = call->runtime->brain;
    for (int i = 0; i < brain->param_count && !PyErr_Occurred(); ++i) {
        PyObject* given = brain->params[i].input == VOL_NONE
                              ? NULL
                              : PyDict_GetItemWithError(call->context_params, ITEM(call->runtime->param_names, i));
        params[i] =
            within(take_number(given != NULL ? Py_NewRef(given) : PySequence_GetItem(own, i)), brain->params[i].limits);
    }
}

static double number_or_missing(PyObject* number) { return number == Py_None ? VOL_MISSING : PyFloat_AsDouble(number); }

static void read_state(Call* call, Situation* s) {
    const Runtime* runtime = call->runtime;
    PyObject* state = call->state;
    int action = action_index_of(runtime, STATE(runtime, state, ACTION));
    s->manner = (Manner)position_in(runtime->manners, STATE(runtime, state, MANNER));
    s->active_action = s->manner == MANNER_FALLBACK ? VOL_NONE : action;
    s->started_at = number_or_missing(STATE(runtime, state, STARTED_AT));
    s->started_rank = PyLong_AsDouble(STATE(runtime, state, RANK));
    s->seed = PyLong_AsUnsignedLongLongMask(STATE(runtime, state, SEED));
    s->draws = PyLong_AsUnsignedLongLongMask(STATE(runtime, state, DRAWS));

    PyObject* lingering = Py_NewRef(STATE(runtime, state, LINGERING));
    call->running_key = Py_NewRef(STATE(runtime, state, TARGET));
    s->favoured = s->running = call->running = locate_key(call, action, call->running_key);
    if (s->options->no_inertia) {
        s->favoured = place_of(VOL_NONE, VOL_NONE);
    } else if (lingering != Py_None) {
        s->favoured = locate_key(call, action_index_of(runtime, ITEM(lingering, 0)), ITEM(lingering, 1));
    }
    Py_DECREF(lingering);
}

/* Chooses, once the inputs are read. It changes nothing. */
static bool choose_for(Call* call, PyObject* now, PyObject* given_options, PyObject* params, Decision* decision) {
    VolContext context;
    VolOptions options;
    if (!make_context(call, &context)) return false;
    VolWorkspace* workspace = call->scratch->workspace;
    read_params_into(call, params, workspace->params);
    if (!read_options(call, given_options, &options)) return false;
    Situation s = {.brain = call->runtime->brain,
                   .workspace = workspace,
                   .context = &context,
                   .options = &options,
                   .params = workspace->params,
                   .now = number_or_missing(now),
                   .threshold = call->runtime->brain->threshold,
                   .recall = recall_from_state,
                   .mind = call};
    read_state(call, &s);
    if (PyErr_Occurred()) return false;
    *decision = choose(&s);
    return !PyErr_Occurred();
}

/* ---- Committing ---- */

/* Does what `MindState.start` does, and leaves it to that if the run that stops has something to write. */
static bool start_in_state(Call* call, PyObject* core, Decision decision, PyObject* key, PyObject* now, bool is_same) {
    Runtime* runtime = call->runtime;
    PyObject *state = call->state, *name = action_name_of(runtime, decision.place.action);
    PyObject *manner = ITEM(runtime->manners, decision.manner), *rank = PyLong_FromDouble(decision.rank);
    if (rank == NULL) return false;
    int old = action_index_of(runtime, STATE(runtime, state, ACTION));
    if (old != VOL_NONE && runtime->brain->actions[old].write_count > 0) {
        PyObject* done = call_method(state, runtime->names[START], "(OOONOOO)", name, key, now, rank, manner,
                                     CORE_SLOT(runtime, core, COMMIT_RULES), is_same ? Py_True : Py_False);
        Py_XDECREF(done);
        return done != NULL;
    }
    set_slot(&STATE(runtime, state, ACTION), name);
    set_slot(&STATE(runtime, state, STARTED_AT), now);
    set_slot(&STATE(runtime, state, MANNER), manner);
    give_slot(&STATE(runtime, state, RANK), rank);
    set_slot(&STATE(runtime, state, TARGET), key);
    if (name != Py_None) set_slot(&STATE(runtime, state, LINGERING), Py_None);
    return true;
}

/* Calls `MindCore.tidy_up`, if the team must be told, the brain has changed, or the memory keeps objects alive. */
static bool tidy_up(Call* call, PyObject* core, bool has_started) {
    Runtime* runtime = call->runtime;
    const VolBrain* brain = runtime->brain;
    bool is_needed = (has_started && CORE_SLOT(runtime, core, MEMBERSHIP) != Py_None) ||
                     call->rules != CORE_SLOT(runtime, core, COMMIT_RULES);
    if (!is_needed && brain->cell_counts[CELL_OF_TARGET] > 0) {
        is_needed =
            take_number(PyObject_GetAttr(STATE(runtime, call->state, MEMORY), runtime->names[HOLDS_OBJECTS])) != 0.0;
        if (PyErr_Occurred()) return false;
    }
    if (!is_needed) return true;
    PyObject* lists = PyTuple_New(brain->list_count);
    if (lists == NULL) return false;
    for (int i = 0; i < brain->list_count; ++i)
        PyTuple_SET_ITEM(lists, i, Py_NewRef(call->scratch->tables[i + 1].targets));
    PyObject* done = PyObject_CallMethodOneArg(core, runtime->names[TIDY_UP], lists);
    Py_DECREF(lists);
    Py_XDECREF(done);
    return done != NULL;
}

static PyObject* new_choice(const Runtime* runtime, Decision decision, PyObject* target, bool changed) {
    PyObject* name = action_name_of(runtime, decision.place.action);
    PyObject* data = decision.place.action == VOL_NONE ? Py_None : ITEM(runtime->data, decision.place.action);
    PyObject* score = PyFloat_FromDouble(decision.score);
    if (score == NULL) return NULL;
    PyObject* fields[5] = {name, target, score, changed ? Py_True : Py_False, decision.timed_out ? Py_True : Py_False};
    PyObject* choice =
        new_named_tuple(data == Py_None ? runtime->choice_type : runtime->choice_with_data_type, fields, 5);
    Py_DECREF(score);
    if (choice != NULL && data != Py_None && PyObject_SetAttr(choice, runtime->names[DATA], data) < 0) Py_CLEAR(choice);
    return choice;
}

/* Does what `MindState.commit` does, and returns the Choice. */
static PyObject* commit_to_state(Call* call, PyObject* core, PyObject* now, Decision decision) {
    Runtime* runtime = call->runtime;
    PyObject* state = call->state;
    Place place = decision.place;
    bool has_target = place.row != VOL_NONE;
    PyObject* target = has_target ? target_at(call, vol_action_list(runtime->brain, place.action), place.row) : Py_None;
    set_slot(&STATE(runtime, state, CONTEXT_PARAMS), call->context_params);

    PyObject* old_key = STATE(runtime, state, TARGET);
    bool is_same =
        PyObject_RichCompareBool(action_name_of(runtime, place.action), STATE(runtime, state, ACTION), Py_EQ) > 0;
    if (is_same && !(old_key == call->running_key && has_target && is_same_place(place, call->running))) {
        is_same = has_target ? key_matches(runtime, old_key, target) : old_key == Py_None;
    }
    if (PyErr_Occurred()) return NULL;
    PyObject* key = has_target ? key_of_target(runtime, target, place.row) : Py_NewRef(Py_None);
    if (key == NULL) return NULL;
    if (is_same) set_slot(&STATE(runtime, state, TARGET), key);
    bool starts = !is_same || (int)decision.manner != position_in(runtime->manners, STATE(runtime, state, MANNER));
    bool is_running = !starts || start_in_state(call, core, decision, key, now, is_same);
    Py_DECREF(key);
    if (!is_running) return NULL;

    if (decision.drew) {
        PyObject* one = PyLong_FromLong(1);
        PyObject* draws = PyNumber_Add(STATE(runtime, state, DRAWS), one);
        Py_DECREF(one);
        if (!give_slot(&STATE(runtime, state, DRAWS), draws)) return NULL;
    }
    bool changed = !is_same || STATE(runtime, state, ANNOUNCE) == Py_True;
    set_slot(&STATE(runtime, state, ANNOUNCE), Py_False);
    return tidy_up(call, core, starts) ? new_choice(runtime, decision, target, changed) : NULL;
}
