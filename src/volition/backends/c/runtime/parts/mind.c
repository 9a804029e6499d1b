/* ==== Minds ==== */

/* A candidate, as it is known from one decision to the next. */
typedef struct Run {
    int action;
    bool has_target;
    VolId target;
    int row; /* Where the target last was. That tells it from another with the same id. */
} Run;

/* How a run stops. The exporter uses the same numbers. */
typedef enum Ending { ENDING_INTERRUPTED, ENDING_FINISHED, ENDING_FAILED } Ending;

struct VolMind {
    const VolBrain* brain;
    Seat seat;
    uint64_t seed, draws;
    double now; /* The last game time that it was given */

    Run running;
    Manner manner;
    double started_at, started_rank;
    Run lingering; /* It has finished, and keeps its inertia until another starts. */
    bool announce; /* The next choice reports `changed`, whatever it is. */
    Ending ending; /* Of the run that is stopping */

    double* own_params;             /* Missing where the brain's value applies */
    double* context_params;         /* As the last context gave them, for a cooldown that starts between decisions */
    double* params;                 /* The values that apply */
    double* cells[CELL_KIND_COUNT]; /* Those of targets come in one row for each of `targets`. */
    VolId* targets;                 /* From the least recently written */
    int target_count;

    ByteWriter spare_params; /* Its own params that this brain lacks, as saved. A later brain may have them. */
};

static Run run_of(int action, bool has_target, VolId target, int row) {
    Run found = {action, has_target, has_target ? target : 0, row};
    return found;
}

static Run no_run(void) { return run_of(VOL_NONE, false, 0, VOL_NONE); }

static bool is_same_run(Run a, Run b) {
    return a.action == b.action && a.has_target == b.has_target && a.target == b.target;
}

/* A run as the fallback leaves no trace in timers or memory. */
static int active_action_of(const VolMind* mind) {
    return mind->manner == MANNER_FALLBACK ? VOL_NONE : mind->running.action;
}

/* ---- Params ---- */

/* A param's value is the context's, else the mind's own, else the brain's. */
static double param_value(const VolMind* mind, int param, double from_context) {
    const Param* declared = &mind->brain->params[param];
    double own = is_missing(mind->own_params[param]) ? declared->value : mind->own_params[param];
    return within(is_missing(from_context) ? own : from_context, declared->limits);
}

double vol_get_param(const VolMind* mind, int param) {
    return is_index(param, mind->brain->param_count) ? param_value(mind, param, VOL_MISSING) : VOL_MISSING;
}

VolStatus vol_set_param(VolMind* mind, int param, double value) {
    if (!is_index(param, mind->brain->param_count)) return VOL_BAD_ARGUMENT;
    const Param* declared = &mind->brain->params[param];
    bool is_legal = is_finite(value) && (declared->clamps || within(value, declared->limits) == value);
    if (!is_legal && !is_missing(value)) return VOL_BAD_ARGUMENT;
    mind->own_params[param] = within(value, declared->limits);
    return VOL_OK;
}

/* ---- Memory ---- */

static double* row_of_cells(const VolMind* mind, int index) {
    return mind->cells[CELL_OF_TARGET] + (size_t)index * (size_t)mind->brain->cell_counts[CELL_OF_TARGET];
}

/* Returns the cells of a target, or NULL if the mind remembers none. */
static double* cells_of_target(const VolMind* mind, VolId target) {
    for (int i = mind->target_count - 1; i >= 0; --i) {
        if (mind->targets[i] == target) return row_of_cells(mind, i);
    }
    return NULL;
}

/* Resets the cells of the actions that have this name or tag, or all with NULL. Returns whether any is still set. */
static bool reset_cells(const VolBrain* brain, int kind, double* values, const char* name_or_tag) {
    bool is_any_set = false;
    for (int i = 0; i < brain->cell_counts[kind]; ++i) {
        const Cell* cell = &brain->cells[kind][i];
        if (name_or_tag == NULL || vol_action_is(brain, cell->action, name_or_tag)) values[i] = cell->initial;
        if (values[i] != cell->initial) is_any_set = true;
    }
    return is_any_set;
}

static void drop_target(VolMind* mind, int index) {
    size_t later = (size_t)(--mind->target_count - index);
    size_t row_size = (size_t)mind->brain->cell_counts[CELL_OF_TARGET] * sizeof(double);
    memmove(&mind->targets[index], &mind->targets[index + 1], later * sizeof(VolId));
    memmove(row_of_cells(mind, index), row_of_cells(mind, index + 1), later * row_size);
}

