/* Makes one decision with any .brain file, and prints the chosen action and then every candidate's score.
 *
 *   cc -std=c99 example.c volition.c -lm -o example
 *   ./example guard.brain health=40 potions=1 enemies.0.distance=12 enemies.1.distance=3
 *
 * An input that is not given is missing. This program finds inputs by name, as a scripting language would.
 * A game in C or C++ can use the structs in the brain's own header instead.
 */

#define _CRT_SECURE_NO_WARNINGS

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "volition.h"

enum { MAX_TARGETS_IN_A_LIST = 1000, MAX_FILE_SIZE = 1 << 30 };

/* An item of a list is an id, and then a value for each input. */
typedef union Field {
    VolId id;
    double value;
} Field;

typedef struct Game {
    VolBrain* brain;
    VolMind* mind;
    double* values;
    double* readings; /* What each reader gives, for every target alike */
    VolTargets* lists;
    Field** items;
    int list_count;
} Game;

static void fail(const char* subject, const char* cause) {
    fprintf(stderr, "%s: %s\n", subject, cause);
    exit(2);
}

static void* checked(void* memory) {
    if (memory == NULL) fail("example", vol_status_text(VOL_OUT_OF_MEMORY));
    return memory;
}

static VolBrain* load_brain(const char* path) {
    FILE* file = fopen(path, "rb");
    long size = file != NULL && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (size < 0 || size > MAX_FILE_SIZE) fail(path, "this file cannot be read.");
    void* bytes = checked(malloc((size_t)size + 1));
    rewind(file);
    VolBrain* brain;
    VolStatus status = vol_brain_load(bytes, fread(bytes, 1, (size_t)size, file), NULL, &brain);
    fclose(file);
    free(bytes);
    if (status != VOL_OK) fail(path, vol_status_text(status));
    return brain;
}

static int input_count(const VolBrain* brain, int list) {
    int count = 0;
    while (vol_input_name(brain, list, count) != NULL) ++count;
    return count;
}

static double* missing_values(int count) {
    double* values = (double*)checked(malloc((size_t)(count + 1) * sizeof(double)));
    for (int i = 0; i < count; ++i) values[i] = VOL_MISSING;
    return values;
}

static Game start_game(const char* path) {
    Game game;
    int reader_count = 0;
    game.brain = load_brain(path);
    game.mind = (VolMind*)checked(vol_mind_create(game.brain, 0));
    game.values = missing_values(input_count(game.brain, VOL_NONE));
    while (vol_reader_name(game.brain, reader_count) != NULL) ++reader_count;
    game.readings = missing_values(reader_count);

    for (game.list_count = 0; vol_list_name(game.brain, game.list_count) != NULL;) ++game.list_count;
    game.lists = (VolTargets*)checked(calloc((size_t)game.list_count + 1, sizeof(VolTargets)));
    game.items = (Field**)checked(calloc((size_t)game.list_count + 1, sizeof(Field*)));
    for (int list = 0; list < game.list_count; ++list) {
        int width = 1 + input_count(game.brain, list);
        Field* fields = (Field*)checked(calloc((size_t)width * MAX_TARGETS_IN_A_LIST, sizeof(Field)));
        for (int row = 0; row < MAX_TARGETS_IN_A_LIST; ++row) {
            fields[row * width].id = (VolId)row;
            for (int i = 1; i < width; ++i) fields[row * width + i].value = VOL_MISSING;
        }
        game.lists[list].items = game.items[list] = fields;
    }
    return game;
}

static void end_game(Game* game) {
    for (int list = 0; list < game->list_count; ++list) free(game->items[list]);
    free(game->items);
    free(game->lists);
    free(game->readings);
    free(game->values);
    vol_mind_destroy(game->mind);
    vol_brain_destroy(game->brain);
}

static double number_of(const char* name, const char* text) {
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0) return text[0] == 't';
    char* end;
    double number = strtod(text, &end);
    if (end == text || *end != '\0')
        fail(name, "its value must be a number such as 0.5, true, false or one of its names.");
    return number;
}

static double value_of(const VolBrain* brain, int list, int input, const char* name, const char* text) {
    int named = vol_find_value(brain, list, input, text);
    return named != VOL_NONE ? named : number_of(name, text);
}

/* Takes LIST.ROW.INPUT=VALUE, and returns whether the name has that form. */
static bool set_target_input(Game* game, const char* name, const char* text) {
    for (int list = 0; list < game->list_count; ++list) {
        const char* list_name = vol_list_name(game->brain, list);
        size_t length = strlen(list_name);
        if (strncmp(name, list_name, length) != 0 || name[length] != '.') continue;
        char* rest;
        long row = strtol(name + length + 1, &rest, 10);
        int input = *rest == '.' ? vol_find_input(game->brain, list, rest + 1) : VOL_NONE;
        if (input == VOL_NONE) continue;
        if (row < 0 || row >= MAX_TARGETS_IN_A_LIST) fail(name, "the row must be from 0 to 999.");
        Field* item = game->items[list] + row * (1 + input_count(game->brain, list));
        item[1 + input].value = value_of(game->brain, list, input, name, text);
        if (row >= game->lists[list].count) game->lists[list].count = (int)row + 1;
        return true;
    }
    return false;
}

