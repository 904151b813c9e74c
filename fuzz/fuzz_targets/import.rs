//! Any file imports or is refused, and what was imported survives export and import.
#![no_main]

use pi_todo_native::markdown::{export, import};
use pi_todo_native::plan::{Draft, Plan};

/// The file as it is exported again.
fn round_trip(text: &str) -> Option<String> {
    let mut plan = Plan::default();
    let mut draft = Draft::new(&mut plan);
    import(text, &mut draft).ok().map(|()| export(&draft))
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    // The first trip may still renumber, where a heading comes twice.
    if let Some(first) = round_trip(input) {
        let second = round_trip(&first).expect(&first);
        assert_eq!(round_trip(&second).as_ref(), Some(&second));
        assert_eq!(first.lines().count(), second.lines().count());
    }
});
