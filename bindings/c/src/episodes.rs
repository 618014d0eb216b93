use std::ffi::c_char;

use crate::boundary::{PlaycallStatus, call, optional_text, returning};
use crate::engine::{ENGINES, PlaycallEngine};

/// Begins the next episode, whose seed playcall_seed then gives. `begun` is false when it is time to
/// exit. There is one episode, unless `playcall practice` or `playcall compare` asks for more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playcall_next_episode(
    engine: *const PlaycallEngine,
    begun: *mut bool,
) -> PlaycallStatus {
    unsafe { returning(begun, || Ok(ENGINES.get(engine)?.next_episode()?.is_some())) }
}

/// Says that part of the episode's score has just been earned: by the character whose requests have
/// this `agent`, or with NULL by all. It is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playcall_reward(
    engine: *const PlaycallEngine,
    amount: f64,
    agent: *const c_char,
) -> PlaycallStatus {
    unsafe { call(|| Ok(ENGINES.get(engine)?.reward(amount, optional_text("agent", agent)?)?)) }
}

/// Gives the episode's score. In every scope, open tickets are cancelled, and draws, reuse and frames
/// start afresh.
#[unsafe(no_mangle)]
pub extern "C" fn playcall_end_episode(
    engine: *const PlaycallEngine,
    score: f64,
) -> PlaycallStatus {
    call(|| Ok(ENGINES.get(engine)?.end_episode(score)?))
}
