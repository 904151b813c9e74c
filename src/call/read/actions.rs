//! Which fields each action takes, and what it makes of them.

use super::Result;
use super::edit::{DEPENDENCY_KEYS, NAME, PLACE_KEYS, Target, Targets, take_fields, take_note, take_place};
use super::object::Object;
use super::raw::{Raw, Shape};
use super::spelling::{Key, Verb, bare};
use super::tasks::{NewTask, Phases, TodoTree, settle_zero_label};
use super::value::Subject;
use crate::call::{Action, Call, Edit, Fault, Fields, Malformed, NewPhase, Todo};
use crate::plan::{Status, TaskId};
use crate::text::Line;

const NEW_TASKS: &[Key] = &[Key::Phases, Key::Tasks];
const BATCH: &[Key] = &[Key::Transitions, Key::Start, Key::Done];
/// With `DEPENDENCY_KEYS`, what can be said of a task beside its subject and status.
const VALUES: &[Key] = &[
    Key::Description,
    Key::Details,
    Key::ActiveForm,
    Key::Note,
    Key::Check,
    Key::Parent,
    Key::Before,
    Key::After,
    Key::Owner,
    Key::Metadata,
];

pub fn read_call(mut object: Object) -> Result<Call> {
    object.ignore(&[Key::Explanation]);
    settle_list_key(&mut object);
    let given: Option<Verb> = object.optional(&[Key::Action])?;
    let verb = match given {
        Some(verb) => verb,
        None => infer_action(&object)?.into(),
    };
    let Some(mut call) = interpret(verb, &mut object)? else {
        // These were not reached, so what is wrong is what the call lacks.
        for keys in [&[Key::Status, Key::Phase], VALUES, &DEPENDENCY_KEYS] {
            object.ignore(keys);
        }
        if verb.action != Action::Update {
            object.ignore(BATCH);
        }
        object.finish(Some(verb.action))?;
        return Err(Fault::Needs { action: verb.action, takes: object.asked() }.into());
    };
    object.finish(Some(verb.action))?;
    call.if_idle |= given.is_none() && call.action == Action::Set;
    Ok(call)
}

/// `list` is phases where its items have tasks of their own, and else tasks.
fn settle_list_key(object: &mut Object) {
    let budget = object.budget;
    let mut starts_with_phase = |raw: Raw| match raw.shape()? {
        Shape::List(items) if !items.is_empty() => Ok(Object::open(items[0], budget)?.has(&[Key::Tasks])),
        _ => Ok(false),
    };
    let has_phases = object.peek(Key::List).any(|raw| raw.decoded(&mut starts_with_phase).unwrap_or(false));
    object.rekey(Key::List, if has_phases { Key::Phases } else { Key::Tasks });
}

/// The only action that fits the fields.
fn infer_action(object: &Object) -> Result<Action> {
    let has_status = object.has(&[Key::Status]);
    if object.has(&[Key::Todos]) {
        return Ok(Action::Update);
    }
    if object.has(NEW_TASKS) {
        let has_place = object.has(&PLACE_KEYS);
        return Ok(if has_place { Action::Add } else { Action::Set });
    }
    if object.has(BATCH) || (object.has(&[Key::Task]) && has_status) {
        return Ok(Action::Transition);
    }
    if object.has(&[Key::Id]) {
        let changes =
            has_status || object.has(VALUES) || object.has(&DEPENDENCY_KEYS) || object.has(&[Key::Subject]);
        return if changes { Ok(Action::Update) } else { Err(Fault::NoAction.into()) };
    }
    if object.has(&[Key::Subject]) && object.peek(Key::Status).all(|raw| raw.is_filler(Some(Key::Status))) {
        return Ok(Action::Create);
    }
    if object.has(&[Key::Phase, Key::IncludeDeleted, Key::Offset]) && !object.has(NAME) {
        return Ok(Action::View);
    }
    if object.has_empty_list(Key::Todos) {
        return Ok(Action::Update);
    }
    Err(Fault::NoAction.into())
}

