//! One question for each set of values, shared by goals and lines so that deed and word agree.

use indexmap::IndexMap;
use serde_json::Value;

use super::vocabulary::{ArgKind, Entry, plain, same};
use super::{Args, Moment};

/// The fewest that any provider takes.
pub(super) const MOST_OPTIONS: usize = 26;

#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub(super) kind: ArgKind,
    /// The arguments that it fills. The first names it.
    pub(super) names: Vec<String>,
    pub(super) question: String,
    /// By option id.
    pub(super) values: IndexMap<String, Value>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Slots(pub(super) Vec<Slot>);

/// The slot of each of an entry's arguments.
pub(super) type Binding = IndexMap<String, usize>;

impl Slots {
    /// Two arguments of one entry never share a slot, or `from` would always equal `to`.
    pub(super) fn bind(&mut self, entry: &Entry, moment: &Moment, asked: &[Value]) -> Binding {
        let mut binding = Binding::new();
        for by_name in [true, false] {
            for (name, kind) in &entry.args {
                if binding.contains_key(name) {
                    continue;
                }
                let suits = |(at, slot): (usize, &Slot)| {
                    slot.kind == *kind
                        && !binding.values().any(|taken| *taken == at)
                        && (!by_name || slot.names.contains(name))
                };
                let found = self.0.iter().enumerate().position(suits);
                if let Some(at) =
                    found.or_else(|| (!by_name).then(|| self.add(name, kind, moment, asked)))
                {
                    self.0[at].names.push(name.clone());
                    binding.insert(name.clone(), at);
                }
            }
        }
        entry.args.keys().filter_map(|name| binding.swap_remove_entry(name)).collect()
    }

    fn add(&mut self, name: &str, kind: &ArgKind, moment: &Moment, asked: &[Value]) -> usize {
        let mut available = moment.values(kind);
        if available.len() > MOST_OPTIONS {
            available.sort_by_key(|value| !asked.iter().any(|asked| same(asked, value)));
            available.truncate(MOST_OPTIONS);
        }
        let mut values = IndexMap::new();
        for value in available {
            let id = if value.is_number() { format!("seat_{value}") } else { plain(&value) };
            values.insert(unused(id.trim(), |id| id.is_empty() || values.contains_key(id)), value);
        }
        let question =
            unused(&format!("arg.{name}"), |id| self.0.iter().any(|slot| slot.question == id));
        self.0.push(Slot { kind: kind.clone(), names: Vec::new(), question, values });
        self.0.len() - 1
    }

    /// An argument whose question has no answer takes the first value.
    pub(super) fn fill<'a>(
        &self,
        binding: &Binding,
        pick: impl Fn(&str) -> Option<&'a str>,
    ) -> Args {
        let value = |(name, at): (&String, &usize)| {
            let Slot { question, values, .. } = self.0.get(*at)?;
            let picked = pick(question).and_then(|option| values.get(option));
            Some((name.clone(), picked.or(values.values().next())?.clone()))
        };
        binding.iter().filter_map(value).collect()
    }
}

/// `id`, or with 2, 3… after it on a clash.
fn unused(id: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2_usize..).map(|number| format!("{id}{number}"));
    std::iter::once(id.to_owned()).chain(numbered).find(|id| !is_taken(id)).unwrap_or_default()
}
