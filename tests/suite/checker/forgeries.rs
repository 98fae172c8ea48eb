//! No forged or mutated certificate proves a claim that the naive solver denies.

use fastrand::Rng;
use gamecert::certificate::{
    Aim, Certificate, CheckError, CheckOptions, Header, Plan, Reader, Record, State, Strategy,
    StrategyWriter, Tactic, Then, View, check,
};
use gamecert::game::{
    Cell, Claim, Claims, Condition, Game, Outcome, Phase, Player, Question, Rules, Simulator,
};
use itertools::iproduct;

use crate::support::forger::{Uses, assert_all_used, cases, forge, links_mut};
use crate::support::naive;

const OUTCOMES: [Outcome; 3] = [Outcome::First, Outcome::Second, Outcome::Draw];

fn attack(question: Question) -> (Player, Option<usize>) {
    match question {
        Question::Wins { player, depth } => (player, depth),
        Question::Outcome => (Player::Second, None),
    }
}

/// Whether the checker accepts `bytes`. If it does, what it certifies must be true.
fn is_accepted(bytes: &[u8], seed: u64) -> bool {
    let Ok(certified) = check(bytes, &CheckOptions::default()) else { return false };
    assert!(naive::confirms(certified.game().rules(), certified.claim()), "seed {seed}");
    true
}

/// Valid certificates, each with its seed and game.
fn valid(count: u64) -> impl Iterator<Item = (u64, Game, Claim, Strategy)> {
    cases(count, 6).map(|(seed, rules, game, question)| {
        let (player, depth) = attack(question);
        let wins = naive::wins(&rules, player, depth);
        let plan = Plan::answering(player, depth, wins);
        let strategy = forge(&game, plan, seed, 0, &mut Uses::new()).unwrap();
        (seed, game, Claim::Wins { player, depth, wins }, strategy)
    })
}

#[test]
fn a_forger_proves_what_is_true_and_nothing_else() {
    let mut uses = Uses::new();
    for ((seed, rules, game, question), wins) in
        cases(2500, 6).flat_map(|case| [(case.clone(), false), (case, true)])
    {
        let (player, depth) = attack(question);
        let strategy = forge(&game, Plan::answering(player, depth, wins), seed, 25, &mut uses);
        let claim = Claim::Wins { player, depth, wins };
        assert_eq!(strategy.is_some(), naive::confirms(&rules, claim), "seed {seed}");
        if let Some(strategy) = &strategy {
            let certificate = Certificate::new(&game, claim, [strategy]);
            assert!(is_accepted(&certificate.to_bytes().unwrap(), seed), "seed {seed}");
        }
    }
    assert_all_used(&uses);
}

#[test]
fn valid_strategies_support_no_false_claim() {
    let mut draws = 0;
    for (seed, game, _, strategy) in valid(300) {
        let other =
            Plan::answering(strategy.plan.prover, [None, Some(2)][seed as usize % 2], false);
        let other = forge(&game, other, seed, 0, &mut Uses::new());
        let depths = (0..=game.free_count() + 1).map(Some).chain([None]);
        let claims = iproduct!(Player::BOTH, depths, [false, true])
            .map(|(player, depth, wins)| Claim::Wins { player, depth, wins });
        for claim in claims.chain(OUTCOMES.map(Claim::Outcome)) {
            let strategies = [&strategy].into_iter().chain(&other);
            let accepted =
                is_accepted(&Certificate::new(&game, claim, strategies).to_bytes().unwrap(), seed);
            draws += usize::from(accepted && claim == Claim::Outcome(Outcome::Draw));
        }
    }
    assert!(draws >= 10, "{draws}");
}

#[test]
fn every_truncation_is_malformed() {
    for (seed, game, claim, strategy) in valid(60) {
        let certificate = Certificate::new(&game, claim, [&strategy, &strategy]);
        let bytes = &certificate.to_bytes().unwrap()[..];
        assert!(is_accepted(bytes, seed), "seed {seed}");
        for length in 0..bytes.len() {
            let result = check(&bytes[..length], &CheckOptions::default());
            assert!(matches!(result, Err(CheckError::Malformed(_))), "seed {seed}, {length} bytes");
        }
    }
}

