//! Plain-text tables.

use std::fmt;

/// Writes rows of cells in columns, the first flush left and the others flush right.
pub(crate) fn write_columns(out: &mut fmt::Formatter, rows: &[Vec<String>]) -> fmt::Result {
    let width = |cell: &String| cell.chars().count();
    let widest = |column| rows.iter().filter_map(|row| row.get(column)).map(width).max();
    let widths: Vec<usize> = (0..).map_while(widest).collect();
    for row in rows {
        for (column, cell) in row.iter().enumerate() {
            // `{:width$}` panics on very wide cells.
            let (padding, cell) = (" ".repeat(widths[column] - width(cell)), printable(cell));
            match column {
                0 => write!(out, "{cell}{padding}")?,
                _ => write!(out, "  {padding}{cell}")?,
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

/// The text with a space for each character that would break a line, a terminal or XML.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
