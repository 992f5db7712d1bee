//! The examples on a Markdown page, and how output is compared with them.

pub enum Block {
    File { name: String, text: String },
    Command { line: String, output: String },
    Program(String),
    Transcript { input: String, output: String },
}

pub fn blocks(page: &str) -> Vec<Block> {
    let (mut blocks, mut lines) = (Vec::new(), page.lines());
    while let Some(info) = lines.find_map(|line| line.strip_prefix("```")) {
        let text: String = lines
            .by_ref()
            .take_while(|&line| line != "```")
            .flat_map(|line| [line, "\n"])
            .collect();
        match (info, info.split('"').nth(1)) {
            (_, Some(name)) => blocks.push(Block::File { name: name.into(), text }),
            ("console", _) => blocks.extend(commands(&text)),
            ("prolog", _) if text.starts_with("?- ") => blocks.push(transcript(&text)),
            ("prolog", _) => blocks.push(Block::Program(text)),
            _ => {}
        }
    }
    blocks
}

fn commands(text: &str) -> Vec<Block> {
    let joined = format!("\n{}", text.replace("\\\n", ""));
    let commands = joined.split("\n$ ").skip(1).map(|command| {
        let (line, output) = command.split_once('\n').unwrap_or((command, ""));
        Block::Command { line: line.into(), output: format!("{output}\n") }
    });
    commands.collect()
}

/// Parts what the user types from what the REPL prints.
fn transcript(text: &str) -> Block {
    let (mut input, mut output, mut in_query) = (String::new(), String::new(), false);
    for line in text.split_inclusive('\n') {
        if let Some(typed) = line.strip_prefix("?- ").or(in_query.then_some(line)) {
            input += typed;
            in_query = !typed.split(" % ").next().unwrap().trim_end().ends_with('.');
        } else if let Some(typed) = line.strip_prefix("|: ") {
            input += typed;
        } else {
            output += line;
            input += if line.ends_with(" ;\n") { ";\n" } else { "" };
        }
    }
    Block::Transcript { input, output }
}

/// Compares line by line, ignoring blank lines and trailing space.
pub fn matches(expected: &str, actual: &str) -> bool {
    fn lines(text: &str) -> Vec<&str> {
        text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect()
    }
    lines_match(&lines(expected), &lines(actual))
}

fn lines_match(expected: &[&str], actual: &[&str]) -> bool {
    match (expected, actual) {
        ([gap, rest @ ..], _) if gap.trim() == "..." => {
            (0..=actual.len()).any(|skipped| lines_match(rest, &actual[skipped..]))
        }
        ([pattern, expected @ ..], [line, actual @ ..]) => {
            line_matches(pattern, line) && lines_match(expected, actual)
        }
        _ => expected.is_empty() && actual.is_empty(),
    }
}

fn line_matches(pattern: &str, line: &str) -> bool {
    let Some((start, rest)) = pattern.split_once("[..]") else { return pattern == line };
    line.strip_prefix(start).is_some_and(|line| {
        (0..=line.len())
            .filter_map(|skipped| line.get(skipped..))
            .any(|end| line_matches(rest, end))
    })
}

#[test]
fn wildcards_stand_for_lines_and_for_text() {
    assert!(matches("a\n...\nd [..] s\n", "a\nb\nc\n\nd 0.25 s\n"));
    assert!(!matches("a\n...\nd [..] s\n", "a\nd 0.25 ms\n"));
    assert!(!matches("a\n", "a\nb\n"));
}