#[test]
fn no_mutation_of_the_bytes_proves_a_false_claim() {
    let mut survivors = 0;
    for (seed, game, claim, strategy) in valid(400) {
        let (certificate, mut rng) =
            (Certificate::new(&game, claim, [&strategy]), Rng::with_seed(seed));
        let original = &certificate.to_bytes().unwrap()[..];
        // Other changes to the text only break its syntax.
        let is_target = |&place: &usize| !b"{}[]\":,_".contains(&original[place]);
        let places = (0..original.len()).filter(|&place| !original[place].is_ascii_lowercase());
        let places = Vec::from_iter(places.filter(is_target));
        for _ in 0..100 {
            let (mut bytes, place) = (original.to_vec(), *rng.choice(&places).unwrap());
            match rng.u8(..6) {
                0 => drop(bytes.remove(place)),
                1 => bytes.insert(place, rng.u8(..)),
                2 => bytes[place] = rng.u8(..),
                _ => bytes[place] ^= 1 << rng.u8(..3),
            }
            survivors += usize::from(bytes != original && is_accepted(&bytes, seed));
        }
    }
    assert!(survivors >= 1000, "only {survivors} mutants were compared with the naive solver");
}

#[test]
fn no_mutation_of_the_structure_proves_a_false_claim() {
    let (mut survivors, mut flawed) = (0, 0);
    for (seed, game, claim, strategy) in valid(600) {
        let (original, mut rng) =
            (Certificate::new(&game, claim, [&strategy]), Rng::with_seed(seed));
        for _ in 0..40 {
            let Some(mutant) = mutated(&original, &mut rng)
                .filter(|m| m.to_bytes().ok() != original.to_bytes().ok())
            else {
                continue;
            };
            match mutant.check(&CheckOptions::default()) {
                Err(CheckError::Flawed { .. }) => flawed += 1,
                _ => survivors += usize::from(is_accepted(&mutant.to_bytes().unwrap(), seed)),
            }
        }
    }
    assert!(survivors >= 1000 && flawed >= 1000, "{survivors} accepted, {flawed} flawed");
}

#[cfg(feature = "solve")]
#[test]
fn no_mutation_of_a_header_with_parts_proves_a_false_claim() {
    let (mut survivors, mut refused) = (0, 0);
    for (seed, _, _, certificate, _) in crate::long_runs::merged(300) {
        let (original, mut rng) = (certificate.to_bytes().unwrap(), Rng::with_seed(seed));
        let rows = Vec::from_iter(original.splitn(3, |&byte| byte == b'\n'));
        for _ in 0..60 {
            let mut header: Header = serde_json::from_slice(rows[1]).unwrap();
            let (count, plans) = (header.rules.cells.len(), &mut header.strategies);
            if plans.iter().all(|plan| plan.part.is_none()) {
                break;
            }
            for _ in 0..rng.usize(1..=3) {
                let (place, player) = (rng.usize(..plans.len()), Player::BOTH[rng.usize(..2)]);
                match (rng.u8(..6), &mut plans[place].part) {
                    (0, Some(part)) => part.phase = rng.u16(..4),
                    (1, Some(part)) => part.start[player].push(Cell::new(rng.usize(..count))),
                    (2, Some(part)) => drop(part.start[player].pop()),
                    _ => mutate_header(&mut header.rules, &mut plans[place], &mut rng),
                }
            }
            let Plan { depth, aim, .. } = plans[plans.len() - 1];
            let player = plans[plans.len() - 1].attacker();
            header.claim = Claim::Wins { player, depth, wins: aim == Aim::Win };
            let bytes = [rows[0], &serde_json::to_vec(&header).unwrap(), rows[2]].join(&b'\n');
            *if is_accepted(&bytes, seed) { &mut survivors } else { &mut refused } += 1;
        }
    }
    assert!(survivors >= 500 && refused >= 500, "{survivors} accepted, {refused} refused");
}

