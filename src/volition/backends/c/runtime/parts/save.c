/* ==== Saving a mind ====
 *
 * Params, cells and actions are saved by name, so that the state fits a brain that has changed since.
 */

enum { MIND_VERSION = 1 };

/* A set of named numbers is a list of pairs, each after a 1. A 0 ends it. */
static void write_pair(ByteWriter* out, const char* name, double value) {
    write_u32(out, 1);
    write_text(out, name);
    write_double(out, value);
}

static void write_params(ByteWriter* out, const VolBrain* brain, const double* values) {
    for (int i = 0; i < brain->param_count; ++i) {
        if (!is_missing(values[i])) write_pair(out, brain->params[i].name, values[i]);
    }
    write_u32(out, 0);
}

static void write_cells(ByteWriter* out, const VolBrain* brain, int kind, const double* values) {
    for (int i = 0; i < brain->cell_counts[kind]; ++i) {
        const Cell* cell = &brain->cells[kind][i];
        if (values[i] != cell->initial) write_pair(out, cell->key, values[i]);
    }
    write_u32(out, 0);
}

static void write_run(ByteWriter* out, const VolBrain* brain, Run saved) {
    write_text(out, saved.action == VOL_NONE ? "" : vol_action_name(brain, saved.action));
    write_u32(out, saved.has_target);
    write_u64(out, saved.target);
    write_u32(out, (uint32_t)(saved.row + 1));
}

static void write_mind(ByteWriter* out, const VolMind* mind) {
    const VolBrain* brain = mind->brain;
    write_u64(out, mind->seed);
    write_u64(out, mind->draws);
    write_double(out, mind->now);
    write_run(out, brain, mind->running);
    write_double(out, mind->started_at);
    write_double(out, mind->started_rank);
    write_u32(out, (uint32_t)mind->manner);
    write_u32(out, mind->announce);
    write_run(out, brain, mind->lingering);
    if (mind->spare_params.size > 0) write_bytes(out, mind->spare_params.buffer, mind->spare_params.size);
    write_params(out, brain, mind->own_params);
    write_params(out, brain, mind->context_params);
    write_cells(out, brain, CELL_TIMER, mind->cells[CELL_TIMER]);
    write_cells(out, brain, CELL_OF_MIND, mind->cells[CELL_OF_MIND]);
    write_u32(out, (uint32_t)mind->target_count);
    for (int i = 0; i < mind->target_count; ++i) {
        write_u64(out, mind->targets[i]);
        write_cells(out, brain, CELL_OF_TARGET, row_of_cells(mind, i));
    }
}

size_t vol_mind_save(const VolMind* mind, void* buffer, size_t capacity) {
    ByteWriter needed = {NULL, HEADER_SIZE};
    write_mind(&needed, mind);
    if (buffer != NULL && needed.size <= capacity) {
        ByteWriter out = {(uint8_t*)buffer, HEADER_SIZE};
        write_mind(&out, mind);
        write_header(out.buffer, out.size, "VOLM", MIND_VERSION);
    }
    return needed.size;
}

/* ==== Restoring a mind ====
 *
 * The bytes are read twice. The first time, there is no mind to change, so damaged ones change nothing.
 */

typedef struct SavedName {
    const uint8_t* bytes;
    size_t length;
} SavedName;

static SavedName read_name(ByteReader* in) {
    SavedName name;
    name.length = (size_t)read_count(in, 1);
    name.bytes = read_bytes(in, name.length);
    return name;
}

static bool is_name(SavedName saved, const char* name) {
    return saved.bytes != NULL && strlen(name) == saved.length && memcmp(name, saved.bytes, saved.length) == 0;
}

/* Here and below, `values` is NULL when nothing is to be kept. Pairs that the brain lacks are copied to `spare`. */
static void read_params(ByteReader* in, const VolBrain* brain, double* values, ByteWriter* spare) {
    for (const uint8_t* pair = in->next; read_bool(in); pair = in->next) {
        SavedName name = read_name(in);
        double value = read_double(in);
        int param = 0;
        while (param < brain->param_count && !is_name(name, brain->params[param].name)) ++param;
        if (param < brain->param_count && values != NULL) values[param] = value;
        if (param == brain->param_count && spare != NULL) write_bytes(spare, pair, (size_t)(in->next - pair));
    }
}

