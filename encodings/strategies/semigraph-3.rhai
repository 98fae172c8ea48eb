// Theorem 3 of Barefoot, Borchers and Harary: the second player wins quadrilateral avoidance on
// four vertices by any safe moves.
//
//   gamecert verify semigraph:n=4,cycle=4 --player second --strategy semigraph-3.rhai

fn play() {
    assert(moves_made() < 10, "the game is over by round six");
    any_of("add a semiline that makes no quadrilateral", safe_cells())
}
