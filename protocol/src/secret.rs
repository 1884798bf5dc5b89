//! Secrets. They compare in constant time, and `Debug` does not show them.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use crate::{
    invalid::{Invalid, require},
    limits::PASSWORD_BYTES,
};

/// 128 bits that prove a claim: to a seat, to a saved game, or to be a player.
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

impl Eq for Token {}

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
    /// It has no `Display`, so that it cannot be logged by accident.
    pub fn reveal(&self) -> &str {
        &self.0
    }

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

/// What unlocks a protected name: 60 random bits, in Crockford's base 32, which is easy to type.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct NameCode(String);

impl NameCode {
    const ALPHABET: &str = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    const LENGTH: usize = 12;
    const GROUP: usize = 4;

    pub fn from_random(bytes: [u8; Self::LENGTH]) -> Self {
        let alphabet = Self::ALPHABET.as_bytes();
        let symbols = bytes.map(|byte| char::from(alphabet[usize::from(byte) % alphabet.len()]));
        Self::grouped(&symbols)
    }

    fn grouped(symbols: &[char]) -> Self {
        let groups: Vec<String> = symbols.chunks(Self::GROUP).map(String::from_iter).collect();
        Self(groups.join("-"))
    }

    /// It has no `Display`, so that it cannot be logged by accident.
    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl FromStr for NameCode {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let typed = text.chars().filter(|symbol| symbol.is_alphanumeric());
        let symbols: Vec<char> = typed
            .map(|symbol| match symbol.to_ascii_uppercase() {
                'O' => '0',
                'I' | 'L' => '1',
                other => other,
            })
            .collect();
        let is_in_alphabet = symbols.iter().all(|&one| Self::ALPHABET.contains(one));
        require!(
            symbols.len() == Self::LENGTH && is_in_alphabet,
            "a name's code is 12 letters and digits, in three groups of four"
        );
        Ok(Self::grouped(&symbols))
    }
}

impl TryFrom<String> for NameCode {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        text.parse()
    }
}

impl PartialEq for NameCode {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_bytes().ct_eq(other.0.as_bytes()).into()
    }
}

impl fmt::Debug for NameCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("NameCode(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_the_same_however_it_is_typed() {
        let code = NameCode::from_random([0, 1, 1, 10, 31, 32, 255, 9, 18, 19, 20, 21]);
        assert_eq!(code.reveal(), "011A-Z0Z9-JKMN");
        for typed in [
            "011A-Z0Z9-JKMN",
            " oila z0z9 jkmn\r\n",
            "OIL\u{2011}AZOZ9JKMN",
        ] {
            assert_eq!(typed.parse(), Ok(code.clone()), "{typed}");
        }
        for typed in ["", "011A-Z0Z9-JKM", "011A-Z0Z9-JKMNP", "011A-Z0Z9-JKMÜ"] {
            assert!(typed.parse::<NameCode>().is_err(), "{typed}");
        }
        assert_eq!(format!("{code:?}"), "NameCode(..)");
    }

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
