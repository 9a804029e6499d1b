/* ==== Selection ====
 *
 * 1. A forced candidate is kept.
 * 2. A held candidate is kept, unless one of another action outranks it.
 * 3. Of the candidates that count for more than the threshold, those of the highest rank stay, and one is picked.
 * 4. With none left, the fallback is chosen.
 *
 * Nothing here changes a mind.
 */

typedef struct Decision {
    Place place;
    double score, rank;
    Manner manner;
    bool drew, timed_out;
} Decision;

/* Ceilings are multiplied in another order than scores, so the bar that they must clear is a hair lower. */
#define SLACK (1.0 - 1e-12)

#define NO_BAR (-HUGE_VAL)

static inline bool allows(const Situation* s, int action) {
    return s->options->among == NULL || s->options->among[action];
}

static inline bool is_out_of_time(const Situation* s) {
    return s->options->out_of_time != NULL && s->options->out_of_time(s->options->user_data);
}

static inline bool run_routine(Situation* s, Routine routine, Place place, double bar) {
    const Action* action = &s->brain->actions[place.action];
    return run(s, &action->block, action->routines[routine], registers_of(s->workspace, &action->block), place, bar);
}

/* Returns the candidate that a routine has just scored. */
static inline VolCandidate scored_candidate(const Situation* s, Place place) {
    const Action* action = &s->brain->actions[place.action];
    const double* r = registers_of(s->workspace, &action->block);
    double score = r[0] + 0.0; /* This turns -0 into 0. */
    VolCandidate candidate = {
        place.action, place.row, true, score, r[action->counted_register], r[action->rank_register]};
    return candidate;
}

/* Scores a candidate, whether or not it can win. */
static VolCandidate examine(Situation* s, Place place) {
    run_routine(s, ROUTINE_PREPARE, place, NO_BAR);
    if (allows(s, place.action) && run_routine(s, ROUTINE_CONDITIONS, place, NO_BAR)) return scored_candidate(s, place);
    registers_of(s->workspace, &s->brain->actions[place.action].block)[0] = 0.0;
    run_routine(s, ROUTINE_STANDING, place, NO_BAR); /* It may be held, and so it needs a rank. */
    VolCandidate left_out = {place.action, place.row, false, 0.0, 0.0, scored_candidate(s, place).rank};
    return left_out;
}

/* An action's candidates have the rows from `first` to `end` - 1. Without targets, the one row is VOL_NONE. */
typedef struct Rows {
    int first, end;
} Rows;

static Rows rows_of(const Situation* s, int action) {
    int list = s->brain->actions[action].block.list;
    Rows rows = {list == VOL_NONE ? VOL_NONE : 0, list == VOL_NONE ? 0 : s->context->lists[list].count};
    return rows;
}

/* ---- The shortlist ---- */

/* The best candidates so far, all of one rank. Once it has `top` of them, it is a heap with the worst first. */
typedef struct Shortlist {
    VolCandidate* items;
    int count, top;
    double rank;
    double bar; /* A candidate of that rank which counts for no more cannot get on it. */
} Shortlist;

static Shortlist empty_shortlist(const Situation* s, int top) {
    Shortlist shortlist = {s->workspace->candidates, 0, top > 0 ? top : INT32_MAX, 0.0, s->threshold * SLACK};
    return shortlist;
}

typedef bool Order(const Situation* s, const VolCandidate* a, const VolCandidate* b);

static bool is_later(const Situation* s, const VolCandidate* a, const VolCandidate* b) {
    (void)s;
    return a->action != b->action ? a->action > b->action : a->row > b->row;
}

/* A tie goes to the running candidate, and then to the earlier. */
static bool is_worse(const Situation* s, const VolCandidate* a, const VolCandidate* b) {
    if (a->counted != b->counted) return a->counted < b->counted;
    if (is_same_place(place_of(a->action, a->row), s->running)) return false;
    return is_same_place(place_of(b->action, b->row), s->running) || is_later(s, a, b);
}

/* Puts `item` in a heap at `position`, or below it. */
static void sift_down(const Situation* s, VolCandidate* heap, int count, int position, VolCandidate item,
                      Order* above) {
    for (int child = 2 * position + 1; child < count; position = child, child = 2 * position + 1) {
        if (child + 1 < count && above(s, &heap[child + 1], &heap[child])) child += 1;
        if (!above(s, &heap[child], &item)) break;
        heap[position] = heap[child];
    }
    heap[position] = item;
}

static void make_heap(const Situation* s, VolCandidate* items, int count, Order* above) {
    for (int i = count / 2 - 1; i >= 0; --i) sift_down(s, items, count, i, items[i], above);
}

