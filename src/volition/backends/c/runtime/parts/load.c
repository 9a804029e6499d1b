/* ==== Loading ====
 *
 * Every index is checked here, and jumps only go forward. So whatever loads is safe to run, and ends.
 */

enum { BRAIN_VERSION = 1, MAX_REMEMBERED_TARGETS = 4096 };

/* Returns what an operation's operands out, a, b and c are:
 *   r  a register         j  a jump             b  0 or 1      -  unused
 *   i  an input           t  a target's input   d  a reader    p  a param
 *   f  an earlier fold    g  a group            n  a name      0, 1, 2  a cell of that CellKind */
static const char* operands_of(Operation operation) {
    if (operation >= OP_ADD && operation <= OP_LE) return "rrr-";
    if (operation >= OP_NEG && operation <= OP_CLAMP) return "rr--";
    if (operation >= OP_MUL_ADD && operation <= OP_SUB_DIV) return "rrrr";
    switch (operation) {
        case OP_END: return "----";
        case OP_REQUIRE:
        case OP_REQUIRE_PROMISE: return "-r--";
        case OP_REQUIRE_LT:
        case OP_REQUIRE_LE: return "-rr-";
        case OP_REQUIRE_PRESENT: return "-i--";
        case OP_JUMP: return "j---";
        case OP_JUMP_UNLESS: return "jr--";
        case OP_JUMP_UNLESS_LT: return "jrr-";
        case OP_MOVE: return "rr--";
        case OP_WHERE: return "rrrr";
        case OP_VALUE: return "ri--";
        case OP_X: return "rib-";
        case OP_TARGET_VALUE: return "rt--";
        case OP_TARGET_X: return "rtb-";
        case OP_READER_VALUE: return "rd--";
        case OP_READER_X: return "rdb-";
        case OP_PARAM: return "rp--";
        case OP_FOLD: return "rf--";
        case OP_RUNNING_ACTION: return "rg--";
        case OP_TIMER: return "r0--";
        case OP_CELL: return "r1--";
        case OP_TARGET_CELL: return "r2--";
        case OP_TEAM:
        case OP_TARGET_TEAM: return "rn--";
        default: return "r---";
    }
}

typedef struct Loader {
    ByteReader in;
    VolBrain* brain;
} Loader;

/* Returns zeroed memory that lives as long as the brain. Without it, this fails the load and zeroes *count. */
static void* new_array(Loader* loader, int* count, size_t item_size) {
    VolBrain* brain = loader->brain;
    Allocation* found = (Allocation*)allocate(&brain->allocator, sizeof(Allocation) + (uint64_t)*count * item_size);
    if (found == NULL) {
        fail_with(&loader->in, VOL_OUT_OF_MEMORY);
        *count = 0;
        return NULL;
    }
    found->next = brain->allocations;
    brain->allocations = found;
    return found + 1;
}

/* Reads a count, and returns an array for that many items. Each takes at least `stored_size` bytes of the file. */
static void* read_array(Loader* loader, int* count, size_t stored_size, size_t item_size) {
    *count = read_count(&loader->in, stored_size);
    return *count > 0 ? new_array(loader, count, item_size) : NULL;
}

#define READ_ARRAY(loader, count, stored_size, Type) ((Type*)read_array(loader, &(count), stored_size, sizeof(Type)))

static const char* read_text(Loader* loader) {
    int size = read_count(&loader->in, 1) + 1;
    const uint8_t* bytes = read_bytes(&loader->in, (size_t)size - 1);
    char* text = bytes != NULL && size > 1 ? (char*)new_array(loader, &size, 1) : NULL;
    return text != NULL ? (const char*)memcpy(text, bytes, (size_t)size - 1) : "";
}

static VolRange read_range(ByteReader* in) {
    VolRange range;
    range.low = read_double(in);
    range.high = read_double(in);
    return range;
}

static void read_indexes(Loader* loader, Indexes* indexes, int limit) {
    indexes->items = READ_ARRAY(loader, indexes->count, 4, int);
    for (int i = 0; i < indexes->count; ++i) indexes->items[i] = read_index(&loader->in, limit);
}