/* Makes a target the most recent, and returns its cells. It may take the spare row: call drop_oldest afterwards. */
static double* remember_target(VolMind* mind, VolId target) {
    int index = 0;
    while (index < mind->target_count && mind->targets[index] != target) ++index;
    double* cells = row_of_cells(mind, mind->target_count);
    mind->targets[mind->target_count++] = target;
    if (index == mind->target_count - 1) {
        reset_cells(mind->brain, CELL_OF_TARGET, cells, NULL);
    } else {
        memcpy(cells, row_of_cells(mind, index), (size_t)mind->brain->cell_counts[CELL_OF_TARGET] * sizeof(double));
        drop_target(mind, index);
    }
    return row_of_cells(mind, mind->target_count - 1);
}

static void drop_oldest(VolMind* mind) {
    if (mind->target_count > mind->brain->remembers) drop_target(mind, 0);
}

VolStatus vol_forget(VolMind* mind, const char* name_or_tag) {
    const VolBrain* brain = mind->brain;
    bool is_known = name_or_tag == NULL;
    for (int i = 0; i < brain->action_count && !is_known; ++i) is_known = vol_action_is(brain, i, name_or_tag);
    if (!is_known) return VOL_BAD_ARGUMENT;
    reset_cells(brain, CELL_TIMER, mind->cells[CELL_TIMER], name_or_tag);
    reset_cells(brain, CELL_OF_MIND, mind->cells[CELL_OF_MIND], name_or_tag);
    for (int i = mind->target_count - 1; i >= 0; --i) {
        if (!reset_cells(brain, CELL_OF_TARGET, row_of_cells(mind, i), name_or_tag)) drop_target(mind, i);
    }
    return VOL_OK;
}

/* ---- Time ---- */

static bool is_usable_time(const VolBrain* brain, double now) {
    return is_finite(now) || (is_missing(now) && !brain->needs_time);
}

/* Returns a time of the mind's past, as it stands at `now`. A step back counts as no time passing. */
static double time_as_of(const VolMind* mind, double time, double now) {
    return now < mind->now ? now + (time - mind->now) : time;
}

static double cell_as_of(const VolMind* mind, int kind, const double* values, int cell, double now) {
    return mind->brain->cells[kind][cell].is_time ? time_as_of(mind, values[cell], now) : values[cell];
}

static void move_cells(const VolMind* mind, int kind, double* values, double now) {
    for (int i = 0; i < mind->brain->cell_counts[kind]; ++i) values[i] = cell_as_of(mind, kind, values, i, now);
}

static void set_time(VolMind* mind, double now) {
    if (now < mind->now) {
        move_cells(mind, CELL_TIMER, mind->cells[CELL_TIMER], now);
        move_cells(mind, CELL_OF_MIND, mind->cells[CELL_OF_MIND], now);
        for (int i = 0; i < mind->target_count; ++i) move_cells(mind, CELL_OF_TARGET, row_of_cells(mind, i), now);
        mind->started_at = time_as_of(mind, mind->started_at, now);
    }
    if (!is_missing(now)) mind->now = now;
}

double vol_cooldown_left(const VolMind* mind, int action, double now) {
    double left = 0.0;
    for (int i = 0; i < mind->brain->cell_counts[CELL_TIMER]; ++i) {
        if (mind->brain->cells[CELL_TIMER][i].action != action) continue;
        left = mind->cells[CELL_TIMER][i] - (now > mind->now ? now : mind->now);
    }
    return left > 0.0 ? left : 0.0;
}

/* ---- The team ---- */

/* Adds the running action to the team's counts, or with -1 takes it out. */
static void count_in_team(const VolMind* mind, int change) {
    if (mind->seat.team == NULL || mind->running.action == VOL_NONE) return;
    const Indexes* names = &mind->brain->actions[mind->running.action].names;
    for (int i = 0; i < names->count; ++i) {
        const Name* name = &mind->brain->names[names->items[i]];
        add_to_count(mind->seat.team, team_key(name, false, 0), change);
        if (mind->running.has_target) add_to_count(mind->seat.team, team_key(name, true, mind->running.target), change);
    }
}

static int others_running(const VolMind* mind, int name, bool has_target, VolId target) {
    if (mind->seat.team == NULL) return 0;
    const Run* own = &mind->running;
    bool counts_itself = own->action != VOL_NONE && contains(&mind->brain->actions[own->action].names, name) &&
                         (!has_target || (own->has_target && own->target == target));
    return find_entry(mind->seat.team, team_key(&mind->brain->names[name], has_target, target))->count - counts_itself;
}

