//! A server's key, by which clients know it again.

use rcgen::KeyPair;
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};
use rustls::server::ParsedCertificate;

/// The private key with which a server signs its handshakes.
pub struct ServerKey(KeyPair);

impl ServerKey {
    pub fn generate() -> ServerKey {
        ServerKey(KeyPair::generate().expect("the system has randomness"))
    }

    pub fn from_pkcs8(bytes: &[u8]) -> Result<ServerKey, rcgen::Error> {
        KeyPair::try_from(bytes).map(ServerKey)
    }

    pub fn to_pkcs8(&self) -> Vec<u8> {
        self.0.serialize_der()
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let (certificate, _) = self.self_signed_certificate();
        Fingerprint::of(&certificate).expect("it was just made")
    }

    pub(super) fn self_signed_certificate(&self) -> (CertificateDer<'static>, PrivatePkcs8KeyDer<'static>) {
        let parameters =
            rcgen::CertificateParams::new([super::quic_config::NAME.to_owned()]).expect("the name is valid");
        let certificate = parameters.self_signed(&self.0).expect("the key signs");
        (certificate.into(), self.to_pkcs8().into())
    }
}

/// The first 128 bits of the SHA-256 of a public key, in groups that people can compare.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Fingerprint(String);

impl Fingerprint {
    pub(super) fn of(certificate: &CertificateDer) -> Option<Fingerprint> {
        let public_key = ParsedCertificate::try_from(certificate).ok()?.subject_public_key_info();
        let digest = ring::digest::digest(&ring::digest::SHA256, &public_key);
        let groups: Vec<String> =
            digest.as_ref()[..16].chunks(2).map(|pair| format!("{:02x}{:02x}", pair[0], pair[1])).collect();
        Some(Fingerprint(groups.join("-")))
    }
}

impl std::fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}
