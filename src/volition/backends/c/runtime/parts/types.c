/* ==== Types ====
 *
 * A brain is a lowered program: blocks of instructions for a register machine, and tables of names. Nothing here
 * knows what a precondition or a cooldown is. The exporter has turned those into instructions.
 */

/* `out`, `a`, `b` and `c` are an instruction's operands, and r[] its block's registers. A truth is 1 or 0.
 * These numbers are part of the file format, so a new operation goes last. */
typedef enum Operation {
    OP_END,             /* The routine ends, and succeeds. */
    OP_REQUIRE,         /* The routine fails unless r[a]. */
    OP_REQUIRE_LT,      /* ... unless r[a] < r[b] */
    OP_REQUIRE_LE,      /* ... unless r[a] <= r[b] */
    OP_REQUIRE_PRESENT, /* ... if the context's input a is missing */
    OP_REQUIRE_PROMISE, /* ... if r[a], the most that the candidate can count for, is too low to matter */
    OP_JUMP,            /* Skips `out` instructions. */
    OP_JUMP_UNLESS,     /* ... unless r[a] */
    OP_JUMP_UNLESS_LT,  /* ... unless r[a] < r[b] */
    OP_MOVE,            /* r[out] = r[a] */
    OP_WHERE,           /* r[out] = r[a] ? r[b] : r[c] */
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_DIV,
    OP_POW,
    OP_MIN,
    OP_MAX,
    OP_LT,
    OP_LE,
    OP_NEG,
    OP_EXP,
    OP_LOG,
    OP_ABS,
    OP_FLOOR,
    OP_CLAMP,        /* Limits r[a] to 0..1. NaN becomes 0. */
    OP_MUL_ADD,      /* r[a] * r[b] + r[c] */
    OP_SUB_MUL,      /* (r[a] - r[b]) * r[c] */
    OP_SUB_DIV,      /* (r[a] - r[b]) / r[c] */
    OP_VALUE,        /* The context's input a, in game units */
    OP_X,            /* Where that lies in its range, from 0 to 1. With b, it is measured from the high end. */
    OP_TARGET_VALUE, /* The same two for an input of the target */
    OP_TARGET_X,
    OP_READER_VALUE, /* The same two for what reader a gives */
    OP_READER_X,
    OP_PARAM,
    OP_FOLD, /* The result of fold a */
    OP_NOW,
    OP_STARTED_AT,
    OP_FAVOURED,       /* Whether the candidate has inertia */
    OP_RUNNING,        /* Whether it is the running one */
    OP_RUNNING_ACTION, /* Whether an action of group a is running */
    OP_RUNNING_TARGET, /* Whether the target is that of the running action. From here on, see Recall. */
    OP_TIMER,
    OP_CELL,
    OP_TARGET_CELL,
    OP_ENDING,      /* How the run that stops has ended */
    OP_TEAM,        /* How many other minds of the team are running what name a stands for */
    OP_TARGET_TEAM, /* How many of those are running it on the target */
    OPERATION_COUNT
} Operation;

typedef struct Instruction {
    uint32_t operation, out, a, b, c;
} Instruction;

/* Instructions with registers of their own. A routine starts anywhere in a block, and runs to the next OP_END. */
typedef struct Block {
    Instruction* code;
    double* initial_registers; /* These hold its constants. */
    int code_count, register_count;
    size_t first_register; /* In a workspace */
    int list;              /* Whose targets it reads, or VOL_NONE */
} Block;

typedef struct Input {
    const char* name;
    VolRange range;
    const char** value_names; /* Those of `one_of` */
    int value_count;
} Input;

/* The context, or one list of targets. */
typedef struct Source {
    const char* name;
    Input* inputs;
    int input_count;
    bool has_named_values;
} Source;

/* An input that is asked for only when it is needed. */
typedef struct Reader {
    Input input;
    bool of_target;
} Reader;

typedef struct Param {
    const char* name;
    double value;
    VolRange limits;
    bool clamps; /* Whether a value past its limits is held within them, rather than refused */
    int input;   /* The context's input that may supply it, or VOL_NONE */
} Param;

/* An action's name or a tag. Teams go by the hash, which is the same in every brain. */
typedef struct Name {
    const char* text;
    uint64_t hash;
} Name;

typedef struct Indexes {
    int* items;
    int count;
} Indexes;

typedef enum CellKind { CELL_TIMER, CELL_OF_MIND, CELL_OF_TARGET, CELL_KIND_COUNT } CellKind;

/* One number that a mind remembers. */
typedef struct Cell {
    const char* key; /* Its name in saved state */
    double initial;
    bool is_time;
    int action; /* The one that it is forgotten with, or VOL_NONE */
} Cell;

