//! Classic: plain Snake.

use super::rules::ModeRules;

#[derive(Clone, Debug)]
pub struct Classic;

impl ModeRules for Classic {
    fn can_be_turn_based(&self) -> bool {
        true
    }
}
