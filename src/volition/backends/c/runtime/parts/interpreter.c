/* ==== The interpreter ==== */

static inline double clamp_to_unit(double value) { return value > 1.0 ? 1.0 : value > 0.0 ? value : 0.0; }

/* Returns where a value lies in its range. It divides once, so that a whole number on an edge lands exactly there. */
static inline double x_of(Measure measure, bool inverted) {
    VolRange range = measure.range;
    double distance = inverted ? range.high - measure.value : measure.value - range.low;
    return clamp_to_unit(distance / (range.high - range.low));
}

static double power(double base, double exponent) {
    if (exponent == 2.0) return base * base; /* As other engines compute it. `pow` can differ in the last bit. */
    if (base == 0.0 && exponent < 0.0) return HUGE_VAL;
    return pow(base, exponent);
}

/* Pairs a value with the range that came with it, or else with the declared one. */
static inline Measure measure_of(const Input* input, double value, const VolRange* own) {
    Measure measure = {value, input->range};
    if (own == NULL || (own->low == 0.0 && own->high == 0.0)) return measure;
    double width = own->high - own->low;
    measure.range = *own;
    if (!(width > 0.0 && is_finite(width))) measure.value = VOL_MISSING;
    return measure;
}

static inline Measure context_measure(const Situation* s, int input) {
    const VolRange* ranges = s->context->ranges;
    return measure_of(&s->brain->context.inputs[input], s->context->values[input], ranges ? &ranges[input] : NULL);
}

static const char* target_item(const Situation* s, int list, int row) {
    size_t item_size = sizeof(VolId) + (size_t)s->brain->lists[list].input_count * sizeof(double);
    return (const char*)s->context->lists[list].items + (size_t)row * item_size;
}

static VolId target_id(const Situation* s, int list, int row) {
    VolId id;
    memcpy(&id, target_item(s, list, row), sizeof id);
    return id;
}

static inline Measure target_measure(const Situation* s, int list, int row, int input) {
    const Source* source = &s->brain->lists[list];
    const VolRange* ranges = s->context->lists[list].ranges;
    double value;
    memcpy(&value, target_item(s, list, row) + sizeof(VolId) + (size_t)input * sizeof value, sizeof value);
    size_t position = (size_t)row * (size_t)source->input_count + (size_t)input;
    return measure_of(&source->inputs[input], value, ranges ? &ranges[position] : NULL);
}

/* Returns why a decision cannot use a value, if it cannot. */
static VolStatus check_value(const Input* input, double value, bool strict) {
    if (is_missing(value)) return strict ? VOL_MISSING_INPUT : VOL_OK;
    bool is_a_name = value >= 0.0 && value < input->value_count && value == floor(value);
    return input->value_count == 0 || is_a_name ? VOL_OK : VOL_BAD_INPUT;
}

/* Calls a reader, unless this decision already has. */
static Measure reader_measure(Situation* s, int reader, int list, int row) {
    VolWorkspace* workspace = s->workspace;
    const Reader* declared = &s->brain->readers[reader];
    if (!declared->of_target) list = row = VOL_NONE;
    size_t target = list == VOL_NONE ? 0 : (size_t)(1 + workspace->first_rows[list] + row);
    Answer* answer = &workspace->readings[target * (size_t)s->brain->reader_count + (size_t)reader];
    if (answer->decision != workspace->decision) {
        VolRange range = {0.0, 0.0};
        double value = s->context->read(s->context->user_data, reader, list, row, &range);
        answer->measure = measure_of(&declared->input, value, &range);
        answer->decision = workspace->decision;
        if (s->status == VOL_OK) s->status = check_value(&declared->input, answer->measure.value, s->options->strict);
    }
    return answer->measure;
}

static bool contains(const Indexes* indexes, int index) {
    for (int i = 0; i < indexes->count; ++i) {
        if (indexes->items[i] == index) return true;
    }
    return false;
}

static double fold_result(Situation* s, int fold);

/* Runs a routine for one candidate, with the registers `r`, and returns whether it succeeds.
 * A candidate that cannot count for more than `bar` does not matter. */
