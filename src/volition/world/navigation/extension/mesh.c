/* The mesh's arrays, and a tree of boxes that finds the triangles near a point. */

#define EPSILON 1e-9
#define NONE (-1)
#define LEAF_SIZE 4

typedef struct {
    double x, y;
} Point;

/* The directions of the wall on each side of a corner. All are 0 at a point that is no corner. */
typedef struct {
    Point one, other;
} Sides;

typedef struct {
    Point low, high;
} Box;

/* A growing array. */
#define LIST(Type)           \
    struct {                 \
        Type* items;         \
        int count, capacity; \
    }

/* Adds an item. It is false, with a Python error set, when there is no memory for it. */
#define APPEND(list, item)                                                                              \
    (((list).count < (list).capacity || grow(&(list).items, &(list).capacity, sizeof *(list).items)) && \
     ((list).items[(list).count++] = (item), true))

static bool grow(void* address_of_items, int* capacity, size_t item_size) {
    void* items;
    memcpy(&items, address_of_items, sizeof items);
    int larger = *capacity < INT_MAX / 2 ? *capacity + *capacity / 2 + 64 : 0;
    if (larger == 0 || (items = PyMem_Realloc(items, (size_t)larger * item_size)) == NULL) {
        PyErr_NoMemory();
        return false;
    }
    memcpy(address_of_items, &items, sizeof items);
    *capacity = larger;
    return true;
}

typedef LIST(int) IntList;

typedef struct {
    int point_count, triangle_count;
    const Point* points;
    const Sides* sides;
    const int *starts, *twins;

    /* Node 1 of the tree covers all of `order`. Nodes 2n and 2n + 1 cover the halves of what node n does. */
    int* order;
    Box* boxes;
} Mesh;

static int next_edge(int edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }

static Point start_of(const Mesh* mesh, int edge) { return mesh->points[mesh->starts[edge]]; }

static Point minus(Point a, Point b) { return (Point){a.x - b.x, a.y - b.y}; }

static double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }

static double length_of(Point a) { return sqrt(a.x * a.x + a.y * a.y); }

static double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }

static Point nearest_on(Point a, Point b, Point point) {
    Point along = minus(b, a);
    double share = dot(minus(point, a), along) / dot(along, along);
    return share <= 0.0 ? a : share >= 1.0 ? b : (Point){a.x + along.x * share, a.y + along.y * share};
}

static double metres_to_edge(Point point, Point a, Point b) { return length_of(minus(point, nearest_on(a, b, point))); }

/* Returns the point of a triangle's outline that is nearest to `point`. */
static Point nearest_in(const Mesh* mesh, int triangle, Point point) {
    Point nearest = point;
    double least = INFINITY;
    for (int edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
        Point on_edge = nearest_on(start_of(mesh, edge), start_of(mesh, next_edge(edge)), point);
        Point gap = minus(on_edge, point);
        if (dot(gap, gap) < least) {
            least = dot(gap, gap);
            nearest = on_edge;
        }
    }
    return nearest;
}

static bool is_triangle_near(const Mesh* mesh, int triangle, Point point, double metres) {
    bool is_inside = true;
    for (int edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
        Point a = start_of(mesh, edge), b = start_of(mesh, next_edge(edge));
        if (metres_to_edge(point, a, b) <= metres) return true;
        is_inside = is_inside && cross(minus(b, a), minus(point, a)) > 0.0;
    }
    return is_inside;
}

/* ---- The tree ---- */

/* A triangle, with the number that it is being sorted by. */
typedef struct {
    double key;
    int triangle;
} Sortable;

static int compare_keys(const void* a, const void* b) {
    double one = ((const Sortable*)a)->key, other = ((const Sortable*)b)->key;
    return (one > other) - (one < other);
}

static int compare_ints(const void* a, const void* b) {
    int one = *(const int*)a, other = *(const int*)b;
    return (one > other) - (one < other);
}

/* Bounds the triangles from `first` to before `end`, and halves them across the longer side of their box. */
static void build_node(Mesh* mesh, Sortable* sorted, int node, int first, int end) {
    Box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int i = first; i < end; ++i) {
        for (int edge = 3 * sorted[i].triangle; edge < 3 * sorted[i].triangle + 3; ++edge) {
            Point at = start_of(mesh, edge);
            box.low = (Point){fmin(box.low.x, at.x), fmin(box.low.y, at.y)};
            box.high = (Point){fmax(box.high.x, at.x), fmax(box.high.y, at.y)};
        }
    }
    mesh->boxes[node] = box;
    if (end - first <= LEAF_SIZE) return;
    bool is_wide = box.high.x - box.low.x > box.high.y - box.low.y;
    for (int i = first; i < end; ++i) {
        int edge = 3 * sorted[i].triangle;
        Point a = start_of(mesh, edge), b = start_of(mesh, edge + 1), c = start_of(mesh, edge + 2);
        sorted[i].key = is_wide ? a.x + b.x + c.x : a.y + b.y + c.y;
    }
    qsort(sorted + first, (size_t)(end - first), sizeof *sorted, compare_keys);
    int middle = first + (end - first) / 2;
    build_node(mesh, sorted, 2 * node, first, middle);
    build_node(mesh, sorted, 2 * node + 1, middle, end);
}

static bool build_tree(Mesh* mesh) {
    size_t count = (size_t)mesh->triangle_count, leaves = 1;
    while (leaves * LEAF_SIZE < count) leaves *= 2;
    Sortable* sorted = PyMem_Calloc(count, sizeof *sorted);
    mesh->order = PyMem_Calloc(count, sizeof *mesh->order);
    mesh->boxes = PyMem_Calloc(2 * leaves, sizeof *mesh->boxes);
    bool has_memory = sorted != NULL && mesh->order != NULL && mesh->boxes != NULL;
    if (has_memory) {
        for (int i = 0; i < mesh->triangle_count; ++i) sorted[i].triangle = i;
        build_node(mesh, sorted, 1, 0, mesh->triangle_count);
        for (int i = 0; i < mesh->triangle_count; ++i) mesh->order[i] = sorted[i].triangle;
    } else {
        PyErr_NoMemory();
    }
    PyMem_Free(sorted);
    return has_memory;
}

static bool search_node(const Mesh* mesh, int node, int first, int end, Point at, double metres, IntList* found) {
    Box box = mesh->boxes[node];
    bool is_close = at.x + metres >= box.low.x && at.x - metres <= box.high.x && at.y + metres >= box.low.y &&
                    at.y - metres <= box.high.y;
    if (!is_close) return true;
    if (end - first > LEAF_SIZE) {
        int middle = first + (end - first) / 2;
        return search_node(mesh, 2 * node, first, middle, at, metres, found) &&
               search_node(mesh, 2 * node + 1, middle, end, at, metres, found);
    }
    for (int i = first; i < end; ++i) {
        if (is_triangle_near(mesh, mesh->order[i], at, metres) && !APPEND(*found, mesh->order[i])) return false;
    }
    return true;
}

/* Fills `found` with the triangles within some metres of a point, in order. */
static bool triangles_near(const Mesh* mesh, Point at, double metres, IntList* found) {
    found->count = 0;
    if (!search_node(mesh, 1, 0, mesh->triangle_count, at, metres, found)) return false;
    if (found->count > 1) qsort(found->items, (size_t)found->count, sizeof(int), compare_ints);
    return true;
}
