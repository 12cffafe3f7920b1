//! A loader for iCalendar files. Each event is a document of its own.

use anole_sdk::{register, Document, File, Loader, Mark, Module, Result, Settings};
use std::collections::HashMap;

register!(module);

fn module() -> Module {
    let loader = Loader::new("calendar", load).description("Reads the events of a calendar.");
    Module::new("calendar", env!("CARGO_PKG_VERSION")).loader(loader.matching(&["*.ics"]))
}

fn load(_: &Settings, file: &File) -> Result<Vec<Document>> {
    let mut events = Vec::new();
    let mut event = Document::default();
    // The components that have begun and not yet ended, outermost first.
    let mut open = Vec::new();
    let mut uid_counts = HashMap::new();
    for (number, line) in unfold(&file.text()?) {
        let Some((name, value)) = property(&line) else { continue };
        match name {
            "BEGIN" => open.push(value.to_string()),
            "END" => {
                let ended = open.pop();
                if ended.as_deref() != Some("VEVENT") {
                    continue;
                }
                // The changed dates of a series share its UID, and keys must differ.
                let count = uid_counts.entry(event.key.clone()).or_insert(0);
                *count += 1;
                event.key = format!("{}-{count}", event.key);
                event.content_type = "event".into();
                events.push(std::mem::take(&mut event));
            }
            // An alarm inside an event has a description too.
            _ if open.last().is_some_and(|part| part == "VEVENT") => {
                add(&mut event, number, name, value)
            }
            _ => {}
        }
    }
    Ok(events)
}

/// Adds a property to an event, with a mark for each line so that citations name the right one.
fn add(event: &mut Document, line: usize, name: &str, value: &str) {
    let mut value = unescape(value);
    match name {
        "UID" => {
            event.key = value;
            return;
        }
        "SUMMARY" => event.title = value.clone(),
        "DTSTART" => {
            let Some(day) = value.get(..8).filter(|day| day.is_ascii()) else { return };
            value = format!("{}-{}-{}", &day[..4], &day[4..6], &day[6..]);
            event.metadata.insert("date".into(), value.as_str().into());
        }
        "LOCATION" | "DESCRIPTION" => {}
        _ => return,
    }
    for text in value.lines() {
        event.marks.push(Mark { at: event.text.len(), line, ..Mark::default() });
        event.text += text;
        event.text += "\n";
    }
}

/// Joins lines that were folded, and numbers each by its first.
fn unfold(text: &str) -> Vec<(usize, String)> {
    let mut lines: Vec<(usize, String)> = Vec::new();
    for (i, line) in text.lines().enumerate() {
        match (line.strip_prefix([' ', '\t']), lines.last_mut()) {
            (Some(rest), Some(last)) => last.1 += rest,
            _ => lines.push((i + 1, line.into())),
        }
    }
    lines
}

/// Splits `NAME;PARAMETER="a:b":VALUE` into the name and the value.
fn property(line: &str) -> Option<(&str, &str)> {
    let mut quoted = false;
    let (head, value) = line.split_once(|c| {
        quoted ^= c == '"';
        c == ':' && !quoted
    })?;
    Some((head.split(';').next()?, value))
}

fn unescape(value: &str) -> String {
    let part = |s: &str| s.replace("\\n", "\n").replace("\\N", "\n").replace('\\', "");
    value.split("\\\\").map(part).collect::<Vec<_>>().join("\\")
}

#[test]
fn each_event_is_a_document() {
    let data = include_bytes!("../testdata/team.ics");
    let events = load(&Settings::default(), &File { name: "team.ics", data }).unwrap();
    assert_eq!(events.len(), 2);
    assert_eq!(
        events[1].text,
        "2025-04-02\nFire drill\nCar park, north gate\nLeave by the stairs.\nDo not use the lifts.\n"
    );
    assert_eq!((&*events[1].key, events[1].marks[4].line), ("drill-1", 17));
    assert_eq!(events[0].text, "2025-03-14\nBudget review\n");
}
