//! Version 1 of the wire, which is frozen: its messages, and how today's become them. It has no
//! records, and anything unknown or left over in a message is an error.
//!
//! A type whose layout is still that of version 1 is shared with version 2. When one grows, its
//! golden bytes will fail, and its old layout is then to be copied here.

mod request;
mod update;

pub use request::{decode_intent, decode_request, encode_intent, encode_request};
pub use update::{decode_update, encode_update};
