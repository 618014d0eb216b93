//! Chooses the features that are worth trying, without looking at the answers.

use std::cmp::Reverse;
use std::rc::Rc;

use indexmap::IndexMap;

use super::lessons::Example;
use crate::features::{Derived, Fold, Layout, Sink, Spelled, outcomes, walk};

const MOST_READ: usize = 1024;
const MOST_DIFFERENCES: usize = 256;
/// A feature in fewer examples could only be learned by rote.
const LEAST_SEEN: usize = 3;
/// The most outcomes that are looked at to choose columns and their bins.
const SAMPLE_ROWS: usize = 20_000;

pub(super) struct Columns {
    pub(super) layout: Layout,
    pub(super) names: Vec<String>,
}

struct Seen {
    name: Rc<str>,
    examples: usize,
    last_in: usize,
    is_number: bool,
    is_an_outcomes: bool,
    range: (f32, f32),
}

#[derive(Default)]
struct Census {
    features: IndexMap<u64, Seen>,
    example: usize,
}

impl Sink<Spelled> for Census {
    fn put(&mut self, owner: Option<usize>, name: &Spelled, value: f32, fold: Fold) {
        let seen = self.features.entry(name.hash).or_insert_with(|| Seen {
            name: name.text.clone(),
            examples: 1,
            last_in: self.example,
            is_number: matches!(fold, Fold::Least | Fold::Most),
            is_an_outcomes: owner.is_some(),
            range: (value, value),
        });
        seen.examples +=
            usize::from(std::mem::replace(&mut seen.last_in, self.example) != self.example);
        seen.range = (seen.range.0.min(value), seen.range.1.max(value));
    }
}

/// Every correction, and an even spread of the rest.
pub(super) fn sample(examples: &[Example]) -> impl Iterator<Item = &Example> {
    let every = examples
        .iter()
        .map(|example| example.target.len())
        .sum::<usize>()
        .div_ceil(SAMPLE_ROWS)
        .max(1);
    let mut corrections = 0..SAMPLE_ROWS / 10;
    let is_in = move |(at, example): &(usize, &Example)| {
        at % every == 0 || example.weight > 1.0 && corrections.next().is_some()
    };
    examples.iter().enumerate().filter(is_in).map(|(_, example)| example)
}

pub(super) fn choose(examples: &[Example]) -> Columns {
    let mut census = Census::default();
    for example in sample(examples) {
        walk(&example.state, &outcomes(&example.question), &mut census);
        census.example += 1;
    }
    let mut read = census.features;
    read.retain(|_, seen| seen.examples >= LEAST_SEEN);
    read.sort_by_key(|_, seen| Reverse(seen.examples));
    read.truncate(MOST_READ);

    let varies = |(_, seen): &(u16, &Seen)| {
        seen.is_number && seen.range.0 < seen.range.1 && seen.examples * 4 >= census.example
    };
    let numbers: Vec<(u16, &Seen)> = (0..).zip(read.values()).filter(varies).collect();
    let among_outcomes =
        numbers.iter().filter(|(_, seen)| seen.is_an_outcomes).take(MOST_DIFFERENCES / 2).flat_map(
            |(at, Seen { name, .. })| {
                [
                    (Derived::OverLeast(*at), format!("{name} - the others' least")),
                    (Derived::OverMost(*at), format!("{name} - the others' most")),
                ]
            },
        );
    let (derived, derived_names): (Vec<_>, Vec<_>) =
        among_outcomes.chain(differences(&numbers)).unzip();
    let names = read.values().map(|seen| seen.name.to_string()).chain(derived_names).collect();
    Columns { layout: Layout { read: read.into_keys().collect(), derived }, names }
}

/// Pairs of numbers that may be in one unit: those of one name first, as two `x`s are, then
/// neighbours.
fn differences(numbers: &[(u16, &Seen)]) -> impl Iterator<Item = (Derived, String)> {
    fn parts(name: &str) -> (&str, &str) {
        let (parent, key) = name.rsplit_once('.').unwrap_or(("", name));
        (parent, key.split(':').next().unwrap_or(key))
    }
    let mut pairs = Vec::new();
    for (place, (a, first)) in numbers.iter().enumerate() {
        for (b, second) in &numbers[place + 1..] {
            let ((parent, key), (other_parent, other_key)) =
                (parts(&first.name), parts(&second.name));
            let depth =
                first.name.matches(['.', ':']).count() + second.name.matches(['.', ':']).count();
            if key == other_key || parent == other_parent {
                pairs.push(((key != other_key, depth), *a, *b, first, second));
            }
        }
    }
    pairs.sort_by_key(|(rank, ..)| *rank);
    let difference = |(_, a, b, first, second): (_, _, _, &&Seen, &&Seen)| {
        (Derived::Difference(a, b), format!("{} - {}", first.name, second.name))
    };
    pairs.into_iter().take(MOST_DIFFERENCES).map(difference)
}
