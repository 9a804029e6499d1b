/* ==== Deciding ==== */

static const VolOptions NO_OPTIONS = {NULL, VOL_SELECT_DEFAULT, 0, false, false, NULL, NULL};

static bool supplies_a_param(const VolBrain* brain, int input) {
    for (int i = 0; i < brain->param_count; ++i) {
        if (brain->params[i].input == input) return true;
    }
    return false;
}

/* Checks the values of the context, or of one list's targets. */
static VolStatus check_values(const Situation* s, int list) {
    const Source* source = source_of(s->brain, list);
    bool strict = s->options->strict;
    if (!strict && !source->has_named_values) return VOL_OK;
    int rows = list == VOL_NONE ? 1 : s->context->lists[list].count;
    for (int row = 0; row < rows; ++row) {
        for (int i = 0; i < source->input_count; ++i) {
            Measure measure = list == VOL_NONE ? context_measure(s, i) : target_measure(s, list, row, i);
            VolStatus status = check_value(&source->inputs[i], measure.value, strict);
            if (status != VOL_OK && !(list == VOL_NONE && supplies_a_param(s->brain, i))) return status;
        }
    }
    return VOL_OK;
}

static VolStatus check_arguments(const Situation* s) {
    const VolBrain* brain = s->brain;
    if (s->workspace->brain != brain || s->options->top < 0) return VOL_BAD_ARGUMENT;
    if (!is_index((int)s->options->select, VOL_SELECT_RANDOM + 1)) return VOL_BAD_ARGUMENT;
    if (!is_usable_time(brain, s->now)) return VOL_NEEDS_TIME;
    if (brain->reader_count > 0 && s->context->read == NULL) return VOL_NEEDS_READER;
    int room = s->workspace->max_targets;
    for (int list = 0; list < brain->list_count; ++list) {
        const VolTargets* targets = &s->context->lists[list];
        if (targets->count < 0 || (targets->count > 0 && targets->items == NULL)) return VOL_BAD_ARGUMENT;
        if (targets->count > room) return VOL_TOO_MANY_TARGETS;
        room -= targets->count;
    }
    VolStatus status = VOL_OK;
    for (int list = VOL_NONE; list < brain->list_count && status == VOL_OK; ++list) status = check_values(s, list);
    return status;
}

/* Returns where a remembered candidate is now. Its action is VOL_NONE if its target is gone. */
static Place locate(const Situation* s, Run remembered) {
    Place gone = place_of(VOL_NONE, VOL_NONE);
    int list = vol_action_list(s->brain, remembered.action);
    if (remembered.has_target != (list != VOL_NONE)) return gone;
    if (list == VOL_NONE) return place_of(remembered.action, VOL_NONE);
    int count = s->context->lists[list].count;
    if (is_index(remembered.row, count) && target_id(s, list, remembered.row) == remembered.target) {
        return place_of(remembered.action, remembered.row);
    }
    for (int row = 0; row < count; ++row) {
        if (target_id(s, list, row) == remembered.target) return place_of(remembered.action, row);
    }
    return gone;
}

static double param_in_context(const Situation* s, int param) {
    int input = s->brain->params[param].input;
    return input == VOL_NONE ? VOL_MISSING : s->context->values[input];
}

/* Completes a mind's situation with the arguments of a decision, once they are checked. */
static VolStatus add_context(Situation* s, VolWorkspace* workspace, const VolContext* context,
                             const VolOptions* options) {
    const VolMind* mind = (const VolMind*)s->mind;
    s->workspace = workspace;
    s->context = context;
    s->options = options != NULL ? options : &NO_OPTIONS;
    VolStatus status = check_arguments(s);
    if (status != VOL_OK) return status;

    for (int i = 0; i < s->brain->param_count; ++i) workspace->params[i] = param_value(mind, i, param_in_context(s, i));
    s->params = workspace->params;
    s->running = locate(s, mind->running);
    if (!s->options->no_inertia) {
        s->favoured = mind->lingering.action == VOL_NONE ? s->running : locate(s, mind->lingering);
    }
    return VOL_OK;
}

/* Makes a decision's candidate the running one. */
static VolChoice commit(VolMind* mind, const Situation* s, Decision decision) {
    Place place = decision.place;
    bool has_target = place.row != VOL_NONE;
    VolId target = has_target ? target_id(s, vol_action_list(s->brain, place.action), place.row) : 0;
    Run chosen = run_of(place.action, has_target, target, place.row);
    bool is_same = is_same_run(chosen, mind->running);
    VolChoice choice = {
        VOL_OK, place.action, place.row, target, decision.score, !is_same || mind->announce, decision.timed_out};

    set_time(mind, s->now);
    for (int i = 0; i < s->brain->param_count; ++i) mind->context_params[i] = param_in_context(s, i);
    if (!is_same || decision.manner != mind->manner) start_run(mind, chosen, s->now, decision.rank, decision.manner);
    mind->running.row = place.row;
    mind->draws += decision.drew;
    mind->announce = false;
    return choice;
}

VolChoice vol_decide(VolMind* mind, VolWorkspace* workspace, const VolContext* context, double now,
                     const VolOptions* options) {
    Situation s = situation_of(mind, now);
    s.status = add_context(&s, workspace, context, options);
    if (s.status == VOL_OK) {
        Decision decision = choose(&s);
        if (s.status == VOL_OK) return commit(mind, &s, decision);
    }
    VolChoice failure = {s.status, VOL_NONE, VOL_NONE, 0, 0.0, false, false};
    return failure;
}

VolStatus vol_score_candidates(const VolMind* mind, VolWorkspace* workspace, const VolContext* context, double now,
                               const VolOptions* options, const VolCandidate** candidates, int* count) {
    Situation s = situation_of(mind, now);
    *candidates = workspace->candidates;
    *count = 0;
    s.status = add_context(&s, workspace, context, options);
    if (s.status != VOL_OK) return s.status;
    begin_decision(&s);
    for (int action = 0; action < s.brain->action_count; ++action) {
        Rows rows = rows_of(&s, action);
        for (int row = rows.first; row < rows.end; ++row) {
            workspace->candidates[(*count)++] = examine(&s, place_of(action, row));
        }
    }
    if (s.status != VOL_OK) *count = 0;
    return s.status;
}
