//! Forcing a character's next answer.

use playcall::history::{ForceFolder, Row};
use playcall::{Force, Pick, Value, json};
use serde::Deserialize;

use super::Line;
use crate::http::Refusal;
use crate::server::Shared;

#[derive(Deserialize)]
pub(super) struct Forced {
    line: Line,
    question: String,
    pick: Pick,
}

#[derive(Deserialize)]
pub(super) struct Withdrawn {
    name: String,
}

/// For whoever made this line's ask.
pub(super) fn force(
    shared: &Shared,
    Forced { line, question, pick }: Forced,
) -> Result<Value, Refusal> {
    if shared.access.is_public {
        return Err(Refusal::forbidden(
            "forcing is for development, and other computers can reach this server",
        ));
    }
    let (request, record) = (Row(&line.row).request(), line.record);
    let mut force = Force::new(question, pick);
    let asked = request.questions().get(&force.question).filter(|_| record.kind == "goals");
    force.gist = asked.and_then(|asked| force.pick.gist(asked)).map(str::to_owned);
    (force.agent, force.scope, force.game) = (record.agent, Some(record.scope), record.game);
    // A change of mind replaces the earlier force, and does not queue behind it.
    let target = |force: &Force| (force.question.clone(), force.agent.clone(), force.scope.clone());
    for (name, _) in
        waiting(shared).into_iter().filter(|(_, earlier)| target(earlier) == target(&force))
    {
        withdraw(shared, Withdrawn { name })?;
    }
    match folder(shared) {
        Some(folder) => _ = folder.add(&force).map_err(Refusal::unavailable)?,
        None => shared.engine.force(force),
    }
    Ok(json!({}))
}

pub(super) fn withdraw(shared: &Shared, Withdrawn { name }: Withdrawn) -> Result<Value, Refusal> {
    if let Some(folder) = folder(shared) {
        folder.remove(&name);
    }
    Ok(json!({}))
}

/// Those that no game has used yet, each with its name.
pub(super) fn waiting(shared: &Shared) -> Vec<(String, Force)> {
    folder(shared).map(|folder| folder.waiting()).unwrap_or_default()
}

fn folder(shared: &Shared) -> Option<ForceFolder> {
    shared.viewer.log.files().last().map(|history| ForceFolder::beside(history))
}
