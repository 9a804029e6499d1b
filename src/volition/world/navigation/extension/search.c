/* The search from corner to corner, as in `corner_search.py`. Only the latest search is kept, to be resumed. */

#define MOST_HORIZONS 64

/* A straight line to a corner, or in the heap the priority of one. */
typedef struct {
    double metres;
    int corner;
} Link;

typedef LIST(Link) LinkList;

/* The links of the corners that searches have come to, within one horizon. */
typedef struct {
    double horizon;
    int* firsts; /* By corner, where its links begin, or 0 before they are known. They end at the corner NONE. */
    LinkList links;
} LinkTable;

typedef struct {
    double metres;
    int came_from;
    bool is_reached, is_settled;
} Visit;

typedef struct {
    Mesh mesh;
    PyObject* hypot; /* `math.hypot`. Lengths that come from it equal those of the Python search to the last bit. */
    LinkTable tables[MOST_HORIZONS];
    int table_count;
    Sight other_sight;
    IntList triangles;

    bool has_sight;      /* Whether `sight` is what its point sees within `horizon`. */
    bool can_resume;     /* Whether the rest is Dijkstra's search from that point. */
    const Point* toward; /* The goal of A*, or NULL. */
    double horizon;
    Sight sight;
    Visit* visits; /* By corner. */
    IntList reached;
    LinkList heap;
} Search;

static void free_search(Search* search) {
    for (int i = 0; i < search->table_count; ++i) {
        PyMem_Free(search->tables[i].firsts);
        PyMem_Free(search->tables[i].links.items);
    }
    free_sight(&search->sight);
    free_sight(&search->other_sight);
    PyMem_Free(search->triangles.items);
    PyMem_Free(search->visits);
    PyMem_Free(search->reached.items);
    PyMem_Free(search->heap.items);
    PyMem_Free(search->mesh.order);
    PyMem_Free(search->mesh.boxes);
    Py_XDECREF(search->hypot);
}

static bool measure(const Search* search, Point a, Point b, double* metres) {
    PyObject* sides[] = {PyFloat_FromDouble(a.x - b.x), PyFloat_FromDouble(a.y - b.y)};
    PyObject* length = sides[0] && sides[1] ? PyObject_Vectorcall(search->hypot, sides, 2, NULL) : NULL;
    Py_XDECREF(sides[0]);
    Py_XDECREF(sides[1]);
    if (length == NULL) return false;
    *metres = PyFloat_AsDouble(length);
    Py_DECREF(length);
    return true;
}

/* ---- Links ---- */

static LinkTable* table_for(Search* search, double horizon) {
    for (int i = 0; i < search->table_count; ++i) {
        if (search->tables[i].horizon == horizon) return &search->tables[i];
    }
    if (search->table_count == MOST_HORIZONS) {
        PyErr_SetString(PyExc_ValueError, "too many horizons");
        return NULL;
    }
    LinkTable* table = &search->tables[search->table_count];
    Link unused = {0.0, NONE}; /* It keeps any corner's links from beginning at 0. */
    table->horizon = horizon;
    if ((table->firsts = PyMem_Calloc((size_t)search->mesh.point_count, sizeof(int))) == NULL) PyErr_NoMemory();
    if (table->firsts == NULL || !APPEND(table->links, unused)) {
        PyMem_Free(table->firsts);
        return NULL;
    }
    ++search->table_count;
    return table;
}

/* Returns the links along which a shortest path can leave a corner. They last until the next call. */
static const Link* links_of(Search* search, LinkTable* table, int corner) {
    const Mesh* mesh = &search->mesh;
    if (table->firsts[corner] == 0) {
        int first = table->links.count;
        Point at = mesh->points[corner];
        const IntList* seen = &search->other_sight.corners;
        if (!look_from(mesh, &search->other_sight, at, table->horizon)) return NULL;
        for (int i = 0; i < seen->count; ++i) {
            Link link = {0.0, seen->items[i]};
            Point other = mesh->points[link.corner];
            if (link.corner == corner || !is_tangent(mesh->sides[corner], minus(other, at))) continue;
            if (!measure(search, other, at, &link.metres) || !APPEND(table->links, link)) return NULL;
        }
        Link end = {0.0, NONE};
        if (!APPEND(table->links, end)) return NULL;
        table->firsts[corner] = first;
    }
    return &table->links.items[table->firsts[corner]];
}

/* ---- The heap ---- */

static bool comes_before(Link a, Link b) {
    return a.metres < b.metres || (a.metres == b.metres && a.corner < b.corner);
}