VolStatus vol_join_team(VolMind* mind, VolTeam* team) {
    if (team == mind->seat.team) return VOL_OK;
    if (team != NULL && !reserve_entries(team, mind->seat.most_entries)) return VOL_OUT_OF_MEMORY;
    count_in_team(mind, -1);
    leave_seat(&mind->seat);
    if (team != NULL) take_seat(&mind->seat, team);
    count_in_team(mind, +1);
    return VOL_OK;
}

/* ---- Starting and stopping ---- */

/* With no row, the target is that of the run that is stopping. */
static double recall_from_mind(Situation* s, Operation operation, int index, int list, int row) {
    const VolMind* mind = (const VolMind*)s->mind;
    bool has_target = row != VOL_NONE || mind->running.has_target;
    VolId target = row != VOL_NONE ? target_id(s, list, row) : mind->running.target;
    switch (operation) {
        case OP_RUNNING_TARGET: return mind->running.has_target && mind->running.target == target;
        case OP_TIMER: return cell_as_of(mind, CELL_TIMER, mind->cells[CELL_TIMER], index, s->now);
        case OP_CELL: return cell_as_of(mind, CELL_OF_MIND, mind->cells[CELL_OF_MIND], index, s->now);
        case OP_TARGET_CELL: {
            const double* cells = has_target ? cells_of_target(mind, target) : NULL;
            if (cells == NULL) return mind->brain->cells[CELL_OF_TARGET][index].initial;
            return cell_as_of(mind, CELL_OF_TARGET, cells, index, s->now);
        }
        case OP_TEAM: return others_running(mind, index, false, 0);
        case OP_TARGET_TEAM: return others_running(mind, index, true, target);
        default: return mind->ending;
    }
}

/* Returns a situation that has no context yet. */
static Situation situation_of(const VolMind* mind, double now) {
    Situation s;
    s.brain = mind->brain;
    s.workspace = NULL;
    s.context = NULL;
    s.options = NULL;
    s.params = NULL;
    s.now = now;
    s.threshold = mind->brain->threshold;
    s.running = s.favoured = place_of(VOL_NONE, VOL_NONE);
    s.active_action = active_action_of(mind);
    s.manner = mind->manner;
    s.started_at = time_as_of(mind, mind->started_at, now);
    s.started_rank = mind->started_rank;
    s.seed = mind->seed;
    s.draws = mind->draws;
    s.recall = recall_from_mind;
    s.mind = mind;
    s.status = VOL_OK;
    return s;
}

/* Makes the running action's writes to the memory, and to its timers if the action itself stops. */
static void write_stop(VolMind* mind, Ending ending, double now, bool action_stops) {
    if (active_action_of(mind) == VOL_NONE) return;
    const Action* action = &mind->brain->actions[mind->running.action];
    if (action->write_count == 0) return;

    double registers[MAX_STOP_REGISTERS];
    Situation s = situation_of(mind, now);
    for (int i = 0; i < s.brain->param_count; ++i) mind->params[i] = param_value(mind, i, mind->context_params[i]);
    s.params = mind->params;
    mind->ending = ending;
    load_constants(registers, &action->stop);
    run(&s, &action->stop, 0, registers, place_of(VOL_NONE, VOL_NONE), NO_BAR);

    double* cells[CELL_KIND_COUNT] = {action_stops ? mind->cells[CELL_TIMER] : NULL, mind->cells[CELL_OF_MIND], NULL};
    for (int i = 0; i < action->write_count; ++i) {
        const Write* write = &action->writes[i];
        if (registers[write->when] == 0.0) continue;
        if (write->kind == CELL_OF_TARGET && mind->running.has_target && cells[CELL_OF_TARGET] == NULL) {
            cells[CELL_OF_TARGET] = remember_target(mind, mind->running.target);
        }
        if (cells[write->kind] != NULL) cells[write->kind][write->cell] = registers[write->value];
    }
    drop_oldest(mind);
}

static void set_running(VolMind* mind, Run running, double started_at, double rank, Manner manner) {
    count_in_team(mind, -1);
    mind->running = running;
    mind->started_at = started_at;
    mind->started_rank = rank;
    mind->manner = manner;
    count_in_team(mind, +1);
}

