//! The key by which clients know the server again.

use std::{fs, path::Path, sync::Arc};

use anyhow::Context;
use rcgen::{CertificateParams, KeyPair, PKCS_ED25519};
use rustls::{ServerConfig, pki_types::PrivateKeyDer};
use snake_protocol::Password;
use snake_transport::tls::{self, Fingerprint};
use tokio_rustls::TlsAcceptor;

const FILE: &str = "tls_key.pem";

#[derive(Clone)]
pub struct TlsKey {
    config: Arc<ServerConfig>,
    pub fingerprint: Fingerprint,
}

impl TlsKey {
    /// Made on first start. One that cannot be read is never replaced, since every client would
    /// then be warned of an impostor.
    pub fn load(data_dir: &Path, can_save: bool) -> anyhow::Result<Self> {
        let path = data_dir.join(FILE);
        // The default, P-384, is slow to sign with, and every handshake signs.
        let fresh = KeyPair::generate_for(&PKCS_ED25519)?;
        if can_save {
            snake_cli::create_secret(&path, &fresh.serialize_pem())?;
        } else if !path.exists() {
            return Self::new(&fresh);
        }
        let read = || {
            let bytes = fs::read(&path)?;
            Self::new(&KeyPair::from_pem(&String::from_utf8_lossy(&bytes))?)
        };
        let shown = path.display();
        read().with_context(|| format!("cannot use the key {shown}; restore it or move it away"))
    }

    pub fn acceptor(&self) -> TlsAcceptor {
        self.config.clone().into()
    }

    /// The page and people's own clients send the password itself, and ours sends its hash.
    pub fn accepted_passwords(&self, password: Option<Password>) -> Vec<Password> {
        match password {
            Some(password) => vec![self.fingerprint.hash_password(&password), password],
            None => Vec::new(),
        }
    }

    /// The certificate is only a wrapper for the key, and is made afresh each time.
    fn new(key: &KeyPair) -> anyhow::Result<Self> {
        let certificate = CertificateParams::default().self_signed(key)?;
        let private = PrivateKeyDer::Pkcs8(key.serialize_der().into());
        Ok(Self {
            fingerprint: Fingerprint::of(certificate.der())?,
            config: tls::server_config(certificate.into(), private)?.into(),
        })
    }
}
