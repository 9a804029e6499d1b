/* Checks of the C runtime's promises, on sentry.yaml. `program NAME` runs one. Scores are worked out by hand. */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sentry.h"

#define CHECK(claim) ((claim) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #claim), exit(1)))

typedef struct File {
    unsigned char bytes[1 << 14];
    size_t size;
} File;

static File read_file(const char* path) {
    File file;
    FILE* stream = fopen(path, "rb");
    CHECK(stream != NULL);
    file.size = fread(file.bytes, 1, sizeof file.bytes, stream);
    fclose(stream);
    return file;
}

/* An allocator that counts, and refuses once `allowed` is spent. */
typedef struct Counts {
    long made, live, allowed;
} Counts;

static void* counted_allocate(size_t size, void* user_data) {
    Counts* counts = user_data;
    if (counts->made++ >= counts->allowed) return NULL;
    counts->live += 1;
    return malloc(size);
}

static void counted_release(void* memory, void* user_data) {
    ((Counts*)user_data)->live -= 1;
    free(memory);
}

typedef struct Game {
    VolMind* mind;
    VolWorkspace* workspace;
    SentryFoesItem foes[3];
    SentryInputs inputs;
    VolContext context;
    int looks[3];
} Game;

static double look(void* user_data, int reader, int list, int row, VolRange* range) {
    CHECK(reader == SENTRY_READER_VISIBLE && list == SENTRY_LIST_FOES && range->low == range->high);
    if (user_data != NULL) ((Game*)user_data)->looks[row] += 1;
    return 1;
}

/* In this game, `shoot` scores 0.5 * (1 - distance / 20): 0.25, 0.375 and 0.125. */
static void start(Game* game, const VolBrain* brain) {
    *game = (Game){.foes = {{11, 10}, {22, 5}, {33, 15}}, .inputs = sentry_default_inputs()};
    game->mind = vol_mind_create(brain, 7);
    game->workspace = vol_workspace_create(brain, 3);
    game->inputs.health = 100;
    game->inputs.stance = SENTRY_STANCE_STANDING;
    game->inputs.foes = sentry_foes(game->foes, 3);
    game->context = sentry_context(&game->inputs);
    game->context.read = look;
    game->context.user_data = game;
}

static void stop(Game* game) {
    vol_mind_destroy(game->mind);
    vol_workspace_destroy(game->workspace);
}

static VolChoice decide(Game* game, double now) {
    return vol_decide(game->mind, game->workspace, &game->context, now, NULL);
}

static File saved(const VolMind* mind) {
    File file = {{0}, 0};
    file.size = vol_mind_save(mind, file.bytes, sizeof file.bytes);
    return file;
}

static VolBrain* brain;
static Game game;

static void names_and_data(void) {
    VolChoice choice = decide(&game, 0);
    CHECK(choice.action == SENTRY_ACTION_SHOOT && choice.target == 22 && choice.row == 1 && choice.score == 0.375);
    CHECK(strcmp(vol_action_data(brain, choice.action), "{\"sound\": \"bang\"}") == 0);
    CHECK(vol_action_data(brain, SENTRY_ACTION_REST) == NULL && vol_action_data(brain, VOL_NONE) == NULL);
    CHECK(vol_action_is(brain, choice.action, "attack") && !vol_action_is(brain, SENTRY_ACTION_FLEE, "attack"));
    CHECK(vol_action_count(brain) == SENTRY_ACTION_COUNT && vol_action_name(brain, SENTRY_ACTION_COUNT) == NULL);
    CHECK(vol_find_action(brain, "flee") == SENTRY_ACTION_FLEE && vol_find_action(brain, "fly") == VOL_NONE);
    CHECK(vol_input_name(brain, 5, 0) == NULL && vol_find_value(brain, VOL_NONE, 1, "prone") == SENTRY_STANCE_PRONE);
}

static void a_reader_is_asked_once_and_only_when_it_matters(void) {
    decide(&game, 0);
    CHECK(game.looks[0] == 1 && game.looks[1] == 1 && game.looks[2] == 0); /* The third cannot beat the second. */
    game.inputs.stance = SENTRY_STANCE_PRONE;
    CHECK(decide(&game, 1).action == SENTRY_ACTION_REST && game.looks[1] == 1);
}

