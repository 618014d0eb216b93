//! The library's warnings and progress notes, as plain lines on stderr.

use std::{fmt, io};

use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;

use super::plain;

pub fn send_warnings_to_stderr() {
    let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).event_format(Line);
    let ours = Targets::new().with_target("playcall", Level::INFO);
    _ = tracing_subscriber::registry().with(lines).with(ours).try_init();
}

struct Line;

impl<S, N> FormatEvent<S, N> for Line
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut writer: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        let mut message = String::new();
        context.format_fields(Writer::new(&mut message), event)?;
        let label = if *event.metadata().level() == Level::INFO { "" } else { "warning: " };
        writeln!(writer, "{label}{}", plain(&message))
    }
}
