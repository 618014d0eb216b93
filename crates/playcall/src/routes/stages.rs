/// A list of names, sorted into a route's three stages.
pub(crate) struct Stages<'a> {
    pub(super) first: Option<&'a str>,
    pub(super) models: Vec<&'a str>,
    pub(super) last: Option<&'a str>,
}

impl<'a> Stages<'a> {
    /// An understudy at the head of the list answers first. One anywhere after a model answers last.
    pub(crate) fn of(
        names: &'a [String],
        is_understudy: impl Fn(&str) -> bool,
    ) -> Result<Self, String> {
        let mut stages = Self { first: None, models: Vec::new(), last: None };
        for name in names {
            if !is_understudy(name) {
                stages.models.push(name);
                continue;
            }
            let stage = if stages.models.is_empty() { &mut stages.first } else { &mut stages.last };
            if stage.replace(name).is_some() {
                return Err(format!(
                    "providers.{name}: another understudy comes before it; a route has one in front \
                     of its models and one behind them, so train one from both's rows"
                ));
            }
        }
        Ok(stages)
    }
}