static void every_candidate_is_scored_for_an_overlay(void) {
    decide(&game, 0);
    File before = saved(game.mind);
    const VolCandidate* all;
    int count;
    game.foes[2].distance = VOL_MISSING;
    CHECK(vol_score_candidates(game.mind, game.workspace, &game.context, 1, NULL, &all, &count) == VOL_OK);
    CHECK(count == 5 && all[0].action == SENTRY_ACTION_REST && all[0].row == VOL_NONE && all[0].score == 0.125);
    CHECK(all[1].score == 0.25 && all[1].counted == 0.25 && all[2].score == 0.375 && all[2].counted == 0.5625);
    CHECK(all[3].row == 2 && !all[3].eligible && all[4].eligible && all[4].score == 0);
    CHECK(memcmp(saved(game.mind).bytes, before.bytes, before.size) == 0);
}

static void a_mistake_is_named_and_changes_nothing(void) {
    decide(&game, 0);
    File before = saved(game.mind);
    VolOptions strict = {.strict = true}, negative = {.top = -1};
    CHECK(decide(&game, VOL_MISSING).status == VOL_NEEDS_TIME && decide(&game, HUGE_VAL).status == VOL_NEEDS_TIME);
    CHECK(vol_finish(game.mind, VOL_MISSING) == VOL_NEEDS_TIME);
    CHECK(vol_decide(game.mind, game.workspace, &game.context, 1, &negative).status == VOL_BAD_ARGUMENT);
    CHECK(vol_force(game.mind, SENTRY_ACTION_COUNT, 0, 1) == VOL_BAD_ARGUMENT);
    CHECK(vol_forget(game.mind, "atack") == VOL_BAD_ARGUMENT && vol_set_param(game.mind, 1, 0) == VOL_BAD_ARGUMENT);
    game.inputs.health = VOL_MISSING;
    CHECK(vol_decide(game.mind, game.workspace, &game.context, 1, &strict).status == VOL_MISSING_INPUT);
    game.inputs.stance = 2;
    CHECK(decide(&game, 1).status == VOL_BAD_INPUT && decide(&game, 1).action == VOL_NONE);
    game.inputs.foes.count = 4;
    CHECK(decide(&game, 1).status == VOL_TOO_MANY_TARGETS);
    game.context.read = NULL;
    CHECK(decide(&game, 1).status == VOL_NEEDS_READER);
    for (size_t size = 0; size < before.size; ++size) CHECK(vol_mind_restore(game.mind, before.bytes, size) != VOL_OK);
    CHECK(memcmp(saved(game.mind).bytes, before.bytes, before.size) == 0);
}

static void a_reloaded_brain_must_fit_the_header(void) {
    File tuned = read_file("tuned.brain"), other = read_file("other.brain");
    VolBrain* reloaded;
    CHECK(sentry_load(other.bytes, other.size, NULL, &reloaded) == VOL_OTHER_INTERFACE && reloaded == NULL);
    CHECK(sentry_load(tuned.bytes, tuned.size, NULL, &reloaded) == VOL_OK);
    decide(&game, 0);
    vol_fail(game.mind, 0);
    Game next;
    start(&next, reloaded);
    CHECK(vol_decide(next.mind, game.workspace, &next.context, 1, NULL).status == VOL_BAD_ARGUMENT);
    CHECK(vol_mind_carry_over(next.mind, game.mind) == VOL_OK);
    CHECK(decide(&game, 1).target == 11 && decide(&next, 1).action == SENTRY_ACTION_REST); /* It now weighs 0.3. */
    CHECK(decide(&next, 10).target == 22);
    stop(&next);
    vol_brain_destroy(reloaded);
}

/* Fights for a while, and returns a hash of the choices. */
static unsigned long fight(Game* in, int steps) {
    unsigned long hash = 0;
    for (int step = 0; step < steps; ++step) {
        VolOptions options = {.select = step % 3 ? VOL_SELECT_DEFAULT : VOL_SELECT_WEIGHTED, .top = step % 4};
        in->inputs.health = step * 7 % 100;
        in->foes[step % 3] = (SentryFoesItem){(VolId)step, step * 3 % 20};
        VolChoice choice = vol_decide(in->mind, in->workspace, &in->context, step, &options);
        CHECK(choice.status == VOL_OK);
        if (step % 5 == 0) vol_fail(in->mind, step);
        hash = hash * 31 + (unsigned long)choice.action + (unsigned long)choice.target;
    }
    return hash;
}