/// The certificate with its game or its plan changed, a claim to match, and some records changed.
fn mutated(certificate: &Certificate, rng: &mut Rng) -> Option<Certificate> {
    let (Header { mut rules, mut strategies, .. }, mut reader) =
        Reader::open(certificate.reader()).unwrap();
    let (old_game, mut plan) = (Game::new(rules.clone()).unwrap(), strategies.remove(0));
    mutate_header(&mut rules, &mut plan, rng);
    let game = Game::new(rules).ok()?;
    let (sim, mut writer) = (Simulator::<1>::new(&old_game), StrategyWriter::new(&game));
    let tactic = |bytes: &[u8], rng: &mut Rng| {
        let mut tactic = Tactic::decode(bytes, game.cell_count()).unwrap();
        if rng.u8(..12) == 0 {
            mutate_tactic(&mut tactic, game.cell_count(), rng);
        }
        tactic
    };
    let root = loop {
        match reader.record(&sim).unwrap() {
            Record::Symmetry(permutation) => drop(writer.symmetry(&permutation)),
            Record::Node(mut state, bytes) => {
                if rng.u8(..12) == 0 {
                    mutate_state(&mut state, game.cell_count(), rng);
                }
                writer.node(&state, &tactic(&bytes, rng));
            }
            Record::Root(bytes) => break tactic(&bytes, rng),
        }
    };
    let claim =
        Claim::Wins { player: plan.attacker(), depth: plan.depth, wins: plan.aim == Aim::Win };
    Some(Certificate::new(&game, claim, [&writer.finish(plan, &root)]))
}

fn mutate_header(rules: &mut Rules, plan: &mut Plan, rng: &mut Rng) {
    let (count, player) = (rules.cells.len(), Player::BOTH[rng.usize(..2)]);
    let [a, b] = [(); 2].map(|()| Cell::new(rng.usize(..count)));
    let with_line = |old: &Condition| Condition::any([old.clone(), Condition::line([a, b])]);
    match rng.u8(..13) {
        12 => plan.view = [View::Whole, View::Lines, View::Blocking][rng.usize(..3)],
        0 => plan.aim = if plan.aim == Aim::Win { Aim::Hold } else { Aim::Win },
        1 => plan.prover = plan.prover.other(),
        2 => plan.depth = rng.bool().then(|| rng.usize(..=count)),
        3 => plan.twins.push(vec![a, b]),
        4 => rules.full_board = OUTCOMES[rng.usize(..3)],
        5 => rules.wins[player] = with_line(&rules.wins[player]),
        6 => rules.loses[player] = with_line(&rules.loses[player]),
        7 => std::mem::swap(&mut rules.wins, &mut rules.loses),
        8 => rules.turns.cycle.push(player),
        9 => rules.start[player].push(a),
        10 => rules.first_moves = rng.bool().then(|| vec![a]),
        _ => rules.claims = [Claims::Owned, Claims::Shared][rng.usize(..2)],
    }
}

fn mutate_state(state: &mut State<1>, cell_count: usize, rng: &mut Rng) {
    let cell = Cell::new(rng.usize(..cell_count));
    match rng.u8(..6) {
        0 => state.exact = !state.exact,
        1 => state.phase = Phase(state.phase.0 ^ 1),
        2 => state.moves_left = rng.u16(1..=state.free_count),
        3 => state.free.insert(cell),
        4 => state.held[Player::BOTH[rng.usize(..2)]].insert(cell),
        _ => state.held[Player::BOTH[rng.usize(..2)]].remove(cell),
    }
}

fn mutate_tactic(tactic: &mut Tactic, cell_count: usize, rng: &mut Rng) {
    if let (Tactic::Replies { listed, otherwise }, true) = (&mut *tactic, rng.bool()) {
        *otherwise = listed.pop().map(|(_, link)| link).filter(|_| rng.bool());
        return;
    }
    let Some(link) = rng.choice(links_mut(tactic)) else { return };
    match (rng.u8(..4), &mut link.then) {
        (0, _) => link.moves.push(Cell::new(rng.usize(..cell_count))),
        (1, _) => drop(link.moves.pop()),
        (2, Then::Node { id, .. }) => id.0 = rng.u32(..=id.0 + 2),
        _ => link.then = Then::Blockade { pairs: vec![] },
    }
}
