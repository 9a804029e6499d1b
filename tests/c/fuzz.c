/* A libFuzzer target. It gives its bytes a true header, so that they get past the checksum, and loads them as a
 * brain and as a saved mind. Whatever loads is then used in every way. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "volition.h"

static uint32_t crc32_of(const uint8_t* bytes, size_t size) {
    static uint32_t table[256];
    for (uint32_t i = table[1] ? 256 : 0; i < 256; ++i) {
        table[i] = i;
        for (int bit = 0; bit < 8; ++bit) table[i] = (table[i] >> 1) ^ (table[i] & 1 ? 0xEDB88320u : 0);
    }
    uint32_t crc = ~0u;
    while (size-- > 0) crc = table[(crc ^ *bytes++) & 0xFF] ^ (crc >> 8);
    return ~crc;
}

static double read_anything(void* user_data, int reader, int list, int row, VolRange* range) {
    (void)user_data, (void)list, (void)range;
    return (reader + row) & 1;
}

static int width_of(const VolBrain* brain, int list) {
    int count = 0;
    while (vol_input_name(brain, list, count) != NULL) ++count;
    return count;
}

static bool always(void* user_data) { return user_data == NULL; }

/* Every array is exactly as large as the brain says, so that the sanitizer sees any read past one. */
static void play(const VolBrain* brain, VolMind* mind) {
    enum { ROWS = 3 };
    int list_count = 0, actions = vol_action_count(brain);
    while (vol_list_name(brain, list_count) != NULL) ++list_count;
    double* values = calloc((size_t)width_of(brain, VOL_NONE), sizeof(double));
    VolTargets* lists = calloc((size_t)list_count, sizeof(VolTargets));
    for (int i = 0; i < list_count; ++i) {
        size_t width = 1 + (size_t)width_of(brain, i);
        VolId* items = calloc(ROWS * width, sizeof(VolId));
        for (size_t row = 0; row < ROWS; ++row) items[row * width] = row;
        lists[i] = (VolTargets){items, ROWS, NULL};
    }
    VolContext context = {values, NULL, lists, read_anything, NULL};
    VolWorkspace* workspace = vol_workspace_create(brain, ROWS * list_count);
    VolTeam* team = vol_team_create(NULL);
    vol_join_team(mind, team);

    for (int step = 0; step < 8 && workspace != NULL; ++step) {
        VolOptions options = {NULL, (VolSelect)(step % 4), step % 3, false, false, step == 5 ? always : NULL, NULL};
        const VolCandidate* candidates;
        int count;
        double now = step * 7 % 20;
        for (int i = 0; i < width_of(brain, VOL_NONE); ++i) values[i] = step == 6 ? VOL_MISSING : (step + i) % 2;
        vol_score_candidates(mind, workspace, &context, now, &options, &candidates, &count);
        VolChoice choice = vol_decide(mind, workspace, &context, now, &options);
        if (choice.action < VOL_NONE || choice.action >= actions || choice.row >= ROWS) abort();
        if (step % 3 == 0) vol_fail(mind, now);
        if (step % 3 == 1 && actions > 0) vol_force(mind, step % actions, 1, now);
        if (step == 4) vol_forget(mind, vol_action_name(brain, 1));
    }
    VolMind* copy = vol_mind_create(brain, 0);
    if (copy != NULL && vol_mind_carry_over(copy, mind) == VOL_DAMAGED) abort();

    vol_mind_destroy(copy);
    vol_team_destroy(team);
    vol_workspace_destroy(workspace);
    for (int i = 0; i < list_count; ++i) free((void*)lists[i].items);
    free(lists);
    free(values);
}

static VolBrain* sentry(void) {
    static VolBrain* brain;
    static uint8_t bytes[1 << 14];
    FILE* file = brain == NULL ? fopen("sentry.brain", "rb") : NULL;
    if (file != NULL && vol_brain_load(bytes, fread(bytes, 1, sizeof bytes, file), NULL, &brain) == VOL_OK)
        fclose(file);
    return brain;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    if (size < 16) return 0;
    uint8_t* bytes = memcpy(malloc(size), data, size);
    uint32_t header[2] = {(uint32_t)size - 16, crc32_of(bytes + 16, size - 16)};
    memcpy(bytes + 8, header, sizeof header);

    VolBrain* loaded;
    VolBrain* brain = vol_brain_load(bytes, size, NULL, &loaded) == VOL_OK ? loaded : sentry();
    VolMind* mind = vol_mind_create(brain, 1);
    if (mind != NULL && (loaded != NULL || vol_mind_restore(mind, bytes, size) == VOL_OK)) play(brain, mind);
    vol_mind_destroy(mind);
    vol_brain_destroy(loaded);
    free(bytes);
    return 0;
}
