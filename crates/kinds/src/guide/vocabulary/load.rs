//! Reads `agents.json`, collecting every problem and keeping every valid entry.

use indexmap::IndexMap;
use playcall_core::request::json::type_name;
use serde_json::Value;

use super::{ArgKind, AskEntry, Entry, Vocabulary, hostile, render};
use crate::Problem;
use crate::tidy::tidy;

impl Vocabulary {
    /// Reads a file's text, and fails on any error, as a build should. Warnings pass.
    pub fn from_json(text: &str) -> Result<Self, Vec<Problem>> {
        let document = playcall_core::request::json::parse(text)
            .map_err(|bad| vec![Problem::error(&[], bad.to_string())])?;
        let (vocabulary, problems) = Self::read(&document.value);
        vocabulary.filter(|_| !problems.iter().any(Problem::is_error)).ok_or(problems)
    }

    /// Keeps the valid entries, as a running game should, and lists every problem. With no valid
    /// goal there is no vocabulary.
    pub fn read(file: &Value) -> (Option<Self>, Vec<Problem>) {
        let mut reader = Reader(Problem::misspellings(
            &[],
            file,
            &["persona", "names", "labels", "goals", "lines", "asks"],
        ));
        if !file.is_object() {
            return (
                None,
                vec![Problem::error(&[], format!("must be one object, not {}", type_name(file)))],
            );
        }
        if file["v"].as_f64() != Some(1.0) && file["v"] != "1" {
            reader.error::<()>(&["v"], "must be 1");
        }
        let persona = Some(&file["persona"]).filter(|persona| !persona.is_null());
        let mut vocabulary = Self {
            persona: persona
                .and_then(|persona| reader.text(&["persona"], persona, 0, 400))
                .unwrap_or_default(),
            names: reader.names(&file["names"]),
            labels: reader.labels(&file["labels"]),
            goals: reader.section(file, "goals", 16, Reader::goal),
            lines: reader.section(file, "lines", 32, Reader::line),
            asks: IndexMap::new(),
        };
        vocabulary.asks =
            reader.section(file, "asks", 8, |reader, path, ask| reader.ask(path, ask, &vocabulary));
        if vocabulary.goals.is_empty() {
            reader.error::<()>(&["goals"], "needs at least one valid goal");
        }
        (Some(vocabulary).filter(|vocabulary| !vocabulary.goals.is_empty()), reader.0)
    }
}

type Path<'a> = [&'a str; 2];

struct Reader(Vec<Problem>);

impl Reader {
    fn error<T>(&mut self, path: &[&str], text: impl Into<String>) -> Option<T> {
        self.0.push(Problem::error(path, text));
        None
    }

    fn wrong_type<T>(&mut self, path: &[&str], wanted: &str, found: &Value) -> Option<T> {
        match found {
            Value::Null => self.error(path, "is missing"),
            _ => self.error(path, format!("must be {wanted}, not {}", type_name(found))),
        }
    }

    fn only_first(&mut self, path: &[&str], count: usize, most: usize) {
        if count > most {
            self.0.push(Problem::warning(
                path,
                format!("has {count}, and only the first {most} count"),
            ));
        }
    }

    fn text(&mut self, path: &[&str], value: &Value, least: usize, most: usize) -> Option<String> {
        let Some(text) = value.as_str().map(tidy) else {
            return self.wrong_type(path, "text", value);
        };
        match text.chars().count() {
            length if length < least => self.error(path, "is empty"),
            length if length > most => {
                self.error(path, format!("is {length} characters; the limit is {most}"))
            }
            _ => Some(text),
        }
    }

