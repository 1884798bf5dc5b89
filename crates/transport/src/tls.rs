//! TLS 1.3, for a server that is known by its key, as in ssh, and not by an authority's word.

use std::{
    fmt, io,
    num::NonZeroU32,
    str::FromStr,
    sync::{Arc, LazyLock, OnceLock},
};

use ring::pbkdf2::{self, PBKDF2_HMAC_SHA256};
use rustls::{
    ClientConfig, DigitallySignedStruct, NamedGroup, PeerIncompatible, ServerConfig,
    SignatureScheme,
    client::{
        Resumption,
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    },
    crypto::{CryptoProvider, verify_tls13_signature},
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime},
    server::ParsedCertificate,
    version::TLS13,
};
use snake_protocol::{Invalid, Password};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::TlsConnector;
use tokio_util::io::InspectReader;

/// Every TLS connection starts with this, and no plain one does: there it would begin a length.
pub const FIRST_BYTE: u8 = 0x16;
const FINGERPRINT_PREFIX: &str = "sha256:";
/// Enough for a greeting with a refusal in it.
const MAX_OTHER_BYTES: usize = 1024;
const PASSWORD_HASH_ROUNDS: NonZeroU32 = NonZeroU32::new(600_000).expect("it is not 0");

#[expect(
    deprecated,
    reason = "the provider that replaces it needs cmake to build"
)]
pub static PROVIDER: LazyLock<Arc<CryptoProvider>> =
    LazyLock::new(|| Arc::new(rustls::crypto::ring::default_provider()));

/// Given a choice, a server picks P-384 whatever the order, at several times the cost to its ticks.
fn with_only_x25519() -> Arc<CryptoProvider> {
    let mut provider = CryptoProvider::clone(&PROVIDER);
    provider
        .kx_groups
        .retain(|group| group.name() == NamedGroup::X25519);
    Arc::new(provider)
}

static CONNECTOR: LazyLock<TlsConnector> = LazyLock::new(|| {
    let mut config = ClientConfig::builder_with_provider(with_only_x25519())
        .with_protocol_versions(&[&TLS13])
        .expect("the provider has TLS 1.3")
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(AnyKey))
        .with_no_client_auth();
    config.enable_sni = false;
    config.resumption = Resumption::disabled();
    Arc::new(config).into()
});

/// The SHA-256 of a public key. That of the certificate would change whenever it was signed again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint([u8; 32]);

impl Fingerprint {
    pub fn of(certificate: &CertificateDer) -> Result<Self, rustls::Error> {
        let key = ParsedCertificate::try_from(certificate)?.subject_public_key_info();
        let digest = ring::digest::digest(&ring::digest::SHA256, &key);
        Ok(Self(digest.as_ref().try_into().expect("it has 32 bytes")))
    }

    /// What a client sends in place of a password to the server that has this key. It opens no other
    /// server, and the password is slow to guess from it.
    pub fn hash_password(self, password: &Password) -> Password {
        let mut hash = [0; 32];
        let secret = password.reveal().as_bytes();
        pbkdf2::derive(
            PBKDF2_HMAC_SHA256,
            PASSWORD_HASH_ROUNDS,
            &self.0,
            secret,
            &mut hash,
        );
        hex::encode(hash).parse().expect("64 digits are a password")
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{FINGERPRINT_PREFIX}{}", hex::encode(self.0))
    }
}

impl FromStr for Fingerprint {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let text = text.to_lowercase().replace(char::is_whitespace, "");
        let digits = text.trim_start_matches(FINGERPRINT_PREFIX).replace(':', "");
        let mut bytes = [0; 32];
        hex::decode_to_slice(digits, &mut bytes).map_err(|_| {
            Invalid("a fingerprint is the 64 digits that snake-server prints as its TLS key".into())
        })?;
        Ok(Self(bytes))
    }
}

pub fn server_config(
    certificate: CertificateDer<'static>,
    key: PrivateKeyDer<'static>,
) -> Result<ServerConfig, rustls::Error> {
    let mut config = ServerConfig::builder_with_provider(with_only_x25519())
        .with_protocol_versions(&[&TLS13])?
        .with_no_client_auth()
        .with_single_cert(vec![certificate], key)?;
    config.send_tls13_tickets = 0;
    Ok(config)
}

pub enum ConnectError {
    /// The peer answered with these bytes, which are not TLS.
    NotTls(Vec<u8>),
    Failed(io::Error),
}

