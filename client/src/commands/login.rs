//! The questions that a person at a terminal is asked before a server will be used.

use std::io::{self, Write};

use snake_protocol::{Reason, Text};

use crate::{
    link::{Endpoint, Untrusted},
    shell::terminal,
};

const PASSWORD_TRIES: usize = 3;

/// True if it asked for a password, after which signals stay caught.
pub async fn ask_what_is_needed(endpoint: &mut Endpoint) -> anyhow::Result<bool> {
    let may_ask = endpoint.password.is_none();
    let mut tries = 0;
    while let Err(error) = endpoint.check_password().await {
        if let Some(untrusted) = error.downcast_ref::<Untrusted>()
            && let Some(trust) = endpoint.trust()
            && tries == 0
            && is_accepted(untrusted)
        {
            trust.accept(untrusted.key);
            continue;
        }
        let wants_password = snake_cli::refusal_reason(&error) == Some(Reason::Password);
        if !wants_password || !may_ask || tries == PASSWORD_TRIES {
            return Err(error);
        }
        let typed = terminal::read_password(&password_prompt(endpoint, tries)).await?;
        endpoint.password = Some(typed.parse()?);
        tries += 1;
    }
    Ok(tries > 0)
}

fn password_prompt(endpoint: &Endpoint, wrong_tries: usize) -> String {
    let remark = if wrong_tries > 0 {
        "That password is wrong. "
    } else {
        ""
    };
    format!("{remark}Password for {endpoint}: ")
}

fn is_accepted(untrusted: &Untrusted) -> bool {
    if !untrusted.can_be_accepted {
        return false;
    }
    snake_cli::warn(format_args!("Warning: {}.", Text::new(&untrusted.problem)));
    snake_cli::warn(format_args!(
        "Its host can tell you whether the new key is {}",
        untrusted.key
    ));
    let _ = write!(io::stderr(), "Go on? Type yes to accept: ");
    let mut answer = String::new();
    let is_answered = io::stdin().read_line(&mut answer).is_ok();
    is_answered && matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}