/* When an action stops: if register `when` is true, a cell takes the number in register `value`. */
typedef struct Write {
    int kind, cell, when, value;
} Write;

/* A reduction over a list. Register 0 of its block holds the result so far. */
typedef struct Fold {
    Block step;
    double start;
    int depth; /* How many folds run inside one another while it runs */
} Fold;

enum {
    X_STEPS = 16,             /* A ceiling table has an entry for each sixteenth of 0..1, and one for 1 itself. */
    MAX_STOP_REGISTERS = 128, /* These are on the stack, so that an action can stop without a workspace. */
    MAX_FOLD_DEPTH = 64
};

/* The ceiling tables of one of the context's inputs. Each gives the share of an action's highest score that is within
 * reach, by where the input lies in its range. An action's ceiling is its highest score, times its weight if that is a
 * param, times its entry in each of its tables. */
typedef struct CeilingTables {
    Indexes actions;
    double* shares; /* By step of x, and then by action, so that a decision reads one short stretch */
} CeilingTables;

/* The routines of an action's block. CONDITIONS runs on into SCORE, and SCORE into STANDING. */
typedef enum Routine {
    ROUTINE_PREPARE,    /* Computes what is the same for all targets. All but HELD need it first. */
    ROUTINE_CONDITIONS, /* Fails unless the candidate is eligible. */
    ROUTINE_SCORE,      /* Puts the score in register 0. */
    ROUTINE_STANDING,   /* From that, computes what the candidate counts for, and its rank. */
    ROUTINE_COMPLETE,   /* Fails if the score lacks an input. */
    ROUTINE_HELD,       /* Fails unless the running candidate is within its hold, and may go on. */
    ROUTINE_COUNT
} Routine;

typedef struct Action {
    int weight_param; /* VOL_NONE if its weight is part of its highest score */
    double highest_boost;
    double top_rank;
    bool has_readers;
    bool lingers;
    Block block;
    int routines[ROUTINE_COUNT];
    int counted_register, rank_register;
    Block stop; /* Computes the registers of `writes`. */
    Write* writes;
    int write_count;
    Indexes names; /* Its own, and then its tags */
    const char* data;
} Action;

/* All allocations of a brain are chained, so that they can be freed together. */
typedef union Allocation {
    union Allocation* next;
    double alignment;
} Allocation;

struct VolBrain {
    VolAllocator allocator;
    Allocation* allocations;
    uint64_t signature;
    bool needs_time;

    VolSelect select;
    int top;
    double threshold;
    int fallback;

    Source context;
    Source* lists;
    Reader* readers;
    Param* params;
    Name* names;
    Indexes* groups;
    Cell* cells[CELL_KIND_COUNT];
    Fold* folds;
    Action* actions;
    int list_count, reader_count, param_count, name_count, group_count, fold_count, action_count;
    int cell_counts[CELL_KIND_COUNT];

    double* highest_scores;        /* By action */
    CeilingTables* ceiling_tables; /* By input of the context */
    bool has_weight_params;

    int remembers; /* How many targets have cells at a time */
    size_t register_count;
    double top_rank;
    bool has_targeted_readers;
};

/* How the running action came to run. These numbers are part of saved state. */
typedef enum Manner { MANNER_CHOSEN, MANNER_FALLBACK, MANNER_FORCED, MANNER_COUNT } Manner;

/* A candidate within one decision. */
typedef struct Place {
    int action, row;
} Place;

static Place place_of(int action, int row) {
    Place place;
    place.action = action;
    place.row = row;
    return place;
}

static bool is_same_place(Place a, Place b) { return a.action == b.action && a.row == b.row; }

typedef struct Situation Situation;

/* Answers the operations from OP_RUNNING_TARGET on, which ask about a mind. `index` is their operand a. */
typedef double Recall(Situation* situation, Operation operation, int index, int list, int row);

/* Everything that one decision rests on. A VolMind fills it in, and so does a mind that lives in Python. */
struct Situation {
    const VolBrain* brain;
    VolWorkspace* workspace;
    const VolContext* context;
    const VolOptions* options;
    const double* params;
    double now, threshold;

    Place running;     /* Its action is VOL_NONE if none runs, or if the target is gone. */
    Place favoured;    /* The candidate that has inertia */
    int active_action; /* The running action even if its target is gone, but not when it runs as the fallback */
    Manner manner;
    double started_at, started_rank;
    uint64_t seed, draws;

    Recall* recall;
    const void* mind; /* For `recall` */
    VolStatus status; /* Set by a reader that gives a bad value */
};

static bool is_missing(double value) { return value != value; }

static bool is_finite(double value) { return fabs(value) < HUGE_VAL; }

static double within(double value, VolRange limits) {
    return value < limits.low ? limits.low : value > limits.high ? limits.high : value;
}
