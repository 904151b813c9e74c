//! Each line is a call. A refusal changes nothing, a call that it offers works, and the entries give the plan back.
#![no_main]

use pi_todo_native::api::apply;
use pi_todo_native::call::read;
use pi_todo_native::journal::{Restored, Stored, restore};
use pi_todo_native::json::stringify;
use pi_todo_native::ledger::Ledger;
use pi_todo_native::plan::Plan;
use pi_todo_native::refusal::Refusal;

fn result_on(plan: &Plan, call: &str) -> Option<String> {
    let mut ledger = Ledger::from(Restored::from(plan.clone()));
    apply(&mut ledger, call).ok().map(|applied| applied.text)
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (mut ledger, mut saved) = (Ledger::default(), Vec::new());
    for line in input.lines() {
        let before = ledger.plan().clone();
        // Other extensions get the call as read, and what they hand back is read again.
        if let Ok(call) = read(line) {
            let as_read = stringify(&call);
            assert_eq!(result_on(&before, &as_read), result_on(&before, line), "{as_read}");
        }
        let applied = match apply(&mut ledger, line) {
            Ok(applied) => applied,
            Err(refusal) => {
                assert_eq!(ledger.plan(), &before);
                assert!(!refusal.for_model().contains(char::is_control));
                let Refusal::WithOffer { call, .. } = refusal else { continue };
                apply(&mut ledger, &call).expect(&call)
            }
        };
        saved.extend(applied.entry.map(|entry| Stored::Entry(entry.data.get().to_owned())));
    }
    let restored = restore(saved.into_iter().rev());
    assert_eq!((&restored.plan, restored.flaws.len()), (ledger.plan(), 0));
});
