// Theorem 2 of Barefoot, Borchers and Harary: the second player wins triangle avoidance on four
// vertices by answering on the opposite edge.
//
//   gamecert verify semigraph:n=4 --player second --strategy semigraph-2.rhai

fn play() {
    let started = ends(last());
    let others = vertices().filter(|v| v !in started);
    any_of("answer on the opposite edge", edge(others[0], others[1]).filter(|half| free(half)))
}
