// Theorem 4 of Barefoot, Borchers and Harary: the second player wins triangle avoidance on five
// vertices, by making sure that no 5-cycle forms.
//
//   gamecert verify semigraph:n=5 --player second --strategy semigraph-4.rhai
//
// The paper plays any safe move once round five has left the graph acyclic or with a 4-cycle. But an
// acyclic graph can still grow into a 5-cycle. The repair is to go on with the four cases until the
// whole edges can lie in no 5-cycle. The cases are told apart from the text, not from the figures.

fn play() {
    assert(with_degree(2).len() < 5, "no 5-cycle forms");
    let round = moves_made() / 2 + 1;
    if round <= 3 {
        let half = other_half(last());
        if safe(half) {
            return take("complete the semiline", half);
        }
        // The first player has begun to close a path of two edges.
        this.goal = spokes();
        return some_of("case 4: instead of a triangle, start a third edge", this.goal);
    }
    // In a 5-cycle, any further edge would be a chord, and make a triangle.
    if with_degree(3).len() + with_degree(4).len() > 0 || has_quadrilateral() {
        this.goal = ();
        return any_of("no 5-cycle can form: any safe move", safe_cells());
    }
    assert(round <= 5, "Lemma 1, repaired: five rounds rule the 5-cycle out");
    if this.goal == () {
        this.goal = if with_degree(2).len() == 2 { closing_edge() } else { spokes() };
    }
    some_of("cases 1, 3 and 4: ensure the edge", this.goal.filter(|half| free(half)))
}

// Case 1, a path of three edges: the edge that closes it to a 4-cycle. Case 2, a star, needs nothing.
fn closing_edge() {
    let tips = with_degree(1);
    edge(tips[0], tips[1])
}

// Cases 3 and 4, a path of two edges: the edges from its middle to the vertices outside it.
fn spokes() {
    let middle = with_degree(2)[0];
    let halves = [];
    for v in vertices() {
        if v != middle && !joined(middle, v) {
            halves += edge(middle, v);
        }
    }
    halves
}

// Four vertices of degree two, and one alone.
fn has_quadrilateral() {
    with_degree(2).len() == 4 && with_degree(0).len() == 1
}