/// The peer has proved that it holds the key. Whether that is the right key is for the caller to
/// judge, before it sends anything.
pub async fn connect<S: AsyncRead + AsyncWrite + Unpin>(
    stream: S,
) -> Result<(impl AsyncRead + AsyncWrite + Unpin, Fingerprint), ConnectError> {
    let first_read = Arc::new(OnceLock::new());
    let noted = first_read.clone();
    let stream = InspectReader::new(stream, move |bytes: &[u8]| {
        noted.get_or_init(|| bytes[..bytes.len().min(MAX_OTHER_BYTES)].to_vec());
    });
    let name = ServerName::try_from("snake").expect("it is a valid name");
    let stream = match CONNECTOR.connect(name, stream).await {
        Ok(stream) => stream,
        Err(error) => {
            return Err(match first_read.get() {
                Some(bytes) if bytes.first().is_some_and(|&byte| byte != FIRST_BYTE) => {
                    ConnectError::NotTls(bytes.clone())
                }
                _ => ConnectError::Failed(error),
            });
        }
    };
    let (_, session) = stream.get_ref();
    let certificate = session.peer_certificates().and_then(<[_]>::first);
    let key = certificate
        .ok_or(rustls::Error::NoCertificatesPresented)
        .and_then(Fingerprint::of)
        .map_err(|error| ConnectError::Failed(io::Error::other(error)))?;
    Ok((stream, key))
}

/// Takes any certificate, but only from a peer that can sign with its key.
#[derive(Debug)]
struct AnyKey;

impl ServerCertVerifier for AnyKey {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Err(PeerIncompatible::Tls12NotOffered.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &PROVIDER.signature_verification_algorithms;
        verify_tls13_signature(message, certificate, signature, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        PROVIDER
            .signature_verification_algorithms
            .supported_schemes()
    }
}

#[cfg(test)]
mod tests {
    use rcgen::{CertifiedKey, KeyPair, generate_simple_self_signed};
    use rustls::sign::SingleCertAndKey;
    use tokio_rustls::TlsAcceptor;

    use super::*;

    fn identity() -> CertifiedKey<KeyPair> {
        generate_simple_self_signed([]).unwrap()
    }

    /// The server shows this certificate and signs with that key.
    async fn handshake(
        certificate: &CertificateDer<'static>,
        key: &KeyPair,
    ) -> Option<Fingerprint> {
        let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
        let key = PROVIDER.key_provider.load_private_key(key).unwrap();
        let shown = rustls::sign::CertifiedKey::new(vec![certificate.clone()], key);
        let config = ServerConfig::builder_with_provider(PROVIDER.clone())
            .with_protocol_versions(&[&TLS13])
            .unwrap()
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(SingleCertAndKey::from(shown)));
        let (near, far) = tokio::io::duplex(1 << 16);
        let accept = TlsAcceptor::from(Arc::new(config)).accept(far);
        let (connected, _accepted) = tokio::join!(connect(near), accept);
        connected.ok().map(|(_, fingerprint)| fingerprint)
    }

    #[tokio::test]
    async fn a_copy_of_the_certificate_is_no_use_without_its_key() {
        let real = identity();
        let certificate = real.cert.der();
        let expected = Fingerprint::of(certificate).ok();
        assert_eq!(handshake(certificate, &real.signing_key).await, expected);
        assert_eq!(handshake(certificate, &identity().signing_key).await, None);
    }

    #[tokio::test]
    async fn a_handshake_is_one_round_trip_with_x25519() {
        let CertifiedKey { cert, signing_key } = identity();
        let key = PrivateKeyDer::Pkcs8(signing_key.serialize_der().into());
        let config = server_config(cert.into(), key).unwrap();
        let (near, far) = tokio::io::duplex(1 << 16);
        let accept = TlsAcceptor::from(Arc::new(config)).accept(far);
        let (_connected, accepted) = tokio::join!(connect(near), accept);
        let (_, session) = accepted.unwrap().into_inner();
        assert_eq!(session.handshake_kind(), Some(rustls::HandshakeKind::Full));
        let group = session.negotiated_key_exchange_group().unwrap();
        assert_eq!(group.name(), NamedGroup::X25519);
    }

    /// The expected value is from Python's `hashlib.pbkdf2_hmac`.
    #[test]
    fn a_password_is_hashed_as_the_manual_says() {
        let hash = Fingerprint([0xab; 32]).hash_password(&"sesame".parse().unwrap());
        assert_eq!(
            hash.reveal(),
            "078f09fd6da4b2e542f59f4175956b3f0dd3889bc90b0b3d6649e7a02639c518"
        );
    }

    #[test]
    fn a_fingerprint_is_read_however_it_was_copied() {
        let fingerprint = Fingerprint([0xab; 32]);
        let shouted = fingerprint.to_string().to_uppercase();
        for text in [
            format!(" {shouted}\r\n"),
            "ab".repeat(32),
            ["AB"; 32].join(":"),
        ] {
            assert_eq!(text.parse(), Ok(fingerprint));
        }
        assert!("ab".repeat(31).parse::<Fingerprint>().is_err());
    }
}
