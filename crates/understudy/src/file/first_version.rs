//! Version 1 of the file, which holds only what was taught, and no names.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use crate::features::{Columns, Layout};
use crate::forest::{self, Forest, Share};
use crate::linear::Linear;
use crate::taught;
use crate::vocabulary::Vocabulary;

#[derive(Deserialize)]
struct Taught {
    id: String,
    wording: u64,
    options: Option<BTreeSet<u64>>,
    layout: Layout,
    required: Vec<u16>,
    scorer: Scorer,
    temperature: f32,
    sure_from: Option<f64>,
}

#[derive(Deserialize)]
enum Scorer {
    Shared(Vec<Vec<Node>>),
    ById(BTreeMap<String, Vec<Vec<Node>>>),
}

#[derive(Deserialize)]
enum Node {
    Leaf(f32),
    Split { column: u16, above: f32, low: u8 },
}

pub(super) fn read(body: &[u8]) -> Option<Vec<taught::Taught>> {
    let all: Vec<Taught> = postcard::from_bytes(body).ok()?;
    Some(all.into_iter().map(upgraded).collect())
}

fn upgraded(old: Taught) -> taught::Taught {
    let Taught { id, wording, options, layout, required, scorer, temperature, sure_from } = old;
    let scorer = match scorer {
        Scorer::Shared(trees) => taught::Scorer::Shared(forest(trees)),
        Scorer::ById(forests) => taught::Scorer::ById(
            forests.into_iter().map(|(id, trees)| (id, forest(trees))).collect(),
        ),
    };
    taught::Taught {
        id,
        wording,
        options,
        columns: Columns { layout, names: Vec::new() },
        required,
        vocabulary: Vocabulary::default(),
        linear: Linear::default(),
        scorer,
        temperature,
        sure_from,
    }
}

/// It did not keep how the rows divided at a split, so they are taken to have divided evenly.
fn forest(trees: Vec<Vec<Node>>) -> Forest {
    let node = |node| match node {
        Node::Leaf(value) => forest::Node::Leaf(value),
        Node::Split { column, above, low } => {
            forest::Node::Split { column, above, low, high_share: Share::of(1, 2) }
        }
    };
    Vec::from_iter(trees.into_iter().map(|tree| tree.into_iter().map(node).collect())).into()
}
