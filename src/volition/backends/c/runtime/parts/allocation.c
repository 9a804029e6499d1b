/* ==== Allocation ==== */

/* No single allocation is larger, so that sizes and indexes cannot overflow on a 32-bit platform. */
#define MAX_ALLOCATION ((uint64_t)1 << 30)

static void* allocate_with_malloc(size_t size, void* user_data) {
    (void)user_data;
    return malloc(size);
}

static void release_with_free(void* memory, void* user_data) {
    (void)user_data;
    free(memory);
}

static VolAllocator allocator_or_default(const VolAllocator* allocator) {
    VolAllocator standard = {allocate_with_malloc, release_with_free, NULL};
    return allocator != NULL ? *allocator : standard;
}

/* Returns zeroed memory, or NULL. */
static void* allocate(const VolAllocator* allocator, uint64_t size) {
    void* memory = size <= MAX_ALLOCATION ? allocator->allocate((size_t)size, allocator->user_data) : NULL;
    return memory != NULL ? memset(memory, 0, (size_t)size) : NULL;
}

static void release(const VolAllocator* allocator, void* memory) {
    if (memory != NULL) allocator->release(memory, allocator->user_data);
}

/* Lays several arrays out in one allocation. Go through them once with no memory, to learn the size. */
typedef struct Arena {
    char* memory;
    uint64_t size;
} Arena;

static void* take_array(Arena* arena, uint64_t count, size_t item_size) {
    void* array = arena->memory != NULL ? arena->memory + arena->size : NULL;
    arena->size += count > MAX_ALLOCATION ? count : (count * item_size + 7) / 8 * 8;
    return array;
}

#define TAKE_ARRAY(arena, count, Type) ((Type*)take_array(arena, (uint64_t)(count), sizeof(Type)))

const char* vol_status_text(VolStatus status) {
    switch (status) {
        case VOL_OK: return "no error.";
        case VOL_OUT_OF_MEMORY: return "there is not enough memory.";
        case VOL_WRONG_FORMAT: return "this is not the expected kind of Volition file.";
        case VOL_NEWER_FORMAT: return "this was written by a newer Volition. Export volition.c and volition.h again.";
        case VOL_DAMAGED: return "this is cut short or damaged. Was it read, copied or stored as text?";
        case VOL_OTHER_INTERFACE:
            return "this brain has other actions, inputs or params than the game was built for. Rebuild the game "
                   "with its header.";
        case VOL_BAD_ARGUMENT:
            return "an index, a name or a value is not one that this brain allows, or the "
                   "workspace is another brain's.";
        case VOL_NEEDS_TIME: return "this brain needs the game time, as a finite number of seconds.";
        case VOL_NEEDS_READER: return "this brain has readers. Set the context's `read`.";
        case VOL_TOO_MANY_TARGETS: return "there are more targets than the workspace was created for.";
        case VOL_MISSING_INPUT: return "an input is missing, and the decision is strict.";
        case VOL_BAD_INPUT: return "a `one_of` input has a number that stands for none of its names.";
    }
    return "unknown status.";
}