    fn fields<'a>(
        &mut self,
        path: &[&str],
        value: &'a Value,
    ) -> Option<Vec<(&'a String, &'a Value)>> {
        match value {
            Value::Null => Some(Vec::new()),
            Value::Object(fields) => Some(fields.iter().collect()),
            _ => self.wrong_type(path, "an object", value),
        }
    }

    fn names(&mut self, names: &Value) -> Vec<String> {
        let names = match names {
            Value::Null => return Vec::new(),
            Value::Array(names) => names,
            _ => return self.wrong_type(&["names"], "a list", names).unwrap_or_default(),
        };
        self.only_first(&["names"], names.len(), 8);
        let read = |(at, name): (usize, &Value)| {
            let path = ["names", &at.to_string()];
            let name = self.text(&path, name, 1, 16)?;
            let last_word = name.to_lowercase().replace("a.i.", "ai").replace("a.i", "ai");
            match last_word.rsplit(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty()) {
                None => self.error(&path, "needs a letter or a digit"),
                Some("ai" | "bot") => {
                    self.error(&path, "may not end in AI or bot, since that mark is added")
                }
                Some(_) => Some(name),
            }
        };
        names.iter().take(8).enumerate().filter_map(read).collect()
    }

    fn labels(&mut self, labels: &Value) -> IndexMap<String, String> {
        let labels = self.fields(&["labels"], labels).unwrap_or_default();
        self.only_first(&["labels"], labels.len(), 64);
        let read = |(value, label): (&String, &Value)| {
            let path = ["labels", value];
            self.value(&path, value).zip(self.text(&path, label, 1, 40))
        };
        labels.into_iter().take(64).filter_map(read).collect()
    }

    fn value(&mut self, path: &[&str], text: &str) -> Option<String> {
        match is_shaped(
            text,
            40,
            |c| c.is_ascii_alphanumeric(),
            |c| c.is_ascii_alphanumeric() || " _.'-".contains(c),
        ) {
            true => Some(text.to_owned()),
            false => self.error(
                path,
                "a value is up to 40 letters, digits, spaces and _.'-, starting with a letter or \
                 digit",
            ),
        }
    }

    fn section<T>(
        &mut self,
        file: &Value,
        name: &str,
        most: usize,
        read: impl Fn(&mut Self, Path, &Value) -> Option<T>,
    ) -> IndexMap<String, T> {
        let entries = self.fields(&[name], &file[name]).unwrap_or_default();
        if entries.len() > most {
            self.error::<()>(&[name], format!("has {}; the limit is {most}", entries.len()));
        }
        let read = |(id, entry): (&String, &Value)| {
            let path = [name, id];
            let id = match is_id(id, 32) {
                true => Some(id.clone()),
                false => self.error(
                    &path,
                    "an id is up to 32 small letters, digits and _, starting with a letter",
                ),
            };
            id.zip(if entry.is_object() {
                read(self, path, entry)
            } else {
                self.wrong_type(&path, "an object", entry)
            })
        };
        entries.into_iter().take(most).filter_map(read).collect()
    }

    fn entry(
        &mut self,
        [section, id]: Path,
        entry: &Value,
        text_field: &str,
        most: usize,
    ) -> Option<Entry> {
        let fields: &[&str] = if section == "asks" {
            &["text", "args", "goal", "say", "leave"]
        } else {
            &[text_field, "args"]
        };
        self.0.extend(Problem::misspellings(&[section, id], entry, fields));
        let text = self.text(&[section, id, text_field], &entry[text_field], 1, most);
        let declared = self.fields(&[section, id, "args"], &entry["args"])?;
        let args: Vec<_> = declared
            .iter()
            .map(|(name, kind)| self.arg(&[section, id, "args", name], name, kind))
            .collect();
        if args.len() > 4 {
            return self
                .error(&[section, id, "args"], format!("has {}; the limit is 4", args.len()));
        }
        Some(Entry { text: text?, args: args.into_iter().collect::<Option<_>>()? })
    }

    fn arg(&mut self, path: &[&str], name: &str, kind: &Value) -> Option<(String, ArgKind)> {
        let name = match is_id(name, 16) && name != "me" {
            true => Some(name.to_owned()),
            false => self.error(
                path,
                "a name is up to 16 small letters, digits and _, starting with a letter, and not \
                 `me`",
            ),
        };
        let is_key = |key: &&str| {
            is_shaped(
                key,
                24,
                |c| c.is_ascii_alphabetic(),
                |c| c.is_ascii_alphanumeric() || c == '_',
            )
        };
        let view_key = kind.as_str().and_then(|kind| kind.strip_prefix("view.")).filter(is_key);
        let kind = match (kind, view_key) {
            (_, Some(key)) => Some(ArgKind::View(key.to_owned())),
            (Value::String(kind), _) if kind == "player" => Some(ArgKind::Player),
            (Value::Array(values), _) if !values.is_empty() => self.list(path, values),
            _ => self.error(
                path,
                r#"must be "player", "view.KEY" for a top-level key, or a list of values"#,
            ),
        };
        name.zip(kind)
    }

    fn list(&mut self, path: &[&str], values: &[Value]) -> Option<ArgKind> {
        self.only_first(path, values.len(), 24);
        let mut read = Vec::new();
        for (at, value) in values.iter().take(24).enumerate() {
            let at = at.to_string();
            let path = [path, &[&at]].concat();
            read.push(match value.as_str() {
                Some(text) if read.contains(&Some(text.to_owned())) => {
                    self.error(&path, "this value is given twice")
                }
                Some(text) => self.value(&path, text),
                None => self.wrong_type(&path, "text", value),
            });
        }
        read.into_iter().collect::<Option<_>>().map(ArgKind::OneOf)
    }

    fn goal(&mut self, path: Path, goal: &Value) -> Option<Entry> {
        let goal = self.entry(path, goal, "about", 80)?;
        let takes_player = goal.args.values().any(|kind| *kind == ArgKind::Player);
        match hostile::word_in(path[1])
            .or_else(|| hostile::word_in(&goal.text))
            .filter(|_| takes_player)
        {
            Some(word) => self.error(
                &path,
                format!(
                    "takes a player and says {word:?}; no goal may harm a player, so reword it if \
                     it does not"
                ),
            ),
            None => Some(goal),
        }
    }

    fn line(&mut self, path: Path, line: &Value) -> Option<Entry> {
        let line = self.entry(path, line, "text", 120)?;
        let unknown: Vec<&str> = render::slots(&line.text)
            .filter(|slot| *slot != "me" && !line.args.contains_key(*slot))
            .collect();
        for slot in &unknown {
            self.error::<()>(
                &[path[0], path[1], "text"],
                format!("{{{slot}}} is not one of its arguments"),
            );
        }
        unknown.is_empty().then(|| line.clone())
    }

    fn ask(&mut self, path: Path, ask: &Value, vocabulary: &Vocabulary) -> Option<AskEntry> {
        let entry = self.line(path, ask);
        let goal = self.answer(path, "goal", ask, entry.as_ref(), &vocabulary.goals);
        let say = self.answer(path, "say", ask, entry.as_ref(), &vocabulary.lines);
        let leave = match &ask["leave"] {
            Value::Null => Some(false),
            given => given
                .as_bool()
                .or_else(|| self.wrong_type(&[path[0], path[1], "leave"], "true or false", given)),
        };
        Some(AskEntry { entry: entry?, goal: goal?, say: say?, leave: leave? })
    }

    /// The goal or line that an ask names, if it names one. `None` is an error.
    fn answer(
        &mut self,
        [section, id]: Path,
        field: &str,
        ask: &Value,
        entry: Option<&Entry>,
        known: &IndexMap<String, Entry>,
    ) -> Option<Option<String>> {
        let path = [section, id, field];
        let named = match &ask[field] {
            Value::Null => return Some(None),
            Value::String(named) => named,
            other => return self.wrong_type(&path, "an id", other),
        };
        let Some(answer) = known.get(named) else {
            return self.error(&path, format!("{named:?} is not a valid entry"));
        };
        for (name, kind) in &answer.args {
            let fills = match (entry?.args.get(name), kind) {
                (None, kind) => *kind == ArgKind::Player,
                (Some(ArgKind::OneOf(given)), ArgKind::OneOf(wanted)) => {
                    given.iter().all(|value| wanted.contains(value))
                }
                (Some(given), wanted) => given == wanted,
            };
            if !fills {
                self.0.push(Problem::warning(
                    &path,
                    format!(
                        "{named:?} needs {name:?}, which this ask might not give; declare it in \
                         the ask's `args` with the same values"
                    ),
                ));
            }
        }
        Some(Some(named.clone()))
    }
}

pub(super) fn is_id(text: &str, most: usize) -> bool {
    is_shaped(
        text,
        most,
        |c| c.is_ascii_lowercase(),
        |c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_',
    )
}

fn is_shaped(
    text: &str,
    most: usize,
    first: impl Fn(char) -> bool,
    rest: impl Fn(char) -> bool,
) -> bool {
    text.len() <= most && text.starts_with(first) && text.chars().all(rest)
}