static bool push(LinkList* heap, Link link) {
    if (!APPEND(*heap, link)) return false;
    int i = heap->count - 1;
    for (; i > 0 && comes_before(link, heap->items[(i - 1) / 2]); i = (i - 1) / 2) {
        heap->items[i] = heap->items[(i - 1) / 2];
    }
    heap->items[i] = link;
    return true;
}

static int pop(LinkList* heap) {
    int corner = heap->items[0].corner, i = 0;
    Link last = heap->items[--heap->count];
    for (int child = 1; child < heap->count; i = child, child = 2 * i + 1) {
        if (child + 1 < heap->count && comes_before(heap->items[child + 1], heap->items[child])) ++child;
        if (!comes_before(heap->items[child], last)) break;
        heap->items[i] = heap->items[child];
    }
    heap->items[i] = last;
    return corner;
}

/* ---- Searching ---- */

static bool reach(Search* search, int corner, int came_from, double metres) {
    double heuristic = 0.0;
    if (search->toward && !measure(search, search->mesh.points[corner], *search->toward, &heuristic)) return false;
    if (!search->visits[corner].is_reached && !APPEND(search->reached, corner)) return false;
    search->visits[corner] = (Visit){metres, came_from, true, false};
    return push(&search->heap, (Link){metres + heuristic, corner});
}

/* Makes the search one from `start`. With `toward` it is A*, and else it goes on from where it last stopped. */
static bool begin(Search* search, Point start, double horizon, const Point* toward) {
    Sight* sight = &search->sight;
    bool is_same = search->has_sight && sight->at.x == start.x && sight->at.y == start.y && search->horizon == horizon;
    search->toward = toward;
    if (is_same && search->can_resume && toward == NULL) return true;
    search->has_sight = search->can_resume = false;
    if (!is_same && !look_from(&search->mesh, sight, start, horizon)) return false;
    search->has_sight = true;
    search->horizon = horizon;

    for (int i = 0; i < search->reached.count; ++i) search->visits[search->reached.items[i]] = (Visit){0};
    search->reached.count = search->heap.count = 0;
    for (int i = 0; i < sight->corners.count; ++i) {
        int corner = sight->corners.items[i];
        double metres;
        if (!measure(search, search->mesh.points[corner], start, &metres)) return false;
        if (!reach(search, corner, NONE, metres)) return false;
    }
    search->can_resume = toward == NULL;
    return true;
}

static bool settle(Search* search, LinkTable* table, int corner) {
    search->visits[corner].is_settled = true;
    const Link* link = links_of(search, table, corner);
    if (link == NULL) return false;
    for (; link->corner != NONE; ++link) {
        double metres = search->visits[corner].metres + link->metres;
        Visit other = search->visits[link->corner];
        bool is_shorter = !other.is_reached || (metres < other.metres && !other.is_settled);
        if (is_shorter && !reach(search, link->corner, corner, metres)) return false;
    }
    return true;
}

/* Puts a settled corner in `best` if the path that goes straight from there to `end` is shorter. */
static bool try_last_corner(const Search* search, int corner, Point end, Link* best) {
    Point at = search->mesh.points[corner];
    double so_far = search->visits[corner].metres, metres;
    if (so_far + length_of(minus(at, end)) > best->metres * (1.0 + EPSILON)) return true; /* Spares a call. */
    if (!measure(search, at, end, &metres)) return false;
    if (so_far + metres < best->metres) *best = (Link){so_far + metres, corner};
    return true;
}

/* Finds the distance to `end`, exact if within the horizon, and the path's last corner. `end` sees `corners`. */
static bool find(Search* search, Point end, const int* corners, int count, Link* best) {
    LinkTable* table = table_for(search, search->horizon);
    *best = (Link){INFINITY, NONE};
    if (table == NULL || !triangles_near(&search->mesh, end, 2 * EPSILON, &search->triangles)) return false;
    if (sees(&search->sight, end, &search->triangles)) return measure(search, search->sight.at, end, &best->metres);
    for (int i = 0; i < count; ++i) {
        if (search->visits[corners[i]].is_settled && !try_last_corner(search, corners[i], end, best)) return false;
    }
    LinkList* heap = &search->heap;
    while (heap->count > 0 && heap->items[0].metres < best->metres && heap->items[0].metres <= search->horizon) {
        int corner = pop(heap);
        if (search->visits[corner].is_settled) continue;
        if (!settle(search, table, corner)) return search->can_resume = false;
        bool is_seen = count > 0 && bsearch(&corner, corners, (size_t)count, sizeof(int), compare_ints) != NULL;
        if (is_seen && !try_last_corner(search, corner, end, best)) return false;
    }
    return true;
}
