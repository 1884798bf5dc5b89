//! A long piece of state as the bytes in which it differs from the last message of its kind. Being
//! bytes, a patch goes on working when records gain fields.

use std::collections::BTreeMap;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::splice::{self, Pairing, Splice, Splicer};
use crate::{
    codec::decode_prefix,
    invalid::{Invalid, require},
    limits::MAX_TO_CLIENT,
    record,
    seat::Seat,
};

// The numbers of these updates on the wire.
const ROSTER: u8 = 6;
const TALLIES: u8 = 17;
const MATCH: u8 = 18;
const PATCH: u8 = 30;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patch {
    /// The number of the update that it patches.
    pub kind: u8,
    pub splices: Vec<Splice<u8>>,
}

/// Part of a message: one seat's record, or else whatever is before the records.
struct Piece<'a> {
    seat: Option<Seat>,
    bytes: &'a [u8],
}

impl Patch {
    /// From two messages of one kind, without their lengths. None for a kind that is never patched.
    pub fn between(old: &[u8], new: &[u8]) -> Option<Self> {
        let old_pieces = pieces(old)?;
        let new_pieces = pieces(new)?;
        let mut splicer = Splicer::new();
        for pairing in splice::pair_up(&old_pieces, &new_pieces, |piece| piece.seat) {
            match pairing {
                Pairing::OnlyOld(piece) => splicer.replace(piece.bytes.len(), &[]),
                Pairing::OnlyNew(piece) => splicer.replace(0, piece.bytes),
                Pairing::Both(old, new) => replace_middle(&mut splicer, old.bytes, new.bytes),
            }
        }
        Some(Self {
            kind: *new.first()?,
            splices: splicer.finish(),
        })
    }
}

fn pieces(message: &[u8]) -> Option<Vec<Piece<'_>>> {
    let header_length = match *message.first()? {
        ROSTER | TALLIES => decode_prefix::<(u8, u32)>(message).ok()?.1,
        MATCH => message.len(),
        _ => return None,
    };
    let (bytes, mut rest) = message.split_at(header_length);
    let mut pieces = vec![Piece { seat: None, bytes }];
    while !rest.is_empty() {
        let (length, length_bytes) = decode_prefix::<usize>(rest).ok()?;
        let (seat, _) = decode_prefix(&rest[length_bytes..]).ok()?;
        pieces.push(Piece {
            seat: Some(seat),
            bytes: rest.split_off(..length_bytes + length)?,
        });
    }
    Some(pieces)
}

/// Keeps what the two have in common at either end.
fn replace_middle(splicer: &mut Splicer<u8>, old: &[u8], new: &[u8]) {
    let is_same = |(old, new): &(&u8, &u8)| old == new;
    let start = old.iter().zip(new).take_while(is_same).count();
    let old = &old[start..];
    let new = &new[start..];
    let from_end = old.iter().rev().zip(new.iter().rev());
    let end = from_end.take_while(is_same).count();
    splicer.keep(start);
    splicer.replace(old.len() - end, &new[..new.len() - end]);
    splicer.keep(end);
}

/// The reader's half. It keeps the last message of each kind that can be patched.
#[derive(Default)]
pub struct Patcher {
    last: BTreeMap<u8, Bytes>,
}

impl Patcher {
    /// The message that a patch stands for. Any other message is itself.
    pub fn expand<'a>(&'a mut self, message: &'a [u8]) -> Result<&'a [u8], Invalid> {
        let (kind, whole) = match message {
            [PATCH, fields @ ..] => {
                let patch: Patch = record::decode(fields)?;
                (patch.kind, self.apply(&patch)?.into())
            }
            [kind @ (ROSTER | TALLIES | MATCH), ..] => (*kind, Bytes::copy_from_slice(message)),
            _ => return Ok(message),
        };
        self.last.insert(kind, whole);
        Ok(&self.last[&kind])
    }

    fn apply(&self, patch: &Patch) -> Result<Vec<u8>, Invalid> {
        let Some(old) = self.last.get(&patch.kind) else {
            return Err(Invalid("a patch came before what it patches".into()));
        };
        let new = splice::apply(old, &patch.splices, Clone::clone)?;
        require!(
            new.len() <= MAX_TO_CLIENT,
            "a patch makes a message of over {MAX_TO_CLIENT} bytes"
        );
        Ok(new)
    }
}