static void offer(const Situation* s, Shortlist* shortlist, VolCandidate candidate) {
    if (!(candidate.counted > s->threshold) || candidate.rank < shortlist->rank) return;
    if (candidate.rank > shortlist->rank) {
        *shortlist = empty_shortlist(s, shortlist->top);
        shortlist->rank = candidate.rank;
    }
    if (shortlist->count < shortlist->top) {
        shortlist->items[shortlist->count++] = candidate;
        if (shortlist->count < shortlist->top) return;
        make_heap(s, shortlist->items, shortlist->count, is_worse);
    } else if (is_worse(s, &shortlist->items[0], &candidate)) {
        sift_down(s, shortlist->items, shortlist->count, 0, candidate, is_worse);
    }
    shortlist->bar = shortlist->items[0].counted * SLACK;
}

/* A heapsort, since `qsort` may allocate. */
static void sort_in_declared_order(const Situation* s, VolCandidate* items, int count) {
    int sorted = 1;
    while (sorted < count && is_later(s, &items[sorted], &items[sorted - 1])) ++sorted;
    if (sorted >= count) return;
    make_heap(s, items, count, is_later);
    for (int last = count - 1; last > 0; --last) {
        VolCandidate latest = items[0];
        sift_down(s, items, last, 0, items[last], is_later);
        items[last] = latest;
    }
}

/* ---- Random draws ---- */

/* Returns output number `index` of the SplitMix64 generator that starts at `seed`. */
static uint64_t splitmix64(uint64_t seed, uint64_t index) {
    uint64_t z = seed + (index + 1) * 0x9E3779B97F4A7C15u;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9u;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBu;
    return z ^ (z >> 31);
}

/* Draws from a shortlist that is not empty: evenly, or in proportion to what each counts for. */
static VolCandidate draw_from(const Situation* s, Shortlist* shortlist, VolSelect way) {
    double drawn = (double)(splitmix64(splitmix64(s->seed, 0), s->draws) >> 11) / 9007199254740992.0; /* 2^53 */
    VolCandidate* items = shortlist->items;
    int last = shortlist->count - 1;
    sort_in_declared_order(s, items, shortlist->count);
    if (way == VOL_SELECT_RANDOM) {
        int index = (int)(drawn * shortlist->count);
        return items[index < last ? index : last];
    }
    double total = 0.0, so_far = 0.0;
    for (int i = 0; i <= last; ++i) total += items[i].counted;
    for (int i = 0; i < last; ++i) {
        so_far += items[i].counted;
        if (drawn * total < so_far) return items[i];
    }
    return items[last];
}

/* ---- Scanning ---- */

/* Finds, for each action, the most that any of its candidates can count for. */
static void find_ceilings(const Situation* s) {
    const VolBrain* brain = s->brain;
    double* ceilings = s->workspace->ceilings;
    for (int i = 0; i < brain->action_count; ++i) ceilings[i] = brain->highest_scores[i];
    for (int input = 0; input < brain->context.input_count; ++input) {
        Indexes actions = brain->ceiling_tables[input].actions;
        const double* shares = brain->ceiling_tables[input].shares;
        int first = (int)(s->workspace->xs[input] * (double)X_STEPS) * actions.count;
        for (int i = 0; i < actions.count; ++i) ceilings[actions.items[i]] *= shares[first + i];
    }
    for (int i = 0; i < brain->action_count && brain->has_weight_params; ++i) {
        if (brain->actions[i].weight_param != VOL_NONE) ceilings[i] *= s->params[brain->actions[i].weight_param];
    }
    if (s->favoured.action != VOL_NONE)
        ceilings[s->favoured.action] *= brain->actions[s->favoured.action].highest_boost;
}

/* Offers an action's candidates to the shortlist, other than those that its ceiling shows to be hopeless. */
static void scan_action(Situation* s, Shortlist* shortlist, int action) {
    double top_rank = s->brain->actions[action].top_rank, ceiling = s->workspace->ceilings[action];
    if (top_rank < shortlist->rank || !allows(s, action)) return;
    Rows rows = rows_of(s, action);
    for (int row = rows.first; row < rows.end; ++row) {
        Place place = place_of(action, row);
        double bar = top_rank > shortlist->rank ? s->threshold * SLACK : shortlist->bar;
        if (ceiling < bar || is_out_of_time(s)) return;
        if (row == 0) run_routine(s, ROUTINE_PREPARE, place, NO_BAR);
        if (run_routine(s, ROUTINE_CONDITIONS, place, bar)) offer(s, shortlist, scored_candidate(s, place));
    }
}

/* Returns the allowed action with the highest ceiling among those with no readers, or VOL_NONE. */
static int most_promising_action(const Situation* s) {
    const double* ceilings = s->workspace->ceilings;
    bool are_all_plain = s->options->among == NULL && s->brain->reader_count == 0;
    double highest = 0.0;
    int found = VOL_NONE;
    for (int i = 0, count = s->brain->action_count; i < count; ++i) {
        if (!are_all_plain && (!allows(s, i) || s->brain->actions[i].has_readers)) continue;
        /* These need no branch, which would often be mispredicted. */
        found = ceilings[i] > highest ? i : found;
        highest = ceilings[i] > highest ? ceilings[i] : highest;
    }
    return found;
}

/* The most promising action goes first, so that more of the rest can be skipped. Those with readers go last, so
 * that a reader is called only for a candidate that can still win. */
