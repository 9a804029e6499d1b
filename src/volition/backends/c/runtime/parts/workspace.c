/* ==== Workspaces ==== */

/* An input's value, and the range in which it lies. */
typedef struct Measure {
    double value;
    VolRange range;
} Measure;

/* What a reader gave, or a fold came to. It holds during the decision of this number only. */
typedef struct Answer {
    uint64_t decision;
    Measure measure;
} Answer;

struct VolWorkspace {
    const VolBrain* brain;
    int max_targets;
    uint64_t decision; /* How many have begun */

    double* registers;
    double* params;
    double* values; /* Of the context's inputs */
    double* xs;
    int* first_rows; /* For each list, how many targets the lists before it have */
    double* ceilings;
    Answer* fold_results;
    Answer* readings; /* By target and then by reader. The context comes first. */
    VolCandidate* candidates;
};

/* Returns how many actions take their targets from the most used list. */
static int most_actions_on_one_list(const VolBrain* brain) {
    int most = 0;
    for (int list = 0; list < brain->list_count; ++list) {
        int count = 0;
        for (int i = 0; i < brain->action_count; ++i) count += brain->actions[i].block.list == list;
        if (count > most) most = count;
    }
    return most;
}

static void lay_out_workspace(VolWorkspace* workspace, const VolBrain* brain, int max_targets, Arena* arena) {
    uint64_t targets_with_readings = brain->has_targeted_readers ? (uint64_t)max_targets : 0;
    uint64_t candidates_with_targets = (uint64_t)max_targets * (uint64_t)most_actions_on_one_list(brain);
    TAKE_ARRAY(arena, 1, VolWorkspace);
    workspace->brain = brain;
    workspace->max_targets = max_targets;
    workspace->params = TAKE_ARRAY(arena, brain->param_count, double);
    workspace->values = TAKE_ARRAY(arena, brain->context.input_count, double);
    workspace->xs = TAKE_ARRAY(arena, brain->context.input_count, double);
    workspace->first_rows = TAKE_ARRAY(arena, brain->list_count, int);
    workspace->ceilings = TAKE_ARRAY(arena, brain->action_count, double);
    workspace->registers = TAKE_ARRAY(arena, brain->register_count, double);
    workspace->fold_results = TAKE_ARRAY(arena, brain->fold_count, Answer);
    workspace->readings = TAKE_ARRAY(arena, (1 + targets_with_readings) * (uint64_t)brain->reader_count, Answer);
    workspace->candidates = TAKE_ARRAY(arena, (uint64_t)brain->action_count + candidates_with_targets, VolCandidate);
}

static double* registers_of(const VolWorkspace* workspace, const Block* block) {
    return workspace->registers + block->first_register;
}

static void load_constants(double* registers, const Block* block) {
    memcpy(registers, block->initial_registers, (size_t)block->register_count * sizeof(double));
}

VolWorkspace* vol_workspace_create(const VolBrain* brain, int max_targets) {
    if (max_targets < 0) return NULL;
    VolWorkspace unplaced;
    Arena needed = {NULL, 0};
    lay_out_workspace(&unplaced, brain, max_targets, &needed);
    VolWorkspace* workspace = (VolWorkspace*)allocate(&brain->allocator, needed.size);
    if (workspace == NULL) return NULL;
    Arena arena = {(char*)workspace, 0};
    lay_out_workspace(workspace, brain, max_targets, &arena);

    for (int i = 0; i < brain->fold_count; ++i) {
        load_constants(registers_of(workspace, &brain->folds[i].step), &brain->folds[i].step);
    }
    for (int i = 0; i < brain->action_count; ++i) {
        load_constants(registers_of(workspace, &brain->actions[i].block), &brain->actions[i].block);
    }
    return workspace;
}

void vol_workspace_destroy(VolWorkspace* workspace) {
    if (workspace != NULL) release(&workspace->brain->allocator, workspace);
}
