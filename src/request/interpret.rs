//! Which fields each action takes, and what it makes of them.

use super::fields::Fields;
use super::limits::{Budget, MAX_CALL_BYTES};
use super::parts::{NAME, Todo, new_task, one_or_many, target, targets, values};
use super::raw::{Raw, Shape};
use super::spelling::{Key, Verb};
use super::{Action, Edit, Filter, Group, Mode, Request, Values, Write};
use crate::plan::{Line, Status};
use crate::refusal::{Fault, Refusal};

const NEW_TASKS: &[Key] = &[Key::Phases, Key::Tasks];
const BATCH: &[Key] = &[Key::Transitions, Key::Start, Key::Done];
const VALUES: &[Key] = &[
    Key::Description,
    Key::ActiveForm,
    Key::BlockedBy,
    Key::AddBlockedBy,
    Key::RemoveBlockedBy,
    Key::Owner,
    Key::Metadata,
];

/// Reads a call from its JSON. The plan plays no part in this.
pub fn read(json: &str) -> Result<(Action, Request), Refusal> {
    if json.len() > MAX_CALL_BYTES {
        return Err(Fault::OverLimit { limit: MAX_CALL_BYTES, unit: "bytes" }.into());
    }
    let budget = Budget::default();
    Raw::parse(json, |raw| {
        raw.decoded(&mut |raw| {
            let mut fields = Fields::of(raw, &budget)?;
            let verb = fields.take(Key::Action)?;
            let Verb(action, status) = verb.map_or_else(|| infer(&fields), Ok)?;
            let mut request = interpret(action, status, &mut fields)?;
            if request.is_none() {
                // These were not reached, so what is wrong is what the call lacks.
                fields.ignore(&[Key::Status, Key::Phase]);
                fields.ignore(VALUES);
                fields.ignore(BATCH);
            }
            fields.finish(Some(action))?;
            if let (None, Some(Request::Write(write @ Write { mode: Mode::Replace, .. }))) =
                (verb, &mut request)
            {
                write.mode = Mode::ReplaceIfIdle;
            }
            Ok((action, request.ok_or(Fault::Needs(action))?))
        })
    })
}

/// The only action that fits the fields.
fn infer(fields: &Fields) -> Result<Verb, Fault> {
    let changes = fields.has(VALUES) || fields.has(&[Key::Status, Key::Subject]);
    let action = if fields.has(NEW_TASKS) || fields.has(&[Key::Todos]) {
        Action::Set
    } else if fields.has(BATCH) || (fields.has(&[Key::Task]) && fields.has(&[Key::Status])) {
        Action::Transition
    } else if fields.has(&[Key::Id]) {
        changes.then_some(Action::Update).ok_or(Fault::NoAction)?
    } else if fields.has(&[Key::Subject])
        && fields.peek(Key::Status).all(|raw| raw.is_filler(Some(Key::Status)))
    {
        Action::Create
    } else if fields.has(&[Key::Phase, Key::IncludeDeleted, Key::Offset]) && !fields.has(NAME) {
        Action::View
    } else {
        return Err(Fault::NoAction);
    };
    Ok(Verb(action, None))
}

/// `None` when the action lacks what it needs.
fn interpret(
    action: Action,
    status: Option<Status>,
    fields: &mut Fields,
) -> Result<Option<Request>, Refusal> {
    let write = match action {
        Action::View | Action::List => return Ok(Some(Request::View(filter(fields)?))),
        Action::Get => {
            let offset = fields.take(Key::Offset)?.unwrap_or(0);
            return Ok(target(fields, NAME)?.map(|target| Request::Get { target, offset }));
        }
        Action::Clear => Some(Write::clear()),
        Action::Delete => delete(fields)?,
        Action::Set | Action::Transition | Action::Update
            if status.is_none() && fields.has(&[Key::Todos]) =>
        {
            let tasks = fields.list(Key::Todos)?.into_iter().map(|Todo(task)| task).collect();
            Some(Write { mode: Mode::Merge, groups: vec![Group { phase: None, tasks }], ..Write::default() })
        }
        Action::Set => set(fields)?,
        Action::Add | Action::Create => add(action, fields)?,
        Action::Transition | Action::Update => change(action, status, fields)?,
    };
    let idle = write.iter().flat_map(|write| &write.edits).position(|edit| edit.values == Values::default());
    match idle {
        Some(at) => Err(Refusal::from(Fault::Lacks("a status, or a field to change"))
            .within(&format!("transitions[{at}]"))),
        None => Ok(write.map(Request::Write)),
    }
}

fn filter(fields: &mut Fields) -> Result<Filter, Refusal> {
    let says = |word: &str| {
        fields.peek(Key::Status).any(|raw| raw.json().trim_matches('"').eq_ignore_ascii_case(word))
    };
    let group = says("all").then(Vec::new).or(says("open").then(|| Status::OPEN.into()));
    if group.is_some() {
        fields.ignore(&[Key::Status]);
    }
    Ok(Filter {
        phase: fields.take(Key::Phase)?,
        statuses: group.map_or_else(|| fields.list(Key::Status), Ok)?,
        include_deleted: fields.take(Key::IncludeDeleted)?.unwrap_or(false),
        offset: fields.take(Key::Offset)?.unwrap_or(0),
    })
}

