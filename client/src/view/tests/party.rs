//! Gold, fangs and bites can be read from the screen alone, with no colour.

use super::*;

/// Ada has a fang, gold is lying about, and bob has just bitten off his own tail.
fn bite(theme: Theme) -> App {
    let mut ada = snake(1, "ada", json!([[4, 2], [3, 2], [3, 3]]), 1);
    ada["fang"] = json!(true);
    let long_rival = snake(2, "bob", json!([[7, 5], [6, 5], [5, 5], [4, 5], [3, 5]]), 0);
    let before = json!({"tick": 8, "party": true, "snakes": [ada, long_rival]});
    let after = json!({
        "party": true, "snakes": [ada, rival()], "gold": [[9, 3]],
        "bites": [{"id": 2, "by": 2, "at": [5, 5], "lost": 2}],
    });
    app(theme, &[before, after])
}

#[test]
fn gold_a_fang_and_a_bite_in_each_theme() {
    for &theme in Theme::VARIANTS.iter().filter(|&&one| one != Theme::Smooth) {
        insta::assert_snapshot!(theme.to_string(), text(bite(theme)));
    }
}
