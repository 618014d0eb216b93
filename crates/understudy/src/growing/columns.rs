//! Chooses the features that are worth trying, without looking at the answers.

use std::cmp::Reverse;
use std::rc::Rc;

use indexmap::IndexMap;

use crate::features::{Columns, Derived, Fold, Layout, Sink, Spelled, Subject, walk};

/// A feature in fewer examples could only be learned by rote.
const LEAST_SEEN: usize = 3;

/// How many features of each sort are tried.
pub(crate) struct Breadth {
    pub(crate) read: usize,
    /// The numbers of an option that are set against those of the others.
    pub(crate) comparisons: usize,
    /// The pairs of numbers whose difference is taken, and those whose sum is.
    pub(crate) pairs: usize,
    pub(crate) sums: usize,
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

pub(crate) fn choose<'a>(sample: impl Iterator<Item = Subject<'a>>, most: &Breadth) -> Columns {
    let (mut census, mut knows_the_script) = (Census::default(), false);
    for subject in sample {
        walk(&subject, &mut census);
        knows_the_script |= subject.script.is_some();
        census.example += 1;
    }
    let mut read = census.features;
    read.retain(|_, seen| seen.examples >= LEAST_SEEN);
    read.sort_by_key(|_, seen| Reverse(seen.examples));
    read.truncate(most.read);

    let varies = |(_, seen): &(u16, &Seen)| {
        seen.is_number && seen.range.0 < seen.range.1 && seen.examples * 4 >= census.example
    };
    let numbers: Vec<(u16, &Seen)> = (0..).zip(read.values()).filter(varies).collect();
    let mut derived = Vec::new();
    let of_outcomes = numbers.iter().filter(|(_, seen)| seen.is_an_outcomes);
    for (at, Seen { name, .. }) in of_outcomes.take(most.comparisons) {
        if knows_the_script {
            derived.push((Derived::OverScript(*at), format!("{name} - the script's")));
        }
        derived.push((Derived::OverLeast(*at), format!("{name} - the others' least")));
        derived.push((Derived::OverMost(*at), format!("{name} - the others' most")));
    }
    let pairs = pairs(&numbers);
    for [(a, first), (b, second)] in pairs.iter().take(most.pairs) {
        derived.push((Derived::Difference(*a, *b), format!("{} - {}", first.name, second.name)));
    }
    for [(a, first), (b, second)] in pairs.iter().take(most.sums) {
        derived.push((Derived::Sum(*a, *b), format!("{} + {}", first.name, second.name)));
    }
    let (derived, derived_names): (Vec<_>, Vec<_>) = derived.into_iter().unzip();
    let names = read.values().map(|seen| seen.name.to_string()).chain(derived_names).collect();
    Columns { layout: Layout { read: read.into_keys().collect(), derived }, names }
}

/// Pairs of numbers that may be in one unit: those of one name first, as two `x`s are, then
/// neighbours.
fn pairs<'a>(numbers: &[(u16, &'a Seen)]) -> Vec<[(u16, &'a Seen); 2]> {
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
                pairs.push(((key != other_key, depth), [(*a, *first), (*b, *second)]));
            }
        }
    }
    pairs.sort_by_key(|(rank, ..)| *rank);
    pairs.into_iter().map(|(_, pair)| pair).collect()
}
