//! The arguments that say where a table is and how it is written.

use std::path::{Path, PathBuf};

use hornbook::learn::table::{CsvOptions, DecimalMark, Table};

#[derive(clap::Args)]
pub struct Source {
    /// A CSV file
    #[arg(value_name = "TABLE")]
    path: PathBuf,
    /// The character between cells, or `tab` [default: detected]
    #[arg(long, value_name = "CHAR", value_parser = parse_separator, help_heading = "Reading")]
    separator: Option<u8>,
    /// The mark before the fraction of a number [default: detected]
    #[arg(long, value_name = "point|comma", help_heading = "Reading")]
    decimal: Option<DecimalMark>,
    /// Whether the first row names the columns; if not, they are c1, c2 and so on
    #[arg(long, help_heading = "Reading")]
    header: Option<bool>,
}

impl Source {
    pub fn read(&self) -> miette::Result<Table> {
        self.read_another(&self.path)
    }

    /// Reads a file that is written in the same way.
    pub fn read_another(&self, path: &Path) -> miette::Result<Table> {
        let Source { separator, decimal, header, .. } = *self;
        let table = Table::read_csv(path, CsvOptions { separator, decimal, header })?;
        for (column, [first, second]) in table.lookalikes() {
            eprintln!(
                "Note: {first:?} and {second:?} in column {column:?} count as different values."
            );
        }
        Ok(table)
    }
}

fn parse_separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] => Ok(byte),
        _ => Err("expected one ASCII character, or `tab`"),
    }
}
