//! rustls takes the cipher that the client asks for first, which is TLS_CIPHER.

use std::env;
use std::error::Error;

use rustls::crypto::ring;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::ServerConfig;

pub fn config() -> Result<ServerConfig, Box<dyn Error>> {
    let certificate = CertificateDer::from_pem_file(env::var("TLS_CERT")?)?;
    let key = PrivateKeyDer::from_pem_file(env::var("TLS_KEY")?)?;
    #[expect(
        deprecated,
        reason = "it lacks only key exchanges that are not offered"
    )]
    let provider = ring::default_provider().into();
    Ok(ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(vec![certificate], key)?)
}
