//! Secrets. They compare in constant time, and `Debug` does not show them.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use crate::{
    invalid::{Invalid, require},
    limits::PASSWORD_BYTES,
};

/// 128 random bits that prove a claim to a seat or to a saved game.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Token(pub [u8; 16]);

impl Token {
    pub fn to_hex(self) -> String {
        format!("{:032x}", u128::from_be_bytes(self.0))
    }

    pub fn from_hex(text: &str) -> Option<Self> {
        if text.len() != 32 {
            return None;
        }
        let number = u128::from_str_radix(text, 16).ok()?;
        Some(Self(number.to_be_bytes()))
    }
}

impl PartialEq for Token {
    fn eq(&self, other: &Self) -> bool {
        self.0.ct_eq(&other.0).into()
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}

/// A server's password, without the spaces and line ends that come with pasting one.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Password(String);

impl Password {
    /// The same size for every password, so that a comparison does not give away the length.
    fn padded(&self) -> [u8; PASSWORD_BYTES] {
        const NEVER_IN_UTF8: u8 = 0xff;
        let mut bytes = [NEVER_IN_UTF8; PASSWORD_BYTES];
        bytes[..self.0.len()].copy_from_slice(self.0.as_bytes());
        bytes
    }
}

impl FromStr for Password {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let text = text.trim();
        require!(
            (1..=PASSWORD_BYTES).contains(&text.len()),
            "a password is 1 to {PASSWORD_BYTES} bytes long"
        );
        Ok(Self(text.into()))
    }
}

impl TryFrom<String> for Password {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        text.parse()
    }
}

impl PartialEq for Password {
    fn eq(&self, other: &Self) -> bool {
        self.padded().ct_eq(&other.padded()).into()
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Password(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passwords_match_exactly_but_for_outer_space() {
        let password = |text: &str| text.parse::<Password>();
        assert_eq!(password("sesame"), password(" sesame\r\n"));
        for other in ["Sesame", "sesam", "sesame\0"] {
            assert_ne!(password("sesame"), password(other));
        }
        assert!(password(&"x".repeat(128)).is_ok() && password(&"x".repeat(129)).is_err());
        assert_eq!(format!("{:?}", password("sesame")), "Ok(Password(..))");
    }
}
