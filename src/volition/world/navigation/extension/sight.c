/* Line of sight, as in `sight.py`. */

/* Unit vectors along the edges of a view into a triangle, or through an edge. Zeros mean all round. */
typedef struct {
    int index;
    Point right, left;
} Cone;

typedef LIST(Cone) ConeList;

/* What is visible from one point, and the space to work that out. */
typedef struct {
    Point at;
    IntList corners; /* Those in view that a straight line from here can bend around, in order. */
    ConeList cones;  /* By triangle. */
    ConeList open;   /* By edge: the views that have yet to be followed. */
    IntList triangles;
} Sight;

static void free_sight(Sight* sight) {
    PyMem_Free(sight->corners.items);
    PyMem_Free(sight->cones.items);
    PyMem_Free(sight->open.items);
    PyMem_Free(sight->triangles.items);
}

static bool is_tangent(Sides sides, Point direction) {
    double one = cross(direction, sides.one), other = cross(direction, sides.other);
    return one * other >= 0.0 || fabs(one) <= 1e-7 || fabs(other) <= 1e-7;
}

static Point unit(Point a) {
    double metres = length_of(a);
    return (Point){a.x / metres, a.y / metres};
}

static bool note_point(const Mesh* mesh, Sight* sight, int point) {
    Sides sides = mesh->sides[point];
    bool is_corner = sides.one.x != 0.0 || sides.one.y != 0.0;
    if (!is_corner || !is_tangent(sides, minus(mesh->points[point], sight->at))) return true;
    return APPEND(sight->corners, point);
}

static bool open_view(const Mesh* mesh, Sight* sight, int edge, Point right, Point left) {
    Cone view = {edge, right, left};
    return mesh->twins[edge] == NONE || APPEND(sight->open, view);
}

static bool look_around_triangle(const Mesh* mesh, Sight* sight, int triangle) {
    Cone all_round = {triangle, {0.0, 0.0}, {0.0, 0.0}};
    if (!APPEND(sight->cones, all_round)) return false;
    for (int edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
        Point right = minus(start_of(mesh, edge), sight->at), left = minus(start_of(mesh, next_edge(edge)), sight->at);
        bool is_facing = cross(right, left) > EPSILON * length_of(minus(left, right));
        if (!note_point(mesh, sight, mesh->starts[edge])) return false;
        if (is_facing && !open_view(mesh, sight, edge, unit(right), unit(left))) return false;
    }
    return true;
}

static bool look_through_edge(const Mesh* mesh, Sight* sight, Cone view, double horizon) {
    int twin = mesh->twins[view.index], right_edge = next_edge(twin), left_edge = next_edge(right_edge);
    Point to_far = minus(start_of(mesh, left_edge), sight->at);
    if (length_of(to_far) > horizon &&
        metres_to_edge(sight->at, start_of(mesh, right_edge), start_of(mesh, twin)) > horizon) {
        return true;
    }
    view.index = twin / 3;
    if (!APPEND(sight->cones, view)) return false;
    double past_right = cross(view.right, to_far), past_left = cross(to_far, view.left);
    if (past_right >= -EPSILON && past_left >= -EPSILON && !note_point(mesh, sight, mesh->starts[left_edge])) {
        return false;
    }
    if (past_right > EPSILON && past_left > EPSILON) {
        Point middle = unit(to_far);
        return open_view(mesh, sight, right_edge, view.right, middle) &&
               open_view(mesh, sight, left_edge, middle, view.left);
    }
    if (past_right > EPSILON) return open_view(mesh, sight, right_edge, view.right, view.left);
    if (past_left > EPSILON) return open_view(mesh, sight, left_edge, view.right, view.left);
    return true;
}

static void sort_without_repeats(IntList* list) {
    if (list->count < 2) return;
    qsort(list->items, (size_t)list->count, sizeof(int), compare_ints);
    int kept = 1;
    for (int i = 1; i < list->count; ++i) {
        if (list->items[i] != list->items[kept - 1]) list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

/* Fills `sight` with what is visible from a point, out to at least the horizon. */
static bool look_from(const Mesh* mesh, Sight* sight, Point at, double horizon) {
    sight->at = at;
    sight->corners.count = sight->cones.count = sight->open.count = 0;
    if (!triangles_near(mesh, at, 2 * EPSILON, &sight->triangles)) return false;
    for (int i = 0; i < sight->triangles.count; ++i) {
        if (!look_around_triangle(mesh, sight, sight->triangles.items[i])) return false;
    }
    while (sight->open.count > 0) {
        if (!look_through_edge(mesh, sight, sight->open.items[--sight->open.count], horizon)) return false;
    }
    sort_without_repeats(&sight->corners);
    return true;
}

/* Returns whether a point, which lies in these triangles, is in view. */
static bool sees(const Sight* sight, Point point, const IntList* triangles) {
    Point to = minus(point, sight->at);
    for (int i = 0; i < triangles->count; ++i) {
        for (int j = 0; j < sight->cones.count; ++j) {
            const Cone* cone = &sight->cones.items[j];
            if (cone->index != triangles->items[i]) continue;
            if (cross(cone->right, to) >= -EPSILON && cross(to, cone->left) >= -EPSILON) return true;
        }
    }
    return false;
}