static void read_input(Loader* loader, Input* input) {
    input->name = read_text(loader);
    input->range = read_range(&loader->in);
    input->value_names = READ_ARRAY(loader, input->value_count, 4, const char*);
    for (int i = 0; i < input->value_count; ++i) input->value_names[i] = read_text(loader);
}

static void read_source(Loader* loader, Source* source) {
    source->name = read_text(loader);
    source->inputs = READ_ARRAY(loader, source->input_count, 24, Input);
    for (int i = 0; i < source->input_count; ++i) {
        read_input(loader, &source->inputs[i]);
        if (source->inputs[i].value_count > 0) source->has_named_values = true;
    }
}

static void read_inputs_and_params(Loader* loader) {
    VolBrain* brain = loader->brain;
    ByteReader* in = &loader->in;
    read_source(loader, &brain->context);
    brain->lists = READ_ARRAY(loader, brain->list_count, 8, Source);
    for (int i = 0; i < brain->list_count; ++i) read_source(loader, &brain->lists[i]);

    brain->readers = READ_ARRAY(loader, brain->reader_count, 28, Reader);
    for (int i = 0; i < brain->reader_count; ++i) {
        read_input(loader, &brain->readers[i].input);
        brain->readers[i].of_target = read_bool(in);
        if (brain->readers[i].of_target) brain->has_targeted_readers = true;
    }

    brain->params = READ_ARRAY(loader, brain->param_count, 36, Param);
    for (int i = 0; i < brain->param_count; ++i) {
        Param* param = &brain->params[i];
        param->name = read_text(loader);
        param->value = read_double(in);
        param->limits = read_range(in);
        param->clamps = read_bool(in);
        param->input = read_optional_index(in, brain->context.input_count);
    }
}

/* FNV-1a */
static uint64_t hash_of_text(const char* text) {
    uint64_t hash = 0xCBF29CE484222325u;
    for (; *text != '\0'; ++text) hash = (hash ^ (uint8_t)*text) * 0x100000001B3u;
    return hash;
}

static void read_names_and_cells(Loader* loader, int action_count) {
    VolBrain* brain = loader->brain;
    ByteReader* in = &loader->in;
    brain->names = READ_ARRAY(loader, brain->name_count, 4, Name);
    for (int i = 0; i < brain->name_count; ++i) {
        brain->names[i].text = read_text(loader);
        brain->names[i].hash = hash_of_text(brain->names[i].text);
    }

    brain->groups = READ_ARRAY(loader, brain->group_count, 4, Indexes);
    for (int i = 0; i < brain->group_count; ++i) read_indexes(loader, &brain->groups[i], action_count);

    for (int kind = 0; kind < CELL_KIND_COUNT; ++kind) {
        brain->cells[kind] = READ_ARRAY(loader, brain->cell_counts[kind], 20, Cell);
        for (int i = 0; i < brain->cell_counts[kind]; ++i) {
            Cell* cell = &brain->cells[kind][i];
            cell->key = read_text(loader);
            cell->initial = read_double(in);
            cell->is_time = read_bool(in);
            cell->action = read_optional_index(in, action_count);
        }
    }
}

typedef enum BlockKind { BLOCK_ACTION, BLOCK_FOLD, BLOCK_STOP } BlockKind;

/* Returns how many values an operand of the instruction at `position` may take. */
static int operand_limit(const VolBrain* brain, const Block* block, int position, char operand) {
    switch (operand) {
        case 'r': return block->register_count;
        case 'j': return block->code_count - position - 1;
        case 'b': return 2;
        case 'i': return brain->context.input_count;
        case 't': return block->list == VOL_NONE ? 0 : brain->lists[block->list].input_count;
        case 'd': return brain->reader_count;
        case 'p': return brain->param_count;
        case 'f': return brain->fold_count;
        case 'g': return brain->group_count;
        case 'n': return brain->name_count;
        case '-': return 1;
        default: return brain->cell_counts[operand - '0'];
    }
}

