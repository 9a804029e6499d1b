/* ==== Teams ====
 *
 * A team counts its minds by what they run: by each name of the action, and by each of those with the target.
 * The counts are in a hash table, which grows only when a mind joins.
 */

typedef struct TeamKey {
    uint64_t name_hash;
    VolId target; /* 0 without one */
    bool has_target;
} TeamKey;

typedef struct TeamEntry {
    TeamKey key;
    int count; /* 0 in a free entry */
} TeamEntry;

/* One mind's place in a team. */
typedef struct Seat {
    VolTeam* team;
    struct Seat *previous, *next;
    size_t most_entries; /* How many the mind can have at a time */
} Seat;

struct VolTeam {
    VolAllocator allocator;
    Seat* seats;
    TeamEntry* entries;
    size_t capacity; /* A power of two, and at least twice `most_entries` */
    size_t most_entries;
};

static TeamKey team_key(const Name* name, bool has_target, VolId target) {
    TeamKey key = {name->hash, has_target ? target : 0, has_target};
    return key;
}

static size_t home_of(const VolTeam* team, TeamKey key) {
    return (size_t)splitmix64(key.name_hash, key.target + key.has_target) & (team->capacity - 1);
}

/* Returns a key's entry, or the free one where it belongs. */
static TeamEntry* find_entry(const VolTeam* team, TeamKey key) {
    for (size_t i = home_of(team, key);; i = (i + 1) & (team->capacity - 1)) {
        TeamEntry* entry = &team->entries[i];
        bool is_match = entry->key.name_hash == key.name_hash && entry->key.target == key.target &&
                        entry->key.has_target == key.has_target;
        if (entry->count == 0 || is_match) return entry;
    }
}

static void add_to_count(VolTeam* team, TeamKey key, int change) {
    TeamEntry* entry = find_entry(team, key);
    entry->key = key;
    entry->count += change;
    if (entry->count > 0) return;
    /* The entries after a freed one may have probed past it, so they are put in again. */
    size_t mask = team->capacity - 1;
    for (size_t i = ((size_t)(entry - team->entries) + 1) & mask; team->entries[i].count > 0; i = (i + 1) & mask) {
        TeamEntry moved = team->entries[i];
        team->entries[i].count = 0;
        *find_entry(team, moved.key) = moved;
    }
}

/* Makes room for a number of further entries, and returns whether there was the memory. */
static bool reserve_entries(VolTeam* team, size_t more) {
    size_t capacity = team->capacity > 0 ? team->capacity : 16;
    while (capacity < 2 * (team->most_entries + more)) capacity *= 2;
    if (capacity == team->capacity) return true;
    TeamEntry* entries = (TeamEntry*)allocate(&team->allocator, (uint64_t)capacity * sizeof(TeamEntry));
    if (entries == NULL) return false;
    VolTeam old = *team;
    team->entries = entries;
    team->capacity = capacity;
    for (size_t i = 0; i < old.capacity; ++i) {
        if (old.entries[i].count > 0) *find_entry(team, old.entries[i].key) = old.entries[i];
    }
    release(&team->allocator, old.entries);
    return true;
}

static void take_seat(Seat* seat, VolTeam* team) {
    seat->team = team;
    seat->previous = NULL;
    seat->next = team->seats;
    if (seat->next != NULL) seat->next->previous = seat;
    team->seats = seat;
    team->most_entries += seat->most_entries;
}

static void leave_seat(Seat* seat) {
    if (seat->team == NULL) return;
    if (seat->next != NULL) seat->next->previous = seat->previous;
    *(seat->previous != NULL ? &seat->previous->next : &seat->team->seats) = seat->next;
    seat->team->most_entries -= seat->most_entries;
    seat->team = NULL;
}

VolTeam* vol_team_create(const VolAllocator* allocator) {
    VolAllocator chosen = allocator_or_default(allocator);
    VolTeam* team = (VolTeam*)allocate(&chosen, sizeof(VolTeam));
    if (team != NULL) team->allocator = chosen;
    return team;
}

void vol_team_destroy(VolTeam* team) {
    if (team == NULL) return;
    VolAllocator allocator = team->allocator;
    while (team->seats != NULL) leave_seat(team->seats);
    release(&allocator, team->entries);
    release(&allocator, team);
}