/// `None` when the action lacks what it needs.
fn interpret(verb: Verb, object: &mut Object) -> Result<Option<Call>> {
    let call = match verb.action {
        Action::View | Action::List => return view(verb.action, object).map(Some),
        Action::Get => return get(object),
        Action::Clear => return Ok(Some(Call::of(Action::Clear))),
        Action::Delete => return delete(object),
        _ if verb.status.is_none() && object.has(&[Key::Todos]) => return todos(object).map(Some),
        Action::Set => set(verb, object)?,
        Action::Add | Action::Create => add(verb.action, object)?,
        Action::Transition | Action::Update => change(verb, object)?,
    };
    match call {
        Some(call) => match call.transitions.iter().position(|edit| !edit.changes_something()) {
            Some(at) => {
                let lacks = Malformed::from(Fault::Lacks("a status, or a field to change"));
                Err(lacks.within(&format!("transitions[{at}]")))
            }
            None => Ok(Some(call)),
        },
        None if object.has_empty_list(Key::Todos) => todos(object).map(Some),
        None => Ok(None),
    }
}

fn view(action: Action, object: &mut Object) -> Result<Call> {
    let mut call = Call::of(action);
    let says = |word: &str| object.peek(Key::Status).any(|raw| bare(raw.json()) == word);
    if says("all") {
        object.ignore(&[Key::Status]);
    } else if says("open") {
        object.ignore(&[Key::Status]);
        call.statuses = Status::OPEN.into();
    }
    let statuses: Vec<Status> = object.take(Key::Status)?;
    match statuses[..] {
        [status] => call.own.fields.status = Some(status),
        _ => call.statuses.extend(statuses),
    }
    call.own.phase = object.take(Key::Phase)?;
    call.include_deleted = object.take(Key::IncludeDeleted)?;
    call.offset = object.take(Key::Offset)?;
    Ok(call)
}

fn get(object: &mut Object) -> Result<Option<Call>> {
    object.ignore(&[Key::IncludeDeleted]);
    let target = Target::take_one(object, NAME)?;
    let offset = object.take(Key::Offset)?;
    Ok(target.map(|target| Call { own: target.edit(Fields::default()), offset, ..Call::of(Action::Get) }))
}

fn delete(object: &mut Object) -> Result<Option<Call>> {
    let targets = Target::take_many(object, NAME)?;
    let mut fields = Fields { status: object.optional(&[Key::Status])?, ..Fields::default() };
    imply(Status::Deleted, &mut fields)?;
    fields.note = take_note(object)?;
    object.budget.spend_on_copies(&fields, targets.len())?;
    let mut edits: Vec<Edit> = targets.into_iter().map(|target| target.edit(fields.clone())).collect();
    if edits.len() > 1 {
        return Ok(Some(Call::transition(edits)));
    }
    Ok(edits.pop().map(|own| Call { own, ..Call::of(Action::Delete) }))
}

fn todos(object: &mut Object) -> Result<Call> {
    let mut items: Vec<Todo> = TodoTree::flattened(object.take(Key::Todos)?);
    settle_zero_label(&mut items);
    let (merge, working_on) = (object.take(Key::Merge)?, object.take(Key::WorkingOn)?);
    object.finish(None).map_err(|left_over| Malformed { fault: Fault::BesideTodos, ..left_over })?;
    Ok(Call { todos: Some(items), merge, working_on, ..Call::of(Action::Update) })
}

fn set(verb: Verb, object: &mut Object) -> Result<Option<Call>> {
    let clears = verb.may_clear && object.has_empty_list(Key::Phases);
    let phases = take_phases(object)?;
    if phases.is_empty() {
        // Any other content is left over, and so refused.
        return Ok(if clears { Some(Call::of(Action::Clear)) } else { None });
    }
    let mut call = Call { phases, if_idle: object.take(Key::IfIdle)?, ..Call::of(Action::Set) };
    take_batch(object, Key::Transitions, &mut call)?;
    Ok(Some(call))
}

