//! The default engine on games that pairings settle, in their own cell order and shuffled; and `find`.
//!
//! `cargo bench --bench pairings -- [circles] [others] [find] [find-large]`

mod support;

use support::{Run, heading, row, solve};

const CAP: f64 = 600.0;
/// Growth is measured on the odd circles from this size on.
const ASYMPTOTIC: usize = 21;
const COLUMNS: [&str; 7] =
    ["Game", "Outcome", "Seconds", "Nodes", "Bytes", "Shuffled: seconds", "Shuffled: bytes"];

fn main() {
    let mut tables = support::arguments();
    if tables.is_empty() {
        tables = ["circles", "others", "find"].map(String::from).into();
    }
    for table in tables {
        match table.as_str() {
            "circles" => circles(),
            "others" => others(),
            "find" => find(&small_searches()),
            "find-large" => find(&[(15, vec![]), (17, vec![]), (17, vec!["--line-size", "6"])]),
            _ => panic!("there is no table {table}"),
        }
    }
}

fn bytes(run: &Run) -> f64 {
    run.json()["size"]["bytes"].as_f64().unwrap_or(f64::NAN)
}

/// Prints the row of a game, and returns its two runs.
fn measure(name: &str) -> [Run; 2] {
    let [own, shuffled] = [solve(name, &[], CAP), solve(support::shuffled(name), &[], CAP)];
    let answer = own.json();
    let outcome = answer["outcome"].as_str().unwrap_or("unknown");
    let agreed = answer["outcome"] == shuffled.json()["outcome"];
    row(&[
        &format!("`{name}`"),
        &if agreed { outcome } else { "NOT THE SAME WHEN SHUFFLED" },
        &own.time(),
        &answer["size"]["nodes"],
        &bytes(&own),
        &shuffled.time(),
        &bytes(&shuffled),
    ]);
    [own, shuffled]
}

fn circles() {
    heading(&COLUMNS);
    let sizes = (5..=43).chain([61, 81, 100, 101]);
    let mut runs = Vec::from_iter(sizes.map(|n| (n, measure(&format!("circle:n={n}")))));
    runs.retain(|&(n, _)| n >= ASYMPTOTIC && n % 2 == 1);
    heading(&["Growth over the odd circles, as a power of n", "Time", "Bytes"]);
    for (order, name) in ["Own order", "Shuffled"].into_iter().enumerate() {
        let power = |value: fn(&Run) -> f64| {
            let points = runs.iter().map(|(n, runs)| ((*n as f64).ln(), value(&runs[order]).ln()));
            format!("{:.1}", slope(&Vec::from_iter(points)))
        };
        row(&[&name, &power(|run| run.seconds), &power(bytes)]);
    }
}

/// The slope of the least-squares line.
fn slope(points: &[(f64, f64)]) -> f64 {
    let mean = points.iter().map(|(x, _)| x).sum::<f64>() / points.len() as f64;
    let moment =
        |of: fn(&(f64, f64)) -> f64| points.iter().map(|p| (p.0 - mean) * of(p)).sum::<f64>();
    moment(|point| point.1) / moment(|point| point.0)
}

fn others() {
    heading(&COLUMNS);
    for cycle in [3, 4] {
        for n in 4..=12 {
            measure(&format!("semigraph:n={n},cycle={cycle},goal=achieve"));
        }
    }
    for n in 5..=12 {
        measure(&format!("mnk:m={n},n={n},k={n}"));
    }
    measure("mnk:m=12,n=12,k=9,goal=maker-breaker");
}

/// A number of cells, with more options.
type Search = (usize, Vec<&'static str>);

fn small_searches() -> Vec<Search> {
    let mut searches = Vec::from([3, 5, 7, 9, 11, 13].map(|cells| (cells, vec![])));
    searches.push((6, vec!["--group", "(1,3,5)(2,4,6), (1,2)(3,4)"]));
    let sizes = [(9, "2"), (9, "3"), (11, "3"), (11, "4"), (13, "2"), (13, "3")];
    searches.extend(sizes.map(|(cells, size)| (cells, vec!["--line-size", size])));
    searches
}

fn find(searches: &[Search]) {
    heading(&["Cells", "Options", "Found", "Seconds"]);
    for (cells, options) in searches {
        let mut command = support::gamecert();
        command.args(["find", "--json", "--cells", &cells.to_string()]).args(options);
        let run = support::run(command.arg("-o").arg(support::scratch("found.toml")), None, CAP);
        row(&[cells, &options.join(" "), &run.json()["found"], &run.time()]);
    }
}
