//! The page's form for a room's settings. The server works it out, so the page knows no setting's
//! choices or limits.

use axum::{Json, extract::Query, http::StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};
use snake_protocol::{
    RoomOptions, Settings,
    settings::{GUEST_ROOM, HOST_ROOM, SETTINGS, Setting, SettingsForm},
};

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum RoomKind {
    #[default]
    New,
    Open,
    Main,
    Solo,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FormRequest {
    room: RoomKind,
    /// What has been chosen so far: [`RoomOptions`] as JSON.
    wanted: Option<String>,
    seats_taken: u16,
    /// One more choice: a setting's name, and a value for it.
    setting: Option<String>,
    value: String,
}

/// Answers with the rows to show, the options that they come to, and `wanted` for the next request.
pub async fn describe(Query(request): Query<FormRequest>) -> Result<Json<Value>, StatusCode> {
    let (form, note) = fill_in(request).ok_or(StatusCode::BAD_REQUEST)?;
    let rows = SettingsForm::rows_for(&form.settings());
    Ok(Json(json!({
        "rows": rows.iter().map(|row| describe_row(&form, row)).collect::<Value>(),
        "note": note,
        "options": form.options(),
        "wanted": RoomOptions::from(form.wanted),
    })))
}

/// The form, and any note on the choice. None for a request that the page would not make.
fn fill_in(request: FormRequest) -> Option<(SettingsForm, Option<String>)> {
    let wanted: RoomOptions =
        serde_json::from_str(request.wanted.as_deref().unwrap_or("{}")).ok()?;
    let wanted = wanted.applied_to(&Settings::default());
    let mut form = match request.room {
        RoomKind::New => SettingsForm::for_new_room(wanted, &GUEST_ROOM),
        RoomKind::Solo => {
            // The seats are the server's to count, and must not stand in the way of any bots.
            let solo = Settings {
                solo: true,
                seats: u16::MAX,
                ..wanted
            };
            SettingsForm::for_new_room(solo, &GUEST_ROOM)
        }
        RoomKind::Open => SettingsForm::for_open_room(wanted, &GUEST_ROOM),
        RoomKind::Main => SettingsForm::for_open_room(wanted, &HOST_ROOM),
    };
    form.seats_taken = request.seats_taken;
    let mut note = None;
    if let Some(name) = request.setting {
        let setting = SETTINGS.iter().find(|setting| setting.name == name)?;
        note = form.choose(setting, &request.value).ok()?;
    }
    Some((form, note))
}

fn describe_row(form: &SettingsForm, setting: &Setting) -> Value {
    let choices = form.choices(setting).into_iter();
    let choices = choices.map(|choice| json!({"value": choice.text, "phrase": choice.phrase}));
    json!({
        "name": setting.name,
        "label": setting.label,
        "phrase": (setting.phrase)(&form.settings()),
        "choices": choices.collect::<Value>(),
    })
}