/* Returns whether all that an instruction reads is at hand when its block runs. */
static bool is_allowed(const VolBrain* brain, const Block* block, BlockKind kind, const Instruction* instruction) {
    bool has_target = block->list != VOL_NONE;
    switch ((Operation)instruction->operation) {
        case OP_REQUIRE_PRESENT:
        case OP_VALUE:
        case OP_X:
        case OP_TARGET_VALUE:
        case OP_TARGET_X:
        case OP_FOLD: return kind != BLOCK_STOP;
        case OP_READER_VALUE:
        case OP_READER_X: return kind != BLOCK_STOP && (has_target || !brain->readers[instruction->a].of_target);
        case OP_RUNNING_TARGET:
        case OP_TARGET_TEAM: return kind != BLOCK_STOP && has_target;
        case OP_TARGET_CELL: return kind == BLOCK_STOP || has_target;
        case OP_ENDING: return kind == BLOCK_STOP;
        default: return true;
    }
}

static void read_block(Loader* loader, Block* block, BlockKind kind) {
    VolBrain* brain = loader->brain;
    ByteReader* in = &loader->in;
    block->list = read_optional_index(in, brain->list_count);
    block->initial_registers = READ_ARRAY(loader, block->register_count, 8, double);
    for (int i = 0; i < block->register_count; ++i) block->initial_registers[i] = read_double(in);
    if (kind != BLOCK_STOP) {
        block->first_register = brain->register_count;
        brain->register_count += (size_t)block->register_count;
    }

    block->code = READ_ARRAY(loader, block->code_count, 20, Instruction);
    for (int i = 0; i < block->code_count && in->status == VOL_OK; ++i) {
        Instruction* instruction = &block->code[i];
        instruction->operation = (uint32_t)read_index(in, OPERATION_COUNT);
        uint32_t* operands[4] = {&instruction->out, &instruction->a, &instruction->b, &instruction->c};
        const char* kinds = operands_of((Operation)instruction->operation);
        for (int k = 0; k < 4; ++k) *operands[k] = (uint32_t)read_index(in, operand_limit(brain, block, i, kinds[k]));
        if (in->status == VOL_OK) expect(in, is_allowed(brain, block, kind, instruction));
    }
    expect(in, block->register_count > 0 && block->code_count > 0 &&
                   block->code[block->code_count - 1].operation == OP_END);
}

/* `fold_count` grows as they are read, so that a fold can read only earlier ones. */
static void read_folds(Loader* loader) {
    VolBrain* brain = loader->brain;
    ByteReader* in = &loader->in;
    int count;
    brain->folds = READ_ARRAY(loader, count, 48, Fold);
    for (; brain->fold_count < count && in->status == VOL_OK; ++brain->fold_count) {
        Fold* fold = &brain->folds[brain->fold_count];
        fold->start = read_double(in);
        read_block(loader, &fold->step, BLOCK_FOLD);
        for (int i = 0; i < fold->step.code_count && in->status == VOL_OK; ++i) {
            const Instruction* instruction = &fold->step.code[i];
            if (instruction->operation == OP_FOLD && brain->folds[instruction->a].depth >= fold->depth) {
                fold->depth = brain->folds[instruction->a].depth + 1;
            }
        }
        expect(in, fold->step.list != VOL_NONE && fold->depth < MAX_FOLD_DEPTH);
    }
}

static void read_ceilings(Loader* loader) {
    VolBrain* brain = loader->brain;
    ByteReader* in = &loader->in;
    int count;
    brain->highest_scores = READ_ARRAY(loader, count, 8, double);
    expect(in, count == brain->action_count);
    for (int i = 0; i < count; ++i) brain->highest_scores[i] = read_double(in);

    brain->ceiling_tables = READ_ARRAY(loader, count, 8, CeilingTables);
    expect(in, count == brain->context.input_count);
    for (int input = 0; input < count; ++input) {
        CeilingTables* tables = &brain->ceiling_tables[input];
        int share_count;
        read_indexes(loader, &tables->actions, brain->action_count);
        tables->shares = READ_ARRAY(loader, share_count, 8, double);
        expect(in, share_count == (int64_t)tables->actions.count * (X_STEPS + 1));
        for (int i = 0; i < share_count; ++i) tables->shares[i] = read_double(in);
    }
}

