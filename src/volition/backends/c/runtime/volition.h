/* Volition: Utility AI for games. MIT licence.
 *
 * This runtime runs a .brain file, which `volition export --to c` writes. It is C99 that also compiles as C++.
 * It needs only libm, has no global state, and keeps no clock.
 *
 *   VolBrain      What a file says. It never changes, so any number of threads may share one.
 *   VolMind       One character's running action, cooldowns, memory and params. It is small, and can be saved.
 *   VolWorkspace  Scratch memory for deciding. Keep one for each brain and thread.
 *   VolTeam       Minds that count each other's running actions. Use its minds on one thread at a time.
 *
 * Only the functions named `load`, `create`, `join`, `restore` and `carry_over` allocate. Destroy a brain after its
 * minds and workspaces. Do not compile this with -ffast-math or /fp:fast: NaN stands for a missing value.
 */
#ifndef VOLITION_H
#define VOLITION_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Define this as __declspec(dllexport), for example, to build a shared library. */
#ifndef VOL_API
#define VOL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* No action, row, list or other index. As a list, it stands for the context itself. */
#define VOL_NONE (-1)

/* A missing input. As a game time, it means that there is none. */
#define VOL_MISSING ((double)NAN)

typedef struct VolBrain VolBrain;
typedef struct VolMind VolMind;
typedef struct VolWorkspace VolWorkspace;
typedef struct VolTeam VolTeam;

/* A function that fails has changed nothing. */
typedef enum VolStatus {
    VOL_OK,
    VOL_OUT_OF_MEMORY,
    VOL_WRONG_FORMAT,
    VOL_NEWER_FORMAT,
    VOL_DAMAGED,
    VOL_OTHER_INTERFACE,
    VOL_BAD_ARGUMENT,
    VOL_NEEDS_TIME,
    VOL_NEEDS_READER,
    VOL_TOO_MANY_TARGETS,
    VOL_MISSING_INPUT,
    VOL_BAD_INPUT
} VolStatus;

/* Returns a sentence that names the cause, and the likely fix. */
VOL_API const char* vol_status_text(VolStatus status);

/* Where memory comes from. It must be aligned for a double. Pass NULL for malloc and free. */
typedef struct VolAllocator {
    void* (*allocate)(size_t size, void* user_data);
    void (*release)(void* memory, void* user_data);
    void* user_data;
} VolAllocator;

/* ---- Brains ---- */

/* Loads the bytes of a .brain file, which may be freed afterwards. On failure, *brain is NULL.
 * The brain's minds and workspaces use the same allocator. */
VOL_API VolStatus vol_brain_load(const void* bytes, size_t size, const VolAllocator* allocator, VolBrain** brain);

/* Like the other `destroy` functions, this accepts NULL. */
VOL_API void vol_brain_destroy(VolBrain* brain);

/* Returns a hash of the names and the order of the actions, inputs, lists, readers and params.
 * A game that was built for one brain can run any other that has the same signature. */
VOL_API uint64_t vol_brain_signature(const VolBrain* brain);

/* Actions, lists, inputs, readers and params are numbered from 0. The brain's own header has constants for them.
 * A `name` function gives NULL past the last one, and a `find` function gives VOL_NONE for an unknown name. */
VOL_API int vol_action_count(const VolBrain* brain);
VOL_API const char* vol_action_name(const VolBrain* brain, int action);
VOL_API const char* vol_list_name(const VolBrain* brain, int list);
VOL_API const char* vol_input_name(const VolBrain* brain, int list, int input);
VOL_API const char* vol_reader_name(const VolBrain* brain, int reader);
VOL_API const char* vol_param_name(const VolBrain* brain, int param);
VOL_API int vol_find_action(const VolBrain* brain, const char* name);
VOL_API int vol_find_list(const VolBrain* brain, const char* name);
VOL_API int vol_find_input(const VolBrain* brain, int list, const char* name);
VOL_API int vol_find_param(const VolBrain* brain, const char* name);

/* Returns the number that stands for one of the names of a `one_of` input. */
VOL_API int vol_find_value(const VolBrain* brain, int list, int input, const char* name);

/* Returns the list from which an action takes its targets, or VOL_NONE. */
VOL_API int vol_action_list(const VolBrain* brain, int action);

/* Returns an action's `data` as JSON text, or NULL. */
VOL_API const char* vol_action_data(const VolBrain* brain, int action);

/* Returns whether an action has this name or this tag. */
VOL_API bool vol_action_is(const VolBrain* brain, int action, const char* name_or_tag);

/* ---- Inputs ---- */

/* Tells a target from all others, from one decision to the next. An entity handle will do. */
typedef uint64_t VolId;

/* Replaces the declared range of one value. A range of {0, 0} keeps the declared one.
 * Any other that is empty or not finite makes the value missing. */
typedef struct VolRange {
    double low, high;
} VolRange;

/* One list of targets. Each item is a VolId, followed by a double for each input of the list. */
typedef struct VolTargets {
    const void* items;
    int count;
    const VolRange* ranges; /* NULL, or one for each input of each item */
} VolTargets;

/* Gives an input that is costly to know, such as a line of sight. It is called only when the value can still
 * matter, and at most once a decision for each target. For an input of the context, `list` and `row` are
 * VOL_NONE. It may set *range, which starts as {0, 0}. */
typedef double VolReader(void* user_data, int reader, int list, int row, VolRange* range);