/// `add` and `create` each take the other's fields when their own are missing.
fn add(action: Action, object: &mut Object) -> Result<Option<Call>> {
    let is_one_task = if action == Action::Create { object.has(NAME) } else { !object.has(NEW_TASKS) };
    let mut call;
    if is_one_task {
        let Some(Subject(subject)) = object.optional(NAME)? else { return Ok(None) };
        let own = Edit {
            subject,
            phase: object.take(Key::Phase)?,
            fields: take_fields(object)?,
            ..Edit::default()
        };
        call = Call { own, ..Call::of(Action::Create) };
        if object.has(BATCH) {
            take_batch_beside_new_task(object, &mut call)?;
        }
        // With sub-tasks it is several new tasks, and those stand in `phases`.
        if let Some(subtasks) = object.optional(&[Key::Subtasks])? {
            let Edit { subject, phase, fields, .. } = std::mem::take(&mut call.own);
            let task = NewTask::new(subject, Edit { fields, ..Edit::default() }, subtasks);
            call.phases = vec![NewPhase::with_tasks(phase, vec![task])];
        }
    } else {
        call = Call { phases: take_phases(object)?, ..Call::of(action) };
        if call.phases.is_empty() {
            return Ok(None);
        }
        take_place(object, &mut call.own.fields)?;
        take_batch(object, Key::Transitions, &mut call)?;
    }
    Ok(Some(call))
}

/// The call's own fields are the new task's, so `done` and `start` are written out as transitions.
fn take_batch_beside_new_task(object: &mut Object, call: &mut Call) -> Result<()> {
    let mut batch = Call::default();
    take_batch(object, Key::Transitions, &mut batch)?;
    call.transitions = batch.transitions;
    let mut for_done = Fields::status(Status::Completed);
    // Nothing has come of the new task yet, so a note speaks of the ones that are done.
    let own = &mut call.own.fields;
    if !batch.done.is_empty() && matches!(own.status, None | Some(Status::Pending | Status::InProgress)) {
        for_done.note = std::mem::take(&mut own.note);
        object.budget.spend_on_copies(&for_done, batch.done.len())?;
    }
    for (ids, fields) in [(batch.done, for_done), (batch.start, Fields::status(Status::InProgress))] {
        call.transitions.extend(ids.into_iter().map(|id| Edit::of(id, fields.clone())));
    }
    Ok(())
}

/// `phases`, and a bare list of tasks with its `phase`.
fn take_phases(object: &mut Object) -> Result<Vec<NewPhase>> {
    let Phases(mut phases) = object.take(Key::Phases)?;
    if let Some(tasks) = object.optional(&[Key::Tasks])? {
        phases.push(NewPhase::with_tasks(object.take(Key::Phase)?, tasks));
    }
    // Nothing is left of one that held only empty text, and `set` must not replace a plan with that.
    phases.retain(|phase| !phase.name.is_empty() || !phase.tasks.is_empty());
    Ok(phases)
}

/// Edits of many tasks: the list under `key`, `done` and `start`, and the call's own fields that go with them.
fn take_batch(object: &mut Object, key: Key, call: &mut Call) -> Result<()> {
    call.transitions = object.take(key)?;
    let Targets::<Target>(done) = object.take(Key::Done)?;
    let Targets::<Target>(start) = object.take(Key::Start)?;
    call.working_on = object.take(Key::WorkingOn)?;

    // With no task to go to, a field is left over and refused.
    let mut for_done = Fields::status(Status::Completed);
    let mut for_start = Fields::status(Status::InProgress);
    if !done.is_empty() {
        take_outcome(object, &mut for_done)?;
        object.budget.spend_on_copies(&for_done, done.len())?;
    } else if let ([edit], []) = (&mut call.transitions[..], &start[..]) {
        take_outcome(object, &mut edit.fields)?;
    }
    let lacks_label = |edit: &Edit| {
        edit.fields.status.is_some_and(Status::shows_active_form) && edit.fields.active_form.is_empty()
    };
    if !start.is_empty() || call.transitions.iter().any(lacks_label) {
        for_start.active_form = object.take(Key::ActiveForm)?;
        for edit in call.transitions.iter_mut().filter(|edit| lacks_label(edit)) {
            edit.fields.active_form = for_start.active_form.clone();
        }
    }

    call.done = split_off_ids(done, &for_done, &mut call.transitions);
    call.start = split_off_ids(start, &for_start, &mut call.transitions);
    if !call.done.is_empty() {
        (call.own.fields.note, call.own.fields.check) = (for_done.note, for_done.check);
    }
    if !call.start.is_empty() {
        call.own.fields.active_form = for_start.active_form;
    }
    Ok(())
}