/* Takes LIST=COUNT, and returns whether the name is that of a list. */
static bool set_target_count(Game* game, const char* name, const char* text) {
    int list = vol_find_list(game->brain, name);
    if (list == VOL_NONE) return false;
    double count = number_of(name, text);
    if (!(count >= 0 && count <= (double)MAX_TARGETS_IN_A_LIST)) fail(name, "a list has from 0 to 1000 targets.");
    game->lists[list].count = (int)count;
    return true;
}

static bool set_reading(Game* game, const char* name, const char* text) {
    for (int reader = 0; vol_reader_name(game->brain, reader) != NULL; ++reader) {
        if (strcmp(vol_reader_name(game->brain, reader), name) != 0) continue;
        game->readings[reader] = number_of(name, text);
        return true;
    }
    return false;
}

static void print_names(const Game* game) {
    const VolBrain* brain = game->brain;
    fprintf(stderr, "This brain takes:");
    for (int i = 0; vol_input_name(brain, VOL_NONE, i) != NULL; ++i)
        fprintf(stderr, " %s", vol_input_name(brain, VOL_NONE, i));
    for (int list = 0; list < game->list_count; ++list) {
        for (int i = 0; vol_input_name(brain, list, i) != NULL; ++i) {
            fprintf(stderr, " %s.0.%s", vol_list_name(brain, list), vol_input_name(brain, list, i));
        }
    }
    for (int i = 0; vol_reader_name(brain, i) != NULL; ++i) fprintf(stderr, " %s", vol_reader_name(brain, i));
    for (int i = 0; vol_param_name(brain, i) != NULL; ++i) fprintf(stderr, " %s", vol_param_name(brain, i));
    fprintf(stderr, "\n");
}

static void take_argument(Game* game, char* name) {
    char* text = strrchr(name, '=');
    if (text == NULL) fail(name, "this must be NAME=VALUE, with no space around the '='.");
    *text++ = '\0';
    int input = vol_find_input(game->brain, VOL_NONE, name);
    int param = vol_find_param(game->brain, name);
    if (input != VOL_NONE) {
        game->values[input] = value_of(game->brain, VOL_NONE, input, name, text);
    } else if (param != VOL_NONE) {
        if (vol_set_param(game->mind, param, number_of(name, text)) != VOL_OK)
            fail(name, "this param cannot have that value.");
    } else if (!set_target_input(game, name, text) && !set_target_count(game, name, text) &&
               !set_reading(game, name, text)) {
        print_names(game);
        fail(name, "there is no such input or param.");
    }
}

static double read_input(void* user_data, int reader, int list, int row, VolRange* range) {
    (void)list, (void)row, (void)range;
    return ((const Game*)user_data)->readings[reader];
}

int main(int argc, char** argv) {
    if (argc < 2) fail("usage", "example FILE.brain [INPUT=VALUE]... [LIST.ROW.INPUT=VALUE]...");
    Game game = start_game(argv[1]);
    for (int i = 2; i < argc; ++i) take_argument(&game, argv[i]);

    VolContext context = {game.values, NULL, game.lists, read_input, &game};
    int max_targets = game.list_count * MAX_TARGETS_IN_A_LIST;
    VolWorkspace* workspace = (VolWorkspace*)checked(vol_workspace_create(game.brain, max_targets));
    VolWorkspace* overlay = (VolWorkspace*)checked(vol_workspace_create(game.brain, max_targets));

    const VolCandidate* candidates;
    int count;
    vol_score_candidates(game.mind, overlay, &context, 0.0, NULL, &candidates, &count);
    VolChoice choice = vol_decide(game.mind, workspace, &context, 0.0, NULL);
    if (choice.status != VOL_OK) fail(argv[1], vol_status_text(choice.status));

    printf("%s\n", choice.action == VOL_NONE ? "(nothing)" : vol_action_name(game.brain, choice.action));
    for (int i = 0; i < count; ++i) {
        const VolCandidate* each = &candidates[i];
        printf("%s ", each->action == choice.action && each->row == choice.row ? "*" : " ");
        if (each->eligible) {
            printf("%8.3f", each->score);
        } else {
            printf("left out");
        }
        printf("  %s", vol_action_name(game.brain, each->action));
        if (each->row != VOL_NONE) printf(" [%d]", each->row);
        printf("\n");
    }

    vol_workspace_destroy(overlay);
    vol_workspace_destroy(workspace);
    end_game(&game);
    return 0;
}
