//! The cryptography behind every TLS connection: to vendors, the model hub, Redis and servers.

/// Makes ring the process's cryptography for rustls, unless the program has installed its own. Call
/// it before making any client, which would otherwise panic.
///
/// rustls's default, aws-lc, adds a minute and a half of processor time to a first build. What ring
/// lacks is post-quantum key exchange; a program that wants that installs aws-lc first.
pub fn install_cryptography() {
    #[allow(deprecated, reason = "for the lack of post-quantum key exchange")]
    let ring = rustls::crypto::ring::default_provider();
    _ = ring.install_default();
}