fn set(fields: &mut Fields) -> Result<Option<Write>, Refusal> {
    let is_empty_list = |raw: Raw| Ok(matches!(raw.shape()?, Shape::List(items) if items.is_empty()));
    let clears = fields.peek(Key::Phases).any(|raw| raw.decoded(&mut { is_empty_list }).unwrap_or(false));
    let groups = groups(fields, Some(Line::default()))?;
    if groups.is_empty() {
        // Any other content is left over, and so refused.
        return Ok(clears.then(Write::clear));
    }
    Ok(Some(Write { mode: Mode::Replace, groups, ..batch(fields, Key::Transitions)? }))
}

/// `add` and `create` each take the other's fields when their own are missing.
fn add(action: Action, fields: &mut Fields) -> Result<Option<Write>, Refusal> {
    let single = match action {
        Action::Create => fields.has(NAME),
        _ => !fields.has(NEW_TASKS) && !fields.has(&[Key::Todos]),
    };
    if single {
        let Some(task) = new_task(fields, NAME)? else { return Ok(None) };
        return Ok(Some(Write::create(fields.take(Key::Phase)?, task)));
    }
    let groups = groups(fields, (action == Action::Add).then(Line::default))?;
    Ok(if groups.is_empty() { None } else { Some(Write { groups, ..batch(fields, Key::Transitions)? }) })
}

/// `phases`, and a bare list of tasks, which goes to `phase` or else to `default_phase`.
fn groups(fields: &mut Fields, default_phase: Option<Line>) -> Result<Vec<Group>, Refusal> {
    let mut groups = fields.list(Key::Phases)?;
    let mut tasks = fields.list(Key::Tasks)?;
    tasks.extend(fields.list(Key::Todos)?.into_iter().map(|Todo(task)| task));
    if !tasks.is_empty() {
        groups.push(Group { phase: fields.take(Key::Phase)?.or(default_phase), tasks });
    }
    Ok(groups)
}

/// Edits of many tasks: the list under `key`, `done` and `start`.
fn batch(fields: &mut Fields, key: Key) -> Result<Write, Refusal> {
    let mut edits: Vec<Edit> = fields.list(key)?;
    for (key, status) in [(Key::Done, Status::Completed), (Key::Start, Status::InProgress)] {
        edits.extend(targets(fields, key)?.into_iter().map(|target| Edit::status(target, status)));
    }
    let shows_label = |edit: &&mut Edit| edit.values.status.is_some_and(Status::shows_label);
    let mut labelled =
        edits.iter_mut().filter(shows_label).filter(|edit| edit.values.active_form.is_none()).peekable();
    // With no task to go on, the label is left over and refused.
    if labelled.peek().is_some() {
        let label = fields.take(Key::ActiveForm)?;
        labelled.for_each(|edit| edit.values.active_form.clone_from(&label));
    }
    Ok(Write { working_on: fields.take(Key::WorkingOn)?, ..Write::edits(edits) })
}

/// `transition` and `update` each take the other's fields when their own are missing.
fn change(action: Action, status: Option<Status>, fields: &mut Fields) -> Result<Option<Write>, Refusal> {
    let names_one = fields.has(&[Key::Id]) || fields.has(NAME);
    let single = names_one && (action == Action::Update || !fields.has(BATCH));
    let mut write = if single {
        Write::edits(same_edit_for_each(fields)?)
    } else {
        let mut write = batch(fields, if fields.has(BATCH) { Key::Transitions } else { Key::Tasks })?;
        if write.edits.iter().any(|edit| edit.target.id.is_none() && edit.target.phase.is_none()) {
            let phase = fields.take(Key::Phase)?;
            for target in
                write.edits.iter_mut().map(|edit| &mut edit.target).filter(|target| target.id.is_none())
            {
                target.phase = target.phase.take().or(phase.clone());
            }
        }
        write
    };
    if let Some(status) = status {
        for edit in &mut write.edits {
            imply(status, &mut edit.values)?;
        }
    }
    if action == Action::Update {
        write.mode = Mode::Update;
    }
    let says_something = write.edits.iter().any(|edit| edit.values != Values::default());
    Ok((says_something || write.working_on.is_some()).then_some(write))
}

/// The call's own fields as an edit of each task that `id` lists, or of the one that it names.
fn same_edit_for_each(fields: &mut Fields) -> Result<Vec<Edit>, Refusal> {
    let names = if fields.has(&[Key::Id, Key::Task]) { &[Key::Task] } else { NAME };
    let targets = one_or_many(fields, names)?;
    let values = Values { subject: fields.take(Key::Subject)?, ..values(fields)? };
    fields.budget().spend_on_copies(&values, targets.len())?;
    Ok(targets.into_iter().map(|target| Edit { target, values: values.clone() }).collect())
}

fn delete(fields: &mut Fields) -> Result<Option<Write>, Refusal> {
    let mut values = Values { status: fields.take(Key::Status)?, ..Values::default() };
    imply(Status::Deleted, &mut values)?;
    let edits: Vec<_> =
        one_or_many(fields, NAME)?.into_iter().map(|task| Edit::status(task, Status::Deleted)).collect();
    Ok((!edits.is_empty()).then(|| Write::edits(edits)))
}

/// Sets the status that the action's word stands for, unless the call gives another.
fn imply(status: Status, values: &mut Values) -> Result<(), Refusal> {
    match values.status.replace(status) {
        Some(given) if given != status && given != Status::Pending => {
            Err(Refusal::from(Fault::GivenTwice).within("status"))
        }
        _ => Ok(()),
    }
}
