//! The socket on which a game talks to the `practice` or `compare` that started it.

use std::io::{self, BufReader, BufWriter, Write};
use std::net::{SocketAddr, TcpStream};

use playcall_core::episode::{Batch, Event, Hello};
use playcall_store::frames;

pub(crate) struct Connection {
    reader: BufReader<TcpStream>,
    writer: BufWriter<TcpStream>,
}

impl Connection {
    /// `invitation` is an address on loopback, a space and a token.
    pub(crate) fn open(invitation: &str) -> io::Result<Self> {
        let (address, token) = invitation.split_once(' ').unwrap_or_default();
        let address = address.parse().ok().filter(|at: &SocketAddr| at.ip().is_loopback());
        let address = address.ok_or_else(|| io::Error::other("its address is not on loopback"))?;
        let mut stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        frames::write(&mut stream, &Hello { version: Hello::VERSION, token: token.to_owned() })?;
        Ok(Self {
            reader: BufReader::new(stream.try_clone()?),
            writer: BufWriter::with_capacity(64 * 1024, stream),
        })
    }

    /// Blocks for the next, and fails once there are to be no more.
    pub(crate) fn receive(&mut self) -> io::Result<Batch> {
        Ok(frames::read(&mut self.reader)?.0)
    }

    /// A failure is left for `receive` to find, so that the game plays its episode out.
    pub(crate) fn send(&mut self, event: &Event) {
        _ = frames::write(&mut self.writer, event);
    }

    pub(crate) fn flush(&mut self) {
        _ = self.writer.flush();
    }
}
