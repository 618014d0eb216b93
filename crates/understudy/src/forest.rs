//! Boosted trees, laid out for scoring with no branch to mispredict.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// No leaf is deeper.
pub(crate) const DEPTH: usize = 7;
/// Trees are walked this many at a time, so that the processor can overlap their loads.
const ABREAST: usize = 8;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Node {
    Leaf(f32),
    /// Its children are at `low` and just after, counted from the tree's root.
    Split {
        column: u16,
        above: f32,
        low: u8,
        /// Of the rows that it was grown on, how many went to the second. Only explaining reads it.
        high_share: Share,
    },
}

/// A share from 0 to 1, in one byte.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Share(u8);

impl Share {
    pub(crate) fn of(part: usize, whole: usize) -> Self {
        Self(((part * 255 + whole / 2) / whole.max(1)) as u8)
    }

    pub(crate) fn get(self) -> f64 {
        f64::from(self.0) / 255.0
    }
}

/// Its root comes first.
pub(crate) type Tree = Vec<Node>;

/// A node as it is walked. A leaf leads to itself.
#[derive(Clone, Copy, Debug)]
struct Step {
    above: f32,
    column: u32,
    low: u32,
    value: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Vec<Tree>", into = "Vec<Tree>")]
pub(crate) struct Forest {
    trees: Vec<Tree>,
    steps: Vec<Step>,
    roots: Vec<u32>,
    /// Of its deepest leaf.
    depth: usize,
}

impl From<Vec<Tree>> for Forest {
    fn from(trees: Vec<Tree>) -> Self {
        let leaf =
            |at: usize, value| Step { above: f32::INFINITY, column: 0, low: at as u32, value };
        // The first step is a leaf worth nothing, which pads the last few trees.
        let (mut steps, mut roots) = (vec![leaf(0, 0.0)], Vec::new());
        for tree in &trees {
            let root = steps.len();
            roots.push(root as u32);
            steps.extend(tree.iter().zip(root..).map(|(node, at)| match *node {
                Node::Leaf(value) => leaf(at, value),
                Node::Split { column, above, low, .. } => Step {
                    above,
                    column: column.into(),
                    low: root as u32 + u32::from(low),
                    value: 0.0,
                },
            }));
        }
        roots.resize(roots.len().next_multiple_of(ABREAST), 0);
        let depth = trees.iter().map(|tree| depth_below(tree, 0, DEPTH)).max().unwrap_or(0);
        Self { trees, steps, roots, depth }
    }
}

impl From<Forest> for Vec<Tree> {
    fn from(forest: Forest) -> Self {
        forest.trees
    }
}

fn depth_below(tree: &Tree, node: usize, most: usize) -> usize {
    match tree.get(node) {
        Some(Node::Split { low, .. }) if most > 0 => {
            let below = |child| depth_below(tree, child, most - 1);
            1 + below(usize::from(*low)).max(below(usize::from(*low) + 1))
        }
        _ => 0,
    }
}

/// Has the trees look for each column in its new place.
pub(crate) fn renumber(trees: &mut [Tree], places: &BTreeMap<u16, u16>) {
    for node in trees.iter_mut().flatten() {
        if let Node::Split { column, .. } = node {
            *column = places[column];
        }
    }
}

impl Forest {
    pub(crate) fn trees(&self) -> &[Tree] {
        &self.trees
    }

    /// Whether every walk of a row this wide stays within its tree.
    pub(crate) fn is_sound(&self, width: usize) -> bool {
        let is_sound = |tree: &Tree| {
            let fits = |node: &Node| match *node {
                Node::Leaf(value) => value.abs() < 1e6,
                Node::Split { column, low, .. } => {
                    usize::from(column) < width && usize::from(low) + 1 < tree.len()
                }
            };
            !tree.is_empty() && tree.iter().all(fits)
        };
        self.trees.iter().all(is_sound)
    }

    pub(crate) fn score(&self, row: &[f32]) -> f32 {
        let walk = |mut places: [u32; ABREAST]| {
            for _ in 0..self.depth {
                for at in &mut places {
                    let step = self.steps[*at as usize];
                    *at = step.low + u32::from(row[step.column as usize] > step.above);
                }
            }
            places.iter().map(|at| self.steps[*at as usize].value).sum::<f32>()
        };
        self.roots.as_chunks().0.iter().copied().map(walk).sum()
    }
}
