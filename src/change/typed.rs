//! The tasks that a person names: by id, as in `#3` or `2-5`, or by label, as in `2.1` or `T010-T020`.

use std::collections::{BTreeSet, HashMap};

use crate::limits::MAX_TASKS;
use crate::plan::{Plan, Task, TaskId};
use crate::text::{as_label, grouped, label_of, listing};

/// The tasks that `text` starts with, and what follows them as it was typed. `Err` says why they cannot be told.
pub fn leading_tasks<'a>(text: &'a str, plan: &Plan) -> Result<(Vec<TaskId>, &'a str), String> {
    let is_gap = |c: char| c.is_whitespace() || c == ',';
    let mut ids = BTreeSet::new();
    let mut rest = text.trim();
    loop {
        let (word, after) = rest.split_once(is_gap).unwrap_or((rest, ""));
        let Some(named) = tasks_of_word(word, plan)? else { break };
        ids.extend(named);
        if ids.len() > MAX_TASKS {
            return Err(format!("That names more than {} tasks.", grouped(MAX_TASKS)));
        }
        rest = after.trim_start_matches(is_gap);
    }
    Ok((Vec::from_iter(ids), rest))
}

/// Whether `word` has the form of an id, a label, or a range of either.
pub fn names_tasks(word: &str) -> bool {
    let (first, last) = ends_of(word);
    [first, last].iter().all(|end| TaskId::parse(end).is_some() || as_label(end).is_some())
}

fn ends_of(word: &str) -> (&str, &str) {
    word.split_once(['-', '–']).unwrap_or((word, word))
}

/// `None` for a word that has no such form.
fn tasks_of_word(word: &str, plan: &Plan) -> Result<Option<Vec<TaskId>>, String> {
    if !names_tasks(word) {
        return Ok(None);
    }
    let (first, last) = ends_of(word);
    let labelled = || with_labels(as_label(first).unwrap_or(first), as_label(last).unwrap_or(last), plan);
    let (Some(first_id), Some(last_id)) = (TaskId::parse(first), TaskId::parse(last)) else {
        return each_once(word, &labelled()).map(Some);
    };
    if last_id < first_id {
        return Err(format!("The range {word} runs backwards."));
    }
    let ids: Vec<TaskId> =
        (first_id.get()..=last_id.get()).take(MAX_TASKS + 1).filter_map(TaskId::new).collect();
    let by_label = if word.contains('#') { Vec::new() } else { labelled() };
    if by_label.iter().all(|task| (first_id..=last_id).contains(&task.id))
        && (by_label.is_empty() || by_label.len() == ids.len())
    {
        return Ok(Some(ids));
    }
    let as_labels = if first == last { format!("{first}.") } else { format!("{first}.-{last}.") };
    let meant = listing(by_label, 5, |task| task.id.to_string());
    Err(format!(
        "{word} could be an id or a label. Write #{word} for the id, or {as_labels} for the label, which means {meant}."
    ))
}

/// The tasks whose labels are of the same kind as these two, and lie between them.
fn with_labels<'a>(first: &str, last: &str, plan: &'a Plan) -> Vec<&'a Task> {
    if first == last {
        return plan.labelled(first);
    }
    let (low, high) = (numbers_of(first), numbers_of(last));
    let has_letter = |label: &str| label.starts_with(char::is_alphabetic);
    let is_between = |label: &str| {
        let numbers = numbers_of(label);
        has_letter(label) == has_letter(first)
            && [low.len(), high.len()].contains(&numbers.len())
            && (&low..=&high).contains(&&numbers)
    };
    let mut tasks: Vec<&Task> =
        plan.live_tasks().filter(|task| label_of(&task.subject).is_some_and(is_between)).collect();
    let mut newest_list: HashMap<Option<&str>, u32> = HashMap::new();
    for task in &tasks {
        let list = newest_list.entry(label_of(&task.subject)).or_default();
        *list = task.list.max(*list);
    }
    tasks.retain(|task| newest_list[&label_of(&task.subject)] == task.list);
    tasks
}

fn numbers_of(label: &str) -> Vec<u64> {
    label
        .trim_start_matches(char::is_alphabetic)
        .split('.')
        .map(|part| part.parse().unwrap_or(u64::MAX))
        .collect()
}

fn each_once(word: &str, tasks: &[&Task]) -> Result<Vec<TaskId>, String> {
    if tasks.is_empty() {
        return Err(format!("No task has the label {word}."));
    }
    let labels: BTreeSet<_> = tasks.iter().map(|task| label_of(&task.subject)).collect();
    if labels.len() < tasks.len() {
        let ids = listing(tasks, 8, |task| task.id.to_string());
        return Err(format!(
            "Several tasks have the label {word}: {ids}. Name the one that you mean by its id."
        ));
    }
    Ok(tasks.iter().map(|task| task.id).collect())
}