static void only_setting_up_allocates_and_it_survives_any_refusal(void) {
    File file = read_file("sentry.brain");
    for (long allowed = 0;; ++allowed) {
        Counts counts = {0, 0, allowed};
        VolAllocator allocator = {counted_allocate, counted_release, &counts};
        VolBrain* own;
        VolStatus status = sentry_load(file.bytes, file.size, &allocator, &own);
        CHECK(status == VOL_OK || (status == VOL_OUT_OF_MEMORY && own == NULL));
        Game played = {0};
        if (own != NULL) start(&played, own);
        VolTeam* team = vol_team_create(&allocator);
        bool is_ready = team && played.mind && played.workspace && vol_join_team(played.mind, team) == VOL_OK;
        long made = counts.made;
        if (is_ready) fight(&played, 100000);
        CHECK(counts.made == made);
        stop(&played);
        vol_team_destroy(team);
        vol_brain_destroy(own);
        CHECK(counts.live == 0);
        if (is_ready) return;
    }
}

static void* fight_on_a_thread(void* hash) {
    Game own;
    start(&own, brain);
    *(unsigned long*)hash = fight(&own, 50000);
    stop(&own);
    return NULL;
}

static void threads_share_a_brain(void) {
    pthread_t threads[4];
    unsigned long hashes[4], alone = fight(&game, 50000);
    for (int i = 0; i < 4; ++i) CHECK(pthread_create(&threads[i], NULL, fight_on_a_thread, &hashes[i]) == 0);
    for (int i = 0; i < 4; ++i) CHECK(pthread_join(threads[i], NULL) == 0 && hashes[i] == alone);
}

/* Each foe takes one attacker, so of 300 minds in a team, exactly one is on each of 200 foes. */
static void a_large_team_counts_right(void) {
    enum { MINDS = 300, FOES = 200 };
    static VolMind* minds[MINDS];
    static SentryFoesItem foes[FOES];
    VolTeam* team = vol_team_create(NULL);
    VolWorkspace* workspace = vol_workspace_create(brain, FOES);
    game.inputs.foes = sentry_foes(foes, FOES);
    game.context.user_data = NULL;
    for (int round = 0; round < 4; ++round) {
        int attackers[FOES] = {0};
        for (int i = 0; i < FOES; ++i) foes[i] = (SentryFoesItem){(VolId)(round / 2 * 1000 + i), 6};
        for (int i = 0; i < MINDS; ++i) {
            if ((i + round) % 2 == 0) vol_mind_destroy(minds[i]), minds[i] = NULL;
        }
        for (int i = 0; i < MINDS; ++i) {
            if (minds[i] == NULL) CHECK(vol_join_team(minds[i] = vol_mind_create(brain, 0), team) == VOL_OK);
            VolChoice choice = vol_decide(minds[i], workspace, &game.context, round, NULL);
            if (choice.action == SENTRY_ACTION_SHOOT) attackers[choice.row] += 1;
        }
        for (int i = 0; i < FOES; ++i) CHECK(attackers[i] == 1);
    }
    vol_team_destroy(team);
    for (int i = 0; i < MINDS; ++i) vol_mind_destroy(minds[i]);
    vol_workspace_destroy(workspace);
}

/* The stored brain and mind are of format version 1. The mind had failed on foe 22 at 3 s, with a nerve of 1. */
static void stored_files_still_open(void) {
    File stored = read_file("sentry-v1.brain"), mind = read_file("sentry-mind-v1.bin");
    VolBrain* old;
    Game played;
    CHECK(sentry_load(stored.bytes, stored.size, NULL, &old) == VOL_OK);
    start(&played, old);
    CHECK(vol_mind_restore(played.mind, mind.bytes, mind.size) == VOL_OK);
    CHECK(decide(&played, 12).target == 11 && decide(&played, 12).score == 0.5);
    vol_finish(played.mind, 12);
    CHECK(decide(&played, 13).target == 22);
    stop(&played);
    vol_brain_destroy(old);
}

int main(int argc, char** argv) {
    File file = read_file("sentry.brain");
    CHECK(argc == 2 && sentry_load(file.bytes, file.size, NULL, &brain) == VOL_OK);
    start(&game, brain);
#define RUN(name) \
    if (strcmp(argv[1], #name) == 0) name(), puts("passed")
    RUN(names_and_data);
    RUN(a_reader_is_asked_once_and_only_when_it_matters);
    RUN(every_candidate_is_scored_for_an_overlay);
    RUN(a_mistake_is_named_and_changes_nothing);
    RUN(a_reloaded_brain_must_fit_the_header);
    RUN(only_setting_up_allocates_and_it_survives_any_refusal);
    RUN(threads_share_a_brain);
    RUN(a_large_team_counts_right);
    RUN(stored_files_still_open);
    stop(&game);
    vol_brain_destroy(brain);
    return 0;
}
