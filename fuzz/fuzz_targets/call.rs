//! Each line is a call. A refusal changes nothing, a call that it offers works, and the entries give the plan back.
#![no_main]

use pi_todo_native::journal::{Kind, restore};
use pi_todo_native::ledger::Ledger;
use pi_todo_native::refusal::Refusal;
use pi_todo_native::reply::Audience;
use pi_todo_native::request::read;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (mut ledger, mut saved) = (Ledger::default(), Vec::new());
    let mut run = |ledger: &mut Ledger, call: &str| {
        Ok::<_, Refusal>(ledger.run(read(call)?.1, &mut saved)?.text(&ledger.plan))
    };
    for call in input.lines() {
        let before = ledger.plan.clone();
        let Err(refusal) = run(&mut ledger, call) else { continue };
        assert_eq!(ledger.plan, before);
        assert!(!refusal.text(Audience::Model).contains(char::is_control));
        if let Refusal::Completed { offer, .. } | Refusal::LeftOut { offer, .. } | Refusal::Rule { offer, .. } =
            refusal
            && let Some(offer) = offer
        {
            run(&mut ledger, &offer).expect(&offer);
        }
    }
    let restored = restore(&Vec::from_iter(saved.into_iter().map(|data| (Kind::Plan, data))));
    assert_eq!((restored.plan, restored.flaws.len()), (ledger.plan, 0));
});
