//! An understudy taught by a script: a guard flees when hurt, and it is a toss-up at 40 to 59.

mod answering;
mod correcting;
mod eval;
mod explaining;
mod training;
mod trust;

use std::sync::LazyLock;

use playcall::understudy::{Lessons, Understudy};
use playcall::{Config, Question, Questions, Untyped, Value, json};

fn tactic() -> Questions {
    Questions::new()
        .with("tactic", Question::choice("What now?", [("fight", "Attack"), ("flee", "Run")]))
}

fn guard(health: u64) -> Untyped {
    Untyped::new(&json!({"guard": {"health": health}}), &tactic())
}

fn case(n: u64) -> Value {
    let health = n * 37 % 100;
    let flees =
        if (40..60).contains(&health) { (n / 100 + health).is_multiple_of(2) } else { health < 40 };
    json!({
        "run": n / 200,
        "state": {"guard": {"health": health}},
        "questions": tactic(),
        "expect": {"tactic": if flees { "flee" } else { "fight" }},
    })
}

fn lessons(rows: impl IntoIterator<Item = Value>) -> Lessons {
    let mut lessons = Config::shipped().lessons();
    rows.into_iter().for_each(|row| lessons.add(&row).unwrap());
    lessons
}

static TRAINED: LazyLock<Understudy> =
    LazyLock::new(|| lessons((0..1000).map(case)).train(0, |_| {}).unwrap().0);
