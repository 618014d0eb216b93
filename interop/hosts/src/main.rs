//! Plays the scenario under the two hosts that need no threads. Built for wasm32, where there is no
//! clock, file or output, it reports by its exit code alone.

use std::process::ExitCode;

use playcall_hosts_scenario::{EXPECTED, HostKind, play};

/// Zero if all is as expected, and else the number of the first line that is not.
fn main() -> ExitCode {
    for host in [HostKind::Pumped, HostKind::Simulated] {
        let played = play(host);
        if played != EXPECTED {
            let same =
                played.lines().zip(EXPECTED.lines()).take_while(|(got, wanted)| got == wanted);
            return ExitCode::from(u8::try_from(same.count() + 1).unwrap_or(u8::MAX));
        }
    }
    ExitCode::SUCCESS
}
