// The five phases by which the first player wins the circle game on an odd number of points, from
// Gehnen and Triesch, "Transitive avoidance games on boards of odd size".
//
//   gamecert verify circle:n=17 --player first --strategy circle.rhai
//
// The paper opens Phase IV with a rule about blocks C and D, which belongs to Phase III and is left
// out here. Every phase answers within the pairs, which needs no rule once they are declared.

fn play() {
    switch this.phase ?? "I" {
        "I" => this.phase_one(),
        "II" => this.phase_two(),
        "III" => this.phase_three(),
        "IV" => this.phase_four(),
        // In Phase V the only point outside the pairs is the last of B, and taking it loses.
    }
}

// A choice that the paper leaves open. Their number grows with the board, so all are followed on
// up to 25 points, and the first on more.
fn pick(options) {
    choose(if cells().len() <= 25 { options } else { options.extract(0, 1) })
}

fn needs_remark() {
    cells().len() in [13, 15]
}

fn phase_one() {
    if moves_made() == 0 {
        return take("I: the first point", 1);
    }
    if moves_made() == 2 {
        let second = pick(if needs_remark() { beside_gap_of_two() } else { around(last()) });
        this.S = [1, second];
        return take("I: the second point", second);
    }
    let small = gap_of(last(), gaps(this.S));
    if small.len() == 2 {
        return take("Remark: answer in the gap of two", small.find(|p| free(p)));
    }

    // The third point splits the odd gap in two even ones. Their points end up in gaps of four or more.
    let odd = gaps(this.S).find(|gap| gap.len() % 2 == 1) ?? [];
    let inside = their_cells().filter(|p| p in odd).map(|p| odd.index_of(p));
    let splits = [];
    for place in range(2, odd.len() - 2, 2) {
        let roomy = inside.all(|at| if at < place { place >= 4 } else { odd.len() - place > 4 });
        if roomy && free(odd[place]) {
            splits.push(odd[place]);
        }
    }
    let third = pick(splits);
    let gaps = gaps(this.S + [third]);
    this.choose_blocks(gaps);
    let core = this.B ?? this.C + this.D;
    for gap in gaps {
        for place in range(0, gap.len(), 2) {
            if gap[place] !in core && free(gap[place]) {
                pair(gap[place], gap[place + 1]);
            }
        }
    }
    take("I: the third point", third)
}

// The second points that leave `point` in an even gap of four or more, as small as can be.
fn around(point) {
    for size in range(4, cells().len(), 2) {
        let options = [step(1, size + 1), step(1, -size - 1)];
        options.retain(|p| free(p) && gap_of(point, gaps([1, p])).len() == size);
        if !options.is_empty() {
            return options;
        }
    }
    []
}

// The closing remark: on 13 and 15 points, the second point leaves a free gap of two.
fn beside_gap_of_two() {
    [1, -1].filter(|way| [1, 2, 3].all(|far| free(step(1, way * far)))).map(|way| step(1, way * 3))
}

fn choose_blocks(gaps) {
    let points = their_cells().filter(|p| gap_of(p, gaps).len() >= 4);
    assert(points.len() == 2, "both points of the second player lie in gaps of four or more");
    let first = blocks_with(points[0], gaps);
    let second = blocks_with(points[1], gaps);
    let both = first.filter(|block| block in second);
    if !both.is_empty() {
        this.B = pick(both);
        this.phase = "IV";
    } else if first.len() > 0 && first[-1].extract(2) == second[0].extract(0, 2) {
        this.C = first[-1];
        this.D = second[0];
        this.phase = "III";
    } else {
        this.C = pick(first);
        this.D = pick(second);
        this.phase = "II";
    }
}

// C and D are disjoint. The one that is played becomes B, and the other breaks into its two pairs.
fn phase_two() {
    let other = if last() in this.C { this.D } else { this.C };
    this = #{ phase: "IV", B: if last() in this.C { this.C } else { this.D } };
    let halves = [other.extract(0, 2), other.extract(2)];
    let a = halves.find(|half| half.some(|p| theirs(p)));
    let b = halves.find(|half| half != a);
    pair(b[0], b[1]);
    take("II: the free point of the broken block's pair", a.find(|p| free(p)))
}

// C is the pairs a and b, and D is the pairs b and c.
fn phase_three() {
    let outer = if last() in this.C { this.D.extract(2) } else { this.C.extract(0, 2) };
    this = #{ phase: "IV", B: if last() in this.C { this.C } else { this.D } };
    take("III: the free point of the pair outside B", outer.find(|p| free(p)))
}

fn phase_four() {
    assert(this.B.filter(|p| theirs(p)).len() == 3, "the second player has three points of B");
    this.phase = "V";
    open_pair("IV: a point of a free pair")
}

fn gap_of(point, gaps) {
    gaps.find(|gap| point in gap)
}

// The blocks of two adjacent pairs that hold `point`, in order.
fn blocks_with(point, gaps) {
    let gap = gap_of(point, gaps);
    let pair = gap.index_of(point) / 2 * 2;
    [pair - 2, pair].filter(|at| at >= 0 && at + 4 <= gap.len()).map(|at| gap.extract(at, 4))
}
