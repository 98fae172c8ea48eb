// Theorem 1 of Barefoot, Borchers and Harary: the second player wins cycle achievement by
// completing each semiline that the first player starts.
//
//   gamecert verify semigraph:n=9,cycle=4,goal=achieve --player second --strategy semigraph-1.rhai

fn play() {
    // Once the two halves of an edge are a pair, a move on one is answered with the other.
    for half in free_cells() {
        if half != other_half(last()) && !paired(half) {
            pair(half, other_half(half));
        }
    }
    take("complete the semiline", other_half(last()))
}
