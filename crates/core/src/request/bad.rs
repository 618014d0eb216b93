use std::fmt;

/// Why a request cannot be asked, and the field at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadRequest {
    /// Which of a list's requests it is, counted from 1, where a line number would not tell.
    item: Option<usize>,
    path: Vec<String>,
    problem: String,
}

impl BadRequest {
    /// A problem with the request as a whole.
    pub fn new(problem: impl Into<String>) -> Self {
        Self { item: None, path: Vec::new(), problem: problem.into() }
    }

    /// Places the problem inside `field`. Call it from the inside out.
    #[must_use]
    pub fn within(mut self, field: impl ToString) -> Self {
        self.path.insert(0, field.to_string());
        self
    }

    /// Undoes [`within`](Self::within), for a problem in a file that holds only `field`.
    #[must_use]
    pub fn outside(mut self, field: &str) -> Self {
        if self.path.first().is_some_and(|first| first == field) {
            self.path.remove(0);
        }
        self
    }

    pub(super) fn in_item(self, item: Option<usize>) -> Self {
        Self { item, ..self }
    }

    /// For a problem in a whole list of requests, where a bare place would read as a stray number.
    pub(super) fn in_a_list(mut self) -> Self {
        if let [place] = &self.path[..]
            && let Ok(place) = place.parse::<usize>()
        {
            self.path.clear();
            self.item = Some(place + 1);
        }
        self
    }

    /// Places the problem inside the question called `id`.
    #[must_use]
    pub fn in_question(self, id: &str) -> Self {
        self.within(id).within("questions")
    }

    /// The keys and array positions that lead from the top of the request to the fault.
    pub fn path(&self) -> &[String] {
        &self.path
    }
}

impl fmt::Display for BadRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST_PATH_SHOWN: usize = 8;
        if let Some(item) = self.item {
            write!(f, "item {item}: ")?;
        }
        match self.path.split_at_checked(LONGEST_PATH_SHOWN) {
            Some((start, [_, ..])) => write!(f, "{}…: ", start.join("."))?,
            _ if self.path.is_empty() => {}
            _ => write!(f, "{}: ", self.path.join("."))?,
        }
        f.write_str(&self.problem)
    }
}

impl std::error::Error for BadRequest {}
