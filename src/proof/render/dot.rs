//! A tree for Graphviz.

use crate::proof::Explanation;

/// Graphviz reads backslash escapes and HTML entities in a label.
fn label(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
        .replace(char::is_control, " ")
}

impl Explanation {
    /// The tree in Graphviz's DOT language.
    pub fn to_dot(&self) -> String {
        let caption =
            self.tree.omission().into_iter().fold(self.summary(), |all, it| format!("{all}; {it}"));
        let mut dot = format!(
            "digraph proof {{\n  label=\"{caption}\";\n  ordering=out;\n  \
             node [shape=box, style=\"rounded,filled\", fontname=monospace];\n  edge [dir=none];\n"
        );
        for (index, (step, parent)) in self.tree.steps.iter().zip(self.tree.parents()).enumerate() {
            let ((fill, border), goal, note) =
                (step.kind.colours(), label(&step.goal), label(&step.note()));
            dot += &format!(
                "  n{index} [label=\"{goal}\\n{note}\", fillcolor=\"{fill}\", color=\"{border}\"];\n"
            );
            dot.extend(parent.map(|parent| format!("  n{parent} -> n{index};\n")));
        }
        dot + "}\n"
    }
}
