//! A child process, and the socket on which it may talk to us.

use std::io::{self, BufReader, ErrorKind, Read};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use playcall_core::episode::Hello;
use playcall_store::frames;
use process_wrap::std::{ChildWrapper, CommandWrap};
use serde::de::DeserializeOwned;

use crate::Error;

const LOOK_UP_EVERY: Duration = Duration::from_millis(50);
const LOOK_FOR_A_CALLER_EVERY: Duration = Duration::from_millis(1);
const LONGEST_WRITE: Duration = Duration::from_secs(30);

/// It takes its own children with it, however it ends. Ctrl-C does not reach it.
pub(crate) struct Process {
    child: Box<dyn ChildWrapper>,
    listener: TcpListener,
    token: String,
}

/// What came of waiting for a process to connect.
pub(crate) enum Caller {
    Connected(Connection),
    Exited(ExitStatus),
    GivenUpOn,
}

impl Process {
    /// It is told where to connect in the environment's `variable`.
    pub(crate) fn spawn(mut command: Command, variable: &str) -> Result<Self, Error> {
        let listen = || -> io::Result<_> {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
            listener.set_nonblocking(true)?;
            Ok((listener.local_addr()?, listener))
        };
        let (address, listener) = listen().map_err(Error::system("listen on loopback"))?;
        let token = format!("{:032x}", rand::random::<u128>());
        command.env(variable, format!("{address} {token}"));
        let program = command.get_program().display().to_string();
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let unstarted = |cause| Error::BadGame(format!("cannot run {program}: {cause}"));
        Ok(Self { child: command.spawn().map_err(unstarted)?, listener, token })
    }

    pub(crate) fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok()?
    }

    pub(crate) fn wait_for_caller(&mut self, gives_up: &dyn Fn() -> bool) -> Result<Caller, Error> {
        loop {
            if let Ok(mut connection) = self.accept() {
                match connection.receive::<Hello>(&mut || gives_up()) {
                    Ok((hello, _)) if hello.token != self.token => {}
                    Ok((hello, _)) if hello.version != Hello::VERSION => {
                        let problem = "the game is built with a release of Playcall that this \
                                       command cannot talk to; use the same one for both";
                        return Err(Error::BadGame(problem.to_owned()));
                    }
                    Ok(_) => return Ok(Caller::Connected(connection)),
                    Err(_) => {}
                }
            }
            if let Some(status) = self.exit_status() {
                return Ok(Caller::Exited(status));
            }
            if gives_up() {
                return Ok(Caller::GivenUpOn);
            }
            thread::sleep(LOOK_FOR_A_CALLER_EVERY);
        }
    }

    fn accept(&self) -> io::Result<Connection> {
        let (stream, _) = self.listener.accept()?;
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(LOOK_UP_EVERY))?;
        stream.set_write_timeout(Some(LONGEST_WRITE))?;
        Ok(Connection(BufReader::with_capacity(64 * 1024, stream)))
    }

    /// Gives it so long to exit by itself. Close its connections first.
    pub(crate) fn let_exit(mut self, time: Duration) {
        let started = Instant::now();
        while self.exit_status().is_none() && started.elapsed() < time {
            thread::sleep(LOOK_FOR_A_CALLER_EVERY);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.start_kill();
        _ = self.child.wait();
    }
}

pub(crate) struct Connection(BufReader<TcpStream>);

impl Connection {
    pub(crate) fn send(&mut self, message: &impl serde::Serialize) -> io::Result<()> {
        frames::write(self.0.get_mut(), message)
    }

    /// Returns a message and its length. After a failure, or giving up, it is of no more use.
    pub(crate) fn receive<T: DeserializeOwned>(
        &mut self,
        gives_up: &mut dyn FnMut() -> bool,
    ) -> io::Result<(T, usize)> {
        frames::read(&mut Waiting { stream: &mut self.0, gives_up })
    }
}

/// A stream whose reads wait for as long as it takes, unless the reader gives up.
struct Waiting<'a> {
    stream: &'a mut BufReader<TcpStream>,
    gives_up: &'a mut dyn FnMut() -> bool,
}

impl Read for Waiting<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if self.stream.buffer().is_empty() && (self.gives_up)() {
                return Err(ErrorKind::TimedOut.into());
            }
            match self.stream.read(buffer) {
                Err(cause)
                    if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                read => return read,
            }
        }
    }
}
