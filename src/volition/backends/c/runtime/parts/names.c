/* ==== Names ==== */

static bool is_index(int index, int count) { return index >= 0 && index < count; }

/* Returns one list, or the context for VOL_NONE. */
static const Source* source_of(const VolBrain* brain, int list) {
    return list == VOL_NONE ? &brain->context : &brain->lists[list];
}

static const Input* input_or_null(const VolBrain* brain, int list, int input) {
    if (list != VOL_NONE && !is_index(list, brain->list_count)) return NULL;
    const Source* source = source_of(brain, list);
    return is_index(input, source->input_count) ? &source->inputs[input] : NULL;
}

uint64_t vol_brain_signature(const VolBrain* brain) { return brain->signature; }

int vol_action_count(const VolBrain* brain) { return brain->action_count; }

const char* vol_action_name(const VolBrain* brain, int action) {
    return is_index(action, brain->action_count) ? brain->names[brain->actions[action].names.items[0]].text : NULL;
}

const char* vol_list_name(const VolBrain* brain, int list) {
    return is_index(list, brain->list_count) ? brain->lists[list].name : NULL;
}

const char* vol_input_name(const VolBrain* brain, int list, int input) {
    const Input* found = input_or_null(brain, list, input);
    return found != NULL ? found->name : NULL;
}

const char* vol_reader_name(const VolBrain* brain, int reader) {
    return is_index(reader, brain->reader_count) ? brain->readers[reader].input.name : NULL;
}

const char* vol_param_name(const VolBrain* brain, int param) {
    return is_index(param, brain->param_count) ? brain->params[param].name : NULL;
}

static int find_name(const VolBrain* brain, const char* (*name_of)(const VolBrain*, int), const char* name) {
    for (int i = 0; name_of(brain, i) != NULL; ++i) {
        if (strcmp(name_of(brain, i), name) == 0) return i;
    }
    return VOL_NONE;
}

int vol_find_action(const VolBrain* brain, const char* name) { return find_name(brain, vol_action_name, name); }

int vol_find_list(const VolBrain* brain, const char* name) { return find_name(brain, vol_list_name, name); }

int vol_find_param(const VolBrain* brain, const char* name) { return find_name(brain, vol_param_name, name); }

int vol_find_input(const VolBrain* brain, int list, const char* name) {
    for (int i = 0; vol_input_name(brain, list, i) != NULL; ++i) {
        if (strcmp(vol_input_name(brain, list, i), name) == 0) return i;
    }
    return VOL_NONE;
}

int vol_find_value(const VolBrain* brain, int list, int input, const char* name) {
    const Input* found = input_or_null(brain, list, input);
    for (int i = 0; found != NULL && i < found->value_count; ++i) {
        if (strcmp(found->value_names[i], name) == 0) return i;
    }
    return VOL_NONE;
}

int vol_action_list(const VolBrain* brain, int action) {
    return is_index(action, brain->action_count) ? brain->actions[action].block.list : VOL_NONE;
}

const char* vol_action_data(const VolBrain* brain, int action) {
    const char* data = is_index(action, brain->action_count) ? brain->actions[action].data : "";
    return *data != '\0' ? data : NULL;
}

bool vol_action_is(const VolBrain* brain, int action, const char* name_or_tag) {
    if (!is_index(action, brain->action_count)) return false;
    const Indexes* names = &brain->actions[action].names;
    for (int i = 0; i < names->count; ++i) {
        if (strcmp(brain->names[names->items[i]].text, name_or_tag) == 0) return true;
    }
    return false;
}