static void read_action(Loader* loader, Action* action) {
    VolBrain* brain = loader->brain;
    ByteReader* in = &loader->in;
    read_indexes(loader, &action->names, brain->name_count);
    expect(in, action->names.count > 0);
    action->data = read_text(loader);
    action->top_rank = read_double(in);
    if (action->top_rank > brain->top_rank) brain->top_rank = action->top_rank;
    action->has_readers = read_bool(in);
    action->lingers = read_bool(in);
    action->highest_boost = read_double(in);
    action->weight_param = read_optional_index(in, brain->param_count);
    if (action->weight_param != VOL_NONE) brain->has_weight_params = true;

    read_block(loader, &action->block, BLOCK_ACTION);
    for (int i = 0; i < ROUTINE_COUNT; ++i) action->routines[i] = read_index(in, action->block.code_count);
    action->counted_register = read_index(in, action->block.register_count);
    action->rank_register = read_index(in, action->block.register_count);

    action->writes = READ_ARRAY(loader, action->write_count, 16, Write);
    if (action->write_count == 0) return;
    read_block(loader, &action->stop, BLOCK_STOP);
    expect(in, action->stop.register_count <= MAX_STOP_REGISTERS);
    for (int i = 0; i < action->write_count; ++i) {
        Write* write = &action->writes[i];
        write->kind = read_index(in, CELL_KIND_COUNT);
        write->cell = read_index(in, brain->cell_counts[write->kind]);
        write->when = read_index(in, action->stop.register_count);
        write->value = read_index(in, action->stop.register_count);
    }
}

static void read_brain(Loader* loader) {
    VolBrain* brain = loader->brain;
    ByteReader* in = &loader->in;
    brain->signature = read_u64(in);
    brain->actions = READ_ARRAY(loader, brain->action_count, 100, Action);
    brain->needs_time = read_bool(in);
    brain->select = (VolSelect)(VOL_SELECT_BEST + read_index(in, 3));
    brain->top = read_index(in, INT32_MAX);
    brain->threshold = read_double(in);
    brain->fallback = read_optional_index(in, brain->action_count);
    brain->remembers = read_index(in, MAX_REMEMBERED_TARGETS + 1);

    read_inputs_and_params(loader);
    read_names_and_cells(loader, brain->action_count);
    read_folds(loader);
    read_ceilings(loader);
    for (int i = 0; i < brain->action_count && in->status == VOL_OK; ++i) read_action(loader, &brain->actions[i]);
    if (expect(in, in->left == 0) && brain->fallback != VOL_NONE) {
        expect(in, brain->actions[brain->fallback].block.list == VOL_NONE);
    }
}

VolStatus vol_brain_load(const void* bytes, size_t size, const VolAllocator* allocator, VolBrain** brain) {
    VolAllocator chosen = allocator_or_default(allocator);
    Loader loader = {open_bytes(bytes, size, "VOLB", BRAIN_VERSION), NULL};
    *brain = NULL;
    if (loader.in.status != VOL_OK) return loader.in.status;
    loader.brain = (VolBrain*)allocate(&chosen, sizeof(VolBrain));
    if (loader.brain == NULL) return VOL_OUT_OF_MEMORY;
    loader.brain->allocator = chosen;
    read_brain(&loader);
    if (loader.in.status == VOL_OK) {
        *brain = loader.brain;
    } else {
        vol_brain_destroy(loader.brain);
    }
    return loader.in.status;
}

void vol_brain_destroy(VolBrain* brain) {
    if (brain == NULL) return;
    VolAllocator allocator = brain->allocator;
    while (brain->allocations != NULL) {
        Allocation* last = brain->allocations;
        brain->allocations = last->next;
        release(&allocator, last);
    }
    release(&allocator, brain);
}