/* What a decision knows of the game. The brain's own header makes one from a struct with named fields. */
typedef struct VolContext {
    const double* values;    /* One for each input of the context. A param with `from` counts as one. */
    const VolRange* ranges;  /* NULL, or one for each value */
    const VolTargets* lists; /* One for each list */
    VolReader* read;         /* Needed only by a brain that has readers */
    void* user_data;         /* Passed to `read` */
} VolContext;

/* ---- Deciding ---- */

typedef enum VolSelect { VOL_SELECT_DEFAULT, VOL_SELECT_BEST, VOL_SELECT_WEIGHTED, VOL_SELECT_RANDOM } VolSelect;

/* Changes to one decision. All zeros, like a NULL pointer, change nothing. */
typedef struct VolOptions {
    const bool* among; /* Whether each action is allowed */
    VolSelect select;
    int top;
    bool no_inertia;
    bool strict;                          /* A missing input fails with VOL_MISSING_INPUT. */
    bool (*out_of_time)(void* user_data); /* A time budget. It is asked between candidates. */
    void* user_data;                      /* Passed to `out_of_time` */
} VolOptions;

typedef struct VolChoice {
    VolStatus status; /* Unless this is VOL_OK, `action` is VOL_NONE and the mind is as it was. */
    int action;       /* VOL_NONE when nothing can be done */
    int row;          /* The target's place in its list, or VOL_NONE */
    VolId target;
    double score; /* Without inertia. It is 0 for no action, a fallback, a missing input or a timeout. */
    bool changed; /* Whether the action or the target differs from what ran before */
    bool timed_out;
} VolChoice;

/* An action, or an action with one target, as a debug overlay shows it. */
typedef struct VolCandidate {
    int action, row;
    bool eligible;  /* False if `among`, a cooldown, a precondition or a missing input leaves it out */
    double score;   /* 0 unless it is eligible */
    double counted; /* The score with inertia, which is what the selection compares */
    double rank;
} VolCandidate;

/* Makes room for decisions with up to `max_targets` targets, in all lists together. NULL without the memory. */
VOL_API VolWorkspace* vol_workspace_create(const VolBrain* brain, int max_targets);
VOL_API void vol_workspace_destroy(VolWorkspace* workspace);

/* Chooses, and makes that the running action. `now` is game time in seconds. A brain with no cooldown, timed
 * hold or memory of seconds also takes VOL_MISSING. Time that goes back counts as no time passing. */
VOL_API VolChoice vol_decide(VolMind* mind, VolWorkspace* workspace, const VolContext* context, double now,
                             const VolOptions* options);

/* Scores every candidate as vol_decide would, and changes nothing. Call it before vol_decide to see what that
 * goes by. The candidates are in declared order, and last until the workspace is used again. */
VOL_API VolStatus vol_score_candidates(const VolMind* mind, VolWorkspace* workspace, const VolContext* context,
                                       double now, const VolOptions* options, const VolCandidate** candidates,
                                       int* count);

/* ---- Minds ---- */

/* Returns a new character, or NULL without the memory. Minds of one seed make the same random draws. */
VOL_API VolMind* vol_mind_create(const VolBrain* brain, uint64_t seed);

/* Also takes it out of its team. */
VOL_API void vol_mind_destroy(VolMind* mind);

/* Returns the running action, or VOL_NONE. */
VOL_API int vol_running_action(const VolMind* mind);

/* Say that the running action has ended well, or badly. They are harmless when none runs. */
VOL_API VolStatus vol_finish(VolMind* mind, double now);
VOL_API VolStatus vol_fail(VolMind* mind, double now);

/* Runs an action until it ends or another is forced, whatever the scores. One without targets ignores `target`. */
VOL_API VolStatus vol_force(VolMind* mind, int action, VolId target, double now);

/* Clears the memory and the cooldown of one action or tag, or of all with NULL. The running action runs on. */
VOL_API VolStatus vol_forget(VolMind* mind, const char* name_or_tag);

/* Returns the seconds until an action's cooldown is over, or 0. */
VOL_API double vol_cooldown_left(const VolMind* mind, int action, double now);

/* A mind's own value of a param, held within its range. Set VOL_MISSING to follow the brain's value again. */
VOL_API double vol_get_param(const VolMind* mind, int param);
VOL_API VolStatus vol_set_param(VolMind* mind, int param, double value);

/* Returns how many random draws a mind has made. Lockstep games can compare it. */
VOL_API uint64_t vol_draw_count(const VolMind* mind);

/* Returns the size of a mind's saved state, and writes it if `capacity` is enough. It is the same on every
 * platform. */
VOL_API size_t vol_mind_save(const VolMind* mind, void* buffer, size_t capacity);

/* Takes up a saved state. If the brain has changed since, the state carries over by name. */
VOL_API VolStatus vol_mind_restore(VolMind* mind, const void* bytes, size_t size);

/* Gives a mind of a reloaded brain the state of a mind of the old one, by name. It does not join the team. */
VOL_API VolStatus vol_mind_carry_over(VolMind* mind, const VolMind* old_mind);

/* ---- Teams ---- */

/* Returns an empty team, or NULL without the memory. Minds of different brains may share one. */
VOL_API VolTeam* vol_team_create(const VolAllocator* allocator);

/* Its minds live on, in no team. */
VOL_API void vol_team_destroy(VolTeam* team);

/* Takes a mind out of any team, and puts it in this one. With NULL it only leaves. */
VOL_API VolStatus vol_join_team(VolMind* mind, VolTeam* team);

#ifdef __cplusplus
}
#endif

#endif