static void scan_all(Situation* s, Shortlist* shortlist) {
    const Action* actions = s->brain->actions;
    int count = s->brain->action_count;
    bool has_ranks = s->brain->top_rank > 0.0;
    double* ceilings = s->workspace->ceilings;
    int first = shortlist->top < INT32_MAX ? most_promising_action(s) : VOL_NONE; /* With no top, none is skipped. */
    if (first != VOL_NONE) {
        scan_action(s, shortlist, first);
        ceilings[first] = NO_BAR;
    }
    for (int i = 0; i < count; ++i) {
        bool is_hopeless = ceilings[i] < shortlist->bar && !(has_ranks && actions[i].top_rank > shortlist->rank);
        if (!is_hopeless && !actions[i].has_readers) scan_action(s, shortlist, i);
    }
    for (int i = 0; i < count && s->brain->reader_count > 0; ++i) {
        if (actions[i].has_readers) scan_action(s, shortlist, i);
    }
}

/* ---- The procedure ---- */

static Decision decision_for(Place place, double score, double rank, Manner manner) {
    Decision decision = {place, score, rank, manner, false, false};
    return decision;
}

static Decision decision_for_candidate(VolCandidate candidate) {
    return decision_for(place_of(candidate.action, candidate.row), candidate.score, candidate.rank, MANNER_CHOSEN);
}

static Decision nothing_left(const Situation* s) {
    int fallback = s->brain->fallback;
    return decision_for(place_of(fallback, VOL_NONE), 0.0, 0.0, fallback == VOL_NONE ? MANNER_CHOSEN : MANNER_FALLBACK);
}

static Decision keep_forced(Situation* s) {
    run_routine(s, ROUTINE_PREPARE, s->running, NO_BAR);
    bool is_scored =
        run_routine(s, ROUTINE_COMPLETE, s->running, NO_BAR) && run_routine(s, ROUTINE_SCORE, s->running, NO_BAR);
    return decision_for(s->running, is_scored ? scored_candidate(s, s->running).score : 0.0, 0.0, MANNER_FORCED);
}

static bool is_held(Situation* s) {
    return s->running.action != VOL_NONE && s->manner == MANNER_CHOSEN && allows(s, s->running.action) &&
           run_routine(s, ROUTINE_HELD, s->running, NO_BAR);
}

/* Returns whether a candidate of an action that is not running passes the threshold with a higher rank. */
static bool is_outranked(Situation* s, double rank) {
    Shortlist rivals = empty_shortlist(s, 1);
    for (int i = 0; i < s->brain->action_count && s->brain->top_rank > rank && rivals.rank <= rank; ++i) {
        if (i != s->running.action && s->brain->actions[i].top_rank > rank) scan_action(s, &rivals, i);
    }
    return rivals.rank > rank;
}

/* The running candidate stays if it could be chosen. Next comes the fallback, and last an even draw among the
 * actions that are quick to score. */
static Decision decide_in_a_hurry(Situation* s, bool held) {
    if (held || (s->running.action != VOL_NONE && examine(s, s->running).counted > s->threshold)) {
        return decision_for(s->running, 0.0, s->started_rank, s->manner);
    }
    Shortlist quick = empty_shortlist(s, 0);
    for (int i = 0; i < s->brain->action_count && s->brain->fallback == VOL_NONE; ++i) {
        const Action* action = &s->brain->actions[i];
        if (action->block.list == VOL_NONE && !action->has_readers) offer(s, &quick, examine(s, place_of(i, VOL_NONE)));
    }
    if (quick.count == 0) return nothing_left(s);
    Decision decision = decision_for_candidate(draw_from(s, &quick, VOL_SELECT_RANDOM));
    decision.score = 0.0;
    decision.drew = true;
    return decision;
}

static Decision choose(Situation* s) {
    begin_decision(s);
    if (s->running.action != VOL_NONE && s->manner == MANNER_FORCED) return keep_forced(s);

    find_ceilings(s);
    bool held = is_held(s);
    if (held) {
        VolCandidate current = examine(s, s->running);
        double rank = current.rank > s->started_rank ? current.rank : s->started_rank;
        if (!is_outranked(s, rank) && !is_out_of_time(s)) return decision_for_candidate(current);
    }

    VolSelect way = s->options->select != VOL_SELECT_DEFAULT ? s->options->select : s->brain->select;
    int top = way == VOL_SELECT_BEST ? 1 : s->options->top > 0 ? s->options->top : s->brain->top;
    Shortlist shortlist = empty_shortlist(s, top);
    scan_all(s, &shortlist);
    if (is_out_of_time(s)) {
        Decision decision = decide_in_a_hurry(s, held);
        decision.timed_out = true;
        return decision;
    }
    if (shortlist.count == 0) return nothing_left(s);
    if (way == VOL_SELECT_BEST) return decision_for_candidate(shortlist.items[0]);
    Decision decision = decision_for_candidate(draw_from(s, &shortlist, way));
    decision.drew = true;
    return decision;
}