/// The call's own `note` and `check`, where `fields` has none.
fn take_outcome(object: &mut Object, fields: &mut Fields) -> Result<()> {
    if fields.note.is_empty() {
        fields.note = take_note(object)?;
    }
    if fields.check.is_empty() {
        fields.check = object.take(Key::Check)?;
    }
    Ok(())
}

/// The plain ids among `targets`. The schema has no place for names there, so those become transitions.
fn split_off_ids(targets: Vec<Target>, fields: &Fields, transitions: &mut Vec<Edit>) -> Vec<TaskId> {
    let mut ids = Vec::new();
    for target in targets {
        match target.plain_id() {
            Some(id) => ids.push(id),
            None => transitions.push(target.edit(fields.clone())),
        }
    }
    ids
}

/// `transition` and `update` each take the other's fields when their own are missing.
fn change(verb: Verb, object: &mut Object) -> Result<Option<Call>> {
    let mut call = Call::of(verb.action);
    let names_tasks = object.has(&[Key::Id]) || object.has(NAME);
    let has_own_edit = names_tasks && (verb.action == Action::Update || !object.has(BATCH));
    if has_own_edit {
        call.transitions = same_edit_for_each(object)?;
    } else {
        take_batch(object, if object.has(BATCH) { Key::Transitions } else { Key::Tasks }, &mut call)?;
        let lacks_phase = |edit: &Edit| edit.id.is_none() && edit.phase.is_empty();
        if call.transitions.iter().any(lacks_phase) {
            let phase: Line = object.take(Key::Phase)?;
            for edit in call.transitions.iter_mut().filter(|edit| lacks_phase(edit)) {
                edit.phase = phase.clone();
            }
        }
    }
    if let Some(status) = verb.status {
        for edit in &mut call.transitions {
            imply(status, &mut edit.fields)?;
        }
    }

    let has_ids = !call.done.is_empty() || !call.start.is_empty();
    if !has_ids && call.working_on.is_empty() && !call.transitions.iter().any(Edit::changes_something) {
        return Ok(None);
    }
    if has_own_edit && verb.action == Action::Update && call.transitions.len() == 1 {
        call.own = call.transitions.remove(0);
    }
    Ok(Some(call))
}

/// The call's own fields as an edit of each task that `id` lists, or of the one that it names.
fn same_edit_for_each(object: &mut Object) -> Result<Vec<Edit>> {
    let names = if object.has(&[Key::Id, Key::Task]) { &[Key::Task] } else { NAME };
    let targets = Target::take_many(object, names)?;
    let Subject(subject) = object.take(Key::Subject)?;
    let mut fields = take_fields(object)?;
    object.budget.spend_on_copies(&fields, targets.len())?;
    let mut edits = Vec::with_capacity(targets.len());
    for target in targets {
        let id = target.id;
        edits.push(Edit { subject: subject.clone(), ..target.edit(fields.clone()) });
        // Each follows the last, so that they keep the order given.
        if fields.by_id.after.is_some() && id.is_some() {
            fields.by_id.after = id;
        }
    }
    Ok(edits)
}

/// Sets the status that the action's word stands for, unless the call gives another.
fn imply(status: Status, fields: &mut Fields) -> Result<()> {
    if fields.status.is_some_and(|given| given != status && given != Status::Pending) {
        return Err(Malformed::from(Fault::GivenTwice("action".into())).within("status"));
    }
    fields.status = Some(status);
    Ok(())
}
