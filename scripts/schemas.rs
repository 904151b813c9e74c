//! Prints the JSON Schemas of all that crosses to JavaScript, from which `types.mjs` writes the TypeScript types.

use pi_todo_native::api::Applied;
use pi_todo_native::call::Call;
use pi_todo_native::cli::{Invocation, Printed};
use pi_todo_native::reply::{Declaration, PlanData};
use pi_todo_native::session::{
    AfterStop, AfterTurn, Answer, CheckOutcome, Completion, Effects, HostInfo, MemoPlacement, OldMessages,
    PanelAction, PanelInput, RemovedWork, Settling, StepData, TurnEnd,
};
use pi_todo_native::settings::Settings;
use pi_todo_native::view::Palette;
use schemars::generate::SchemaSettings;
use serde_json::json;

fn main() {
    let mut written = SchemaSettings::draft07().for_serialize().into_generator();
    written.subschema_for::<(Call, Applied, PlanData, StepData, Effects, Declaration, Settings)>();
    written
        .subschema_for::<(Answer, Completion, PanelAction, MemoPlacement, AfterStop, AfterTurn, Printed)>();
    written.subschema_for::<(OldMessages, RemovedWork)>();
    let mut read = SchemaSettings::draft07().for_deserialize().into_generator();
    read.subschema_for::<(HostInfo, CheckOutcome, Settling, TurnEnd, PanelInput, Palette, Invocation)>();

    let mut definitions = written.take_definitions(true);
    definitions.extend(read.take_definitions(true));
    println!("{}", json!({ "definitions": definitions, "settings": Settings::schema() }));
}