static bool run(Situation* s, const Block* block, int start, double* r, Place place, double bar) {
    for (const Instruction* i = block->code + start;; ++i) {
        double result = 0.0;
        switch ((Operation)i->operation) {
            case OP_END:
            case OPERATION_COUNT: return true;
            case OP_REQUIRE:
                if (r[i->a] == 0.0) return false;
                continue;
            case OP_REQUIRE_LT:
                if (!(r[i->a] < r[i->b])) return false;
                continue;
            case OP_REQUIRE_LE:
                if (!(r[i->a] <= r[i->b])) return false;
                continue;
            case OP_REQUIRE_PRESENT:
                if (is_missing(s->workspace->values[i->a])) return false;
                continue;
            case OP_REQUIRE_PROMISE:
                if (r[i->a] <= bar) return false;
                continue;
            case OP_JUMP: i += i->out; continue;
            case OP_JUMP_UNLESS:
                if (r[i->a] == 0.0) i += i->out;
                continue;
            case OP_JUMP_UNLESS_LT:
                if (!(r[i->a] < r[i->b])) i += i->out;
                continue;

            case OP_MOVE: result = r[i->a]; break;
            case OP_WHERE: result = r[r[i->a] != 0.0 ? i->b : i->c]; break;
            case OP_ADD: result = r[i->a] + r[i->b]; break;
            case OP_SUB: result = r[i->a] - r[i->b]; break;
            case OP_MUL: result = r[i->a] * r[i->b]; break;
            case OP_DIV: result = r[i->a] / r[i->b]; break;
            case OP_POW: result = power(r[i->a], r[i->b]); break;
            case OP_MIN: result = r[i->a] < r[i->b] ? r[i->a] : r[i->b]; break;
            case OP_MAX: result = r[i->a] > r[i->b] ? r[i->a] : r[i->b]; break;
            case OP_LT: result = r[i->a] < r[i->b]; break;
            case OP_LE: result = r[i->a] <= r[i->b]; break;
            case OP_NEG: result = -r[i->a]; break;
            case OP_EXP: result = exp(r[i->a]); break;
            case OP_LOG: result = log(r[i->a]); break;
            case OP_ABS: result = fabs(r[i->a]); break;
            case OP_FLOOR: result = floor(r[i->a]); break;
            case OP_CLAMP: result = clamp_to_unit(r[i->a]); break;
            case OP_MUL_ADD: result = r[i->a] * r[i->b] + r[i->c]; break;
            case OP_SUB_MUL: result = (r[i->a] - r[i->b]) * r[i->c]; break;
            case OP_SUB_DIV: result = (r[i->a] - r[i->b]) / r[i->c]; break;

            case OP_VALUE: result = s->workspace->values[i->a]; break;
            case OP_X: result = i->b ? x_of(context_measure(s, (int)i->a), true) : s->workspace->xs[i->a]; break;
            case OP_TARGET_VALUE: result = target_measure(s, block->list, place.row, (int)i->a).value; break;
            case OP_TARGET_X: result = x_of(target_measure(s, block->list, place.row, (int)i->a), i->b != 0); break;
            case OP_READER_VALUE: result = reader_measure(s, (int)i->a, block->list, place.row).value; break;
            case OP_READER_X: result = x_of(reader_measure(s, (int)i->a, block->list, place.row), i->b != 0); break;
            case OP_PARAM: result = s->params[i->a]; break;
            case OP_FOLD: result = fold_result(s, (int)i->a); break;
            case OP_NOW: result = s->now; break;
            case OP_STARTED_AT: result = s->started_at; break;
            case OP_FAVOURED: result = is_same_place(place, s->favoured); break;
            case OP_RUNNING: result = s->active_action != VOL_NONE && is_same_place(place, s->running); break;
            case OP_RUNNING_ACTION: result = contains(&s->brain->groups[i->a], s->active_action); break;

            case OP_RUNNING_TARGET:
            case OP_TIMER:
            case OP_CELL:
            case OP_TARGET_CELL:
            case OP_ENDING:
            case OP_TEAM:
            case OP_TARGET_TEAM:
                result = s->recall(s, (Operation)i->operation, (int)i->a, block->list, place.row);
                break;
        }
        r[i->out] = result;
    }
}

/* Evaluates a fold, unless this decision already has. */
static double fold_result(Situation* s, int fold) {
    Answer* answer = &s->workspace->fold_results[fold];
    if (answer->decision != s->workspace->decision) {
        const Block* step = &s->brain->folds[fold].step;
        double* registers = registers_of(s->workspace, step);
        registers[0] = s->brain->folds[fold].start;
        for (int row = 0; row < s->context->lists[step->list].count; ++row) {
            run(s, step, 0, registers, place_of(VOL_NONE, row), 0.0);
        }
        answer->measure.value = registers[0];
        answer->decision = s->workspace->decision;
    }
    return answer->measure.value;
}

/* Readies the workspace for a new context. It must have room for the targets. */
static void begin_decision(Situation* s) {
    VolWorkspace* workspace = s->workspace;
    workspace->decision += 1;
    for (int i = 0, count = s->brain->context.input_count; i < count; ++i) {
        Measure measure = context_measure(s, i);
        workspace->values[i] = measure.value;
        workspace->xs[i] = x_of(measure, false);
    }
    for (int list = 0, rows = 0; list < s->brain->list_count; ++list) {
        workspace->first_rows[list] = rows;
        rows += s->context->lists[list].count;
    }
}