/* A change of target interrupts a run, but starts no cooldown. */
static void start_run(VolMind* mind, Run next, double now, double rank, Manner manner) {
    if (!is_same_run(next, mind->running))
        write_stop(mind, ENDING_INTERRUPTED, now, next.action != mind->running.action);
    set_running(mind, next, now, rank, manner);
    if (next.action != VOL_NONE) mind->lingering = no_run();
}

static VolStatus end_run(VolMind* mind, Ending ending, double now) {
    if (mind->running.action == VOL_NONE) return VOL_OK;
    if (!is_usable_time(mind->brain, now)) return VOL_NEEDS_TIME;
    set_time(mind, now);
    write_stop(mind, ending, now, true);
    if (mind->brain->actions[mind->running.action].lingers) mind->lingering = mind->running;
    set_running(mind, no_run(), VOL_MISSING, 0.0, MANNER_CHOSEN);
    mind->announce = false;
    return VOL_OK;
}

VolStatus vol_finish(VolMind* mind, double now) { return end_run(mind, ENDING_FINISHED, now); }

VolStatus vol_fail(VolMind* mind, double now) { return end_run(mind, ENDING_FAILED, now); }

VolStatus vol_force(VolMind* mind, int action, VolId target, double now) {
    if (!is_index(action, mind->brain->action_count)) return VOL_BAD_ARGUMENT;
    if (!is_usable_time(mind->brain, now)) return VOL_NEEDS_TIME;
    set_time(mind, now);
    bool has_target = vol_action_list(mind->brain, action) != VOL_NONE;
    start_run(mind, run_of(action, has_target, target, VOL_NONE), now, 0.0, MANNER_FORCED);
    mind->announce = true;
    return VOL_OK;
}

int vol_running_action(const VolMind* mind) { return mind->running.action; }

uint64_t vol_draw_count(const VolMind* mind) { return mind->draws; }

/* ---- Creating ---- */

static void lay_out_mind(VolMind* mind, const VolBrain* brain, Arena* arena) {
    uint64_t rows = (uint64_t)brain->remembers + 1; /* One is spare. */
    if (brain->cell_counts[CELL_OF_TARGET] == 0) rows = 0;
    TAKE_ARRAY(arena, 1, VolMind);
    mind->own_params = TAKE_ARRAY(arena, brain->param_count, double);
    mind->context_params = TAKE_ARRAY(arena, brain->param_count, double);
    mind->params = TAKE_ARRAY(arena, brain->param_count, double);
    mind->cells[CELL_TIMER] = TAKE_ARRAY(arena, brain->cell_counts[CELL_TIMER], double);
    mind->cells[CELL_OF_MIND] = TAKE_ARRAY(arena, brain->cell_counts[CELL_OF_MIND], double);
    mind->cells[CELL_OF_TARGET] = TAKE_ARRAY(arena, rows * (uint64_t)brain->cell_counts[CELL_OF_TARGET], double);
    mind->targets = TAKE_ARRAY(arena, rows, VolId);
}

/* Makes a mind as good as new. It keeps its seed and its team. */
static void clear_mind(VolMind* mind) {
    set_running(mind, no_run(), VOL_MISSING, 0.0, MANNER_CHOSEN);
    mind->lingering = no_run();
    mind->announce = false;
    mind->draws = 0;
    mind->now = -HUGE_VAL;
    for (int i = 0; i < mind->brain->param_count; ++i) mind->own_params[i] = mind->context_params[i] = VOL_MISSING;
    vol_forget(mind, NULL);
    mind->target_count = 0;
}

VolMind* vol_mind_create(const VolBrain* brain, uint64_t seed) {
    VolMind unplaced;
    Arena needed = {NULL, 0};
    lay_out_mind(&unplaced, brain, &needed);
    VolMind* mind = (VolMind*)allocate(&brain->allocator, needed.size);
    if (mind == NULL) return NULL;
    Arena arena = {(char*)mind, 0};
    lay_out_mind(mind, brain, &arena);

    mind->brain = brain;
    mind->seed = seed;
    for (int i = 0; i < brain->action_count; ++i) {
        size_t entries = 2 * (size_t)brain->actions[i].names.count;
        if (entries > mind->seat.most_entries) mind->seat.most_entries = entries;
    }
    clear_mind(mind);
    return mind;
}

void vol_mind_destroy(VolMind* mind) {
    if (mind == NULL) return;
    vol_join_team(mind, NULL);
    release(&mind->brain->allocator, mind->spare_params.buffer);
    release(&mind->brain->allocator, mind);
}
