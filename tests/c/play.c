/* Plays a script from standard input on the C runtime, through its public functions alone.
 * scripts.py writes the scripts. After each `answer` this prints one line of JSON. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include "volition.h"

enum { MAX_BRAINS = 1024, MAX_MINDS = 8, MAX_ACTIONS = 4096, MAX_LISTS = 8, MAX_VALUES = 1024, MAX_TARGETS = 64 };

typedef union Field {
    VolId id;
    double value;
} Field;

static VolBrain* brains[MAX_BRAINS];
static VolWorkspace* workspaces[MAX_BRAINS];
static VolTeam* team;
static VolMind* minds[MAX_MINDS];
static int brain_of[MAX_MINDS];
static bool in_team[MAX_MINDS];
static int current; /* The mind that commands are for */
static double now;
static VolChoice choice = {.action = VOL_NONE, .row = VOL_NONE};

static double values[MAX_VALUES];
static VolRange ranges[MAX_VALUES];
static Field items[MAX_LISTS][MAX_VALUES];
static VolRange item_ranges[MAX_LISTS][MAX_VALUES];
static VolTargets lists[MAX_LISTS];
static bool among[MAX_ACTIONS];
static VolOptions options;
static int list; /* That of the last `target`, or VOL_NONE */

static void require(bool holds, const char* what) {
    if (holds) return;
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

static void succeed(VolStatus status) { require(status == VOL_OK, vol_status_text(status)); }

static const char* word(void) {
    static char text[256];
    return scanf("%255s", text) == 1 ? text : "quit";
}

static double number(void) { return strtod(word(), NULL); }

static int whole(void) { return atoi(word()); }

static uint64_t long_whole(void) { return strtoull(word(), NULL, 10); }

static const VolBrain* brain(void) { return brains[brain_of[current]]; }

static int width_of(int source) {
    int count = 0;
    while (vol_input_name(brain(), source, count) != NULL) ++count;
    return count;
}

static void load_brain(void) {
    int index = whole(), size = whole();
    unsigned char* bytes = malloc((size_t)size);
    getchar();
    require(fread(bytes, 1, (size_t)size, stdin) == (size_t)size, "a brain's bytes");
    succeed(vol_brain_load(bytes, (size_t)size, NULL, &brains[index]));
    require(vol_action_count(brains[index]) <= MAX_ACTIONS, "too many actions");
    workspaces[index] = vol_workspace_create(brains[index], MAX_TARGETS);
    free(bytes);
}

static void end_case(void) {
    vol_team_destroy(team);
    for (int i = 0; i < MAX_MINDS; ++i) {
        vol_mind_destroy(minds[i]);
        minds[i] = NULL;
    }
}

static void new_mind(uint64_t seed) {
    minds[current] = vol_mind_create(brain(), seed);
    if (in_team[current]) succeed(vol_join_team(minds[current], team));
}

/* Moves the mind to another brain, directly or through its saved bytes. */
static void change_brain(bool through_bytes) {
    static unsigned char saved[1 << 16];
    VolMind* old = minds[current];
    size_t size = vol_mind_save(old, saved, sizeof saved);
    brain_of[current] = whole();
    in_team[current] |= through_bytes;
    new_mind(0);
    succeed(through_bytes ? vol_mind_restore(minds[current], saved, size) : vol_mind_carry_over(minds[current], old));
    vol_mind_destroy(old);
}

static void begin_context(void) {
    for (int i = 0; i < MAX_VALUES; ++i) values[i] = VOL_MISSING;
    memset(ranges, 0, sizeof ranges);
    memset(item_ranges, 0, sizeof item_ranges);
    for (int i = 0; i < MAX_LISTS; ++i) lists[i] = (VolTargets){items[i], 0, item_ranges[i]};
    memset(&options, 0, sizeof options);
    list = VOL_NONE;
}

static void add_target(void) {
    list = vol_find_list(brain(), word());
    Field* item = &items[list][lists[list].count++ * (1 + width_of(list))];
    item[0].id = long_whole();
    for (int i = 0; i < width_of(list); ++i) item[1 + i].value = VOL_MISSING;
}

/* Sets an input of the last target, or else of the context. */
static void set_input(bool is_named) {
    int input = vol_find_input(brain(), list, word());
    require(input != VOL_NONE, "an input's name");
    int row = list == VOL_NONE ? 0 : lists[list].count - 1, width = width_of(list);
    double* value = list == VOL_NONE ? &values[input] : &items[list][row * (1 + width) + 1 + input].value;
    VolRange* range = list == VOL_NONE ? &ranges[input] : &item_ranges[list][row * width + input];
    *value = is_named ? vol_find_value(brain(), list, input, word()) : number();
    range->low = number();
    range->high = number();
}

static void allow(void) {
    memset(among, 0, sizeof among);
    options.among = among;
    for (int left = whole(); left > 0; --left) {
        const char* name = word();
        for (int i = 0; i < vol_action_count(brain()); ++i) among[i] |= vol_action_is(brain(), i, name);
    }
}

static bool always(void* user_data) { return user_data == NULL; }

static void decide(void) {
    VolContext context = {values, ranges, lists, NULL, NULL};
    options.strict = whole();
    options.no_inertia = whole();
    options.select = (VolSelect)whole();
    options.top = whole();
    options.out_of_time = whole() ? always : NULL;
    choice = vol_decide(minds[current], workspaces[brain_of[current]], &context, now, &options);
    succeed(choice.status);
}

static void answer(void) {
    const VolMind* mind = minds[current];
    printf("{\"action\": %d, \"row\": %d, \"target\": %llu, \"score\": %.17g, \"changed\": %d, \"timed_out\": %d, ",
           choice.action, choice.row, (unsigned long long)choice.target, choice.score, choice.changed,
           choice.timed_out);
    printf("\"running\": %d, \"draws\": %llu, \"params\": [", vol_running_action(mind),
           (unsigned long long)vol_draw_count(mind));
    for (int i = 0; vol_param_name(brain(), i) != NULL; ++i) printf("%s%.17g", i ? ", " : "", vol_get_param(mind, i));
    printf("], \"cooldowns\": [");
    for (int i = 0; i < vol_action_count(brain()); ++i)
        printf("%s%.17g", i ? ", " : "", vol_cooldown_left(mind, i, now));
    printf("]}\n");
    choice.action = choice.row = VOL_NONE;
}

/* clang-format off */
static bool play(const char* command) {
#define ON(name) if (strcmp(command, name) == 0)
    VolMind* mind = minds[current];
    ON("brain") load_brain();
    else ON("case") end_case(), team = vol_team_create(NULL);
    else ON("on") current = whole(), now = number();
    else ON("new") brain_of[current] = whole(), in_team[current] = true, new_mind(long_whole());
    else ON("swap") change_brain(false);
    else ON("restore") change_brain(true);
    else ON("context") begin_context();
    else ON("target") add_target();
    else ON("input") set_input(false);
    else ON("named") set_input(true);
    else ON("among") allow();
    else ON("decide") decide();
    else ON("finish") succeed(vol_finish(mind, now));
    else ON("fail") succeed(vol_fail(mind, now));
    else ON("leave") in_team[current] = false, succeed(vol_join_team(mind, NULL));
    else ON("forget") succeed(vol_forget(mind, word()));
    else ON("forget_all") succeed(vol_forget(mind, NULL));
    else ON("answer") answer();
    else ON("force") {
        int action = vol_find_action(brain(), word());
        succeed(vol_force(mind, action, long_whole(), now));
    } else ON("set") {
        int param = vol_find_param(brain(), word());
        succeed(vol_set_param(mind, param, number()));
    } else {
        require(strcmp(command, "quit") == 0, command);
        return false;
    }
    return true;
}
/* clang-format on */

int main(void) {
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY); /* A script holds the bytes of brains. */
#endif
    while (play(word())) continue;
    end_case();
    for (int i = 0; i < MAX_BRAINS; ++i) {
        vol_workspace_destroy(workspaces[i]);
        vol_brain_destroy(brains[i]);
    }
    return 0;
}