/* Returns whether the brain has any of the cells. */
static bool read_cells(ByteReader* in, const VolBrain* brain, int kind, double* values) {
    bool has_any = false;
    while (read_bool(in)) {
        SavedName key = read_name(in);
        double value = read_double(in);
        for (int i = 0; i < brain->cell_counts[kind] && values != NULL; ++i) {
            if (!is_name(key, brain->cells[kind][i].key)) continue;
            values[i] = value;
            has_any = true;
        }
    }
    return has_any;
}

/* *is_lost tells whether there was a run, of an action that the brain lacks. */
static Run read_run(ByteReader* in, const VolBrain* brain, bool* is_lost) {
    SavedName name = read_name(in);
    bool has_target = read_bool(in);
    VolId target = read_u64(in);
    int row = read_optional_index(in, INT32_MAX - 1);
    *is_lost = false;
    for (int i = 0; i < brain->action_count; ++i) {
        if (is_name(name, vol_action_name(brain, i))) return run_of(i, has_target, target, row);
    }
    *is_lost = name.length > 0;
    return no_run();
}

static void read_remembered_targets(ByteReader* in, const VolBrain* brain, VolMind* mind) {
    for (int left = read_count(in, 12); left > 0; --left) {
        VolId target = read_u64(in);
        bool is_kept = mind != NULL && brain->cell_counts[CELL_OF_TARGET] > 0;
        bool has_cells = read_cells(in, brain, CELL_OF_TARGET, is_kept ? remember_target(mind, target) : NULL);
        if (is_kept && !has_cells) drop_target(mind, mind->target_count - 1);
        if (is_kept) drop_oldest(mind);
    }
}

static VolStatus read_mind(ByteReader in, const VolBrain* brain, VolMind* mind, ByteWriter* spare_params) {
    bool is_running_lost, is_lingering_lost;
    uint64_t seed = read_u64(&in);
    uint64_t draws = read_u64(&in);
    double now = read_double(&in);
    Run running = read_run(&in, brain, &is_running_lost);
    double started_at = read_double(&in);
    double started_rank = read_double(&in);
    Manner manner = (Manner)read_index(&in, MANNER_COUNT);
    bool announce = read_bool(&in);
    Run lingering = read_run(&in, brain, &is_lingering_lost);
    if (mind != NULL) {
        clear_mind(mind);
        mind->seed = seed;
        mind->draws = draws;
        mind->now = now;
        mind->announce = announce || is_running_lost;
        if (running.action != VOL_NONE) set_running(mind, running, started_at, started_rank, manner);
        if (lingering.action != VOL_NONE && brain->actions[lingering.action].lingers) mind->lingering = lingering;
    }
    read_params(&in, brain, mind != NULL ? mind->own_params : NULL, spare_params);
    read_params(&in, brain, mind != NULL ? mind->context_params : NULL, NULL);
    read_cells(&in, brain, CELL_TIMER, mind != NULL ? mind->cells[CELL_TIMER] : NULL);
    read_cells(&in, brain, CELL_OF_MIND, mind != NULL ? mind->cells[CELL_OF_MIND] : NULL);
    read_remembered_targets(&in, brain, mind);
    expect(&in, in.left == 0);
    return in.status;
}

VolStatus vol_mind_restore(VolMind* mind, const void* bytes, size_t size) {
    ByteReader in = open_bytes(bytes, size, "VOLM", MIND_VERSION);
    ByteWriter needed = {NULL, 0};
    VolStatus status = read_mind(in, mind->brain, NULL, &needed);
    if (status != VOL_OK) return status;
    ByteWriter spare_params = {needed.size > 0 ? (uint8_t*)allocate(&mind->brain->allocator, needed.size) : NULL, 0};
    if (needed.size > 0 && spare_params.buffer == NULL) return VOL_OUT_OF_MEMORY;
    release(&mind->brain->allocator, mind->spare_params.buffer);
    mind->spare_params = spare_params;
    return read_mind(in, mind->brain, mind, &mind->spare_params);
}

VolStatus vol_mind_carry_over(VolMind* mind, const VolMind* old_mind) {
    size_t size = vol_mind_save(old_mind, NULL, 0);
    void* bytes = allocate(&mind->brain->allocator, size);
    if (bytes == NULL) return VOL_OUT_OF_MEMORY;
    VolStatus status = vol_mind_restore(mind, bytes, vol_mind_save(old_mind, bytes, size));
    release(&mind->brain->allocator, bytes);
    return status;
}
