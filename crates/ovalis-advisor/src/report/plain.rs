//! Plain text for a terminal: wrapped paragraphs and aligned tables.

use std::io::Write;

use tabwriter::TabWriter;

use crate::text::one_line;

const WIDTH: usize = 110;

/// Text under construction. Nothing added to it can hold a control code.
#[derive(Default)]
pub(super) struct Plain(String);

impl Plain {
    pub(super) fn heading(&mut self, title: &str) {
        if !self.0.is_empty() {
            self.0.push('\n');
        }
        self.paragraph(0, title);
    }

    /// A paragraph whose later lines hang two further in, unless it starts at the margin.
    pub(super) fn paragraph(&mut self, indent: usize, text: &str) {
        let (first, later) =
            (" ".repeat(indent), " ".repeat(if indent == 0 { 0 } else { indent + 2 }));
        let options =
            textwrap::Options::new(WIDTH).initial_indent(&first).subsequent_indent(&later);
        self.line(&textwrap::fill(&one_line(text), options.break_words(false)));
    }

    /// A line that is already safe and laid out.
    pub(super) fn line(&mut self, line: &str) {
        self.0 += line.trim_end();
        self.0.push('\n');
    }

    pub(super) fn table(&mut self, headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
        aligned(headings, rows).iter().for_each(|line| self.line(line));
    }

    pub(super) fn finish(self) -> String {
        self.0
    }
}

/// The lines of a table, the headings first.
pub(super) fn aligned(
    headings: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Vec<String> {
    let headings = headings.iter().map(|heading| heading.to_string()).collect();
    let rows = rows.into_iter().map(|row| row.iter().map(|cell| one_line(cell)).collect());
    let rows: Vec<_> = [headings].into_iter().chain(rows).collect();
    text_table(&rows).lines().map(|line| format!("  {line}")).collect()
}

/// Rows of cells in left-aligned columns, two spaces apart, for a terminal. A tab or a line feed
/// within a cell is written as an escape.
pub fn text_table(rows: &[Vec<String>]) -> String {
    let mut writer = TabWriter::new(vec![]).minwidth(0);
    for row in rows {
        let cells = row.iter().map(|cell| cell.replace('\t', "\\t").replace('\n', "\\n"));
        writeln!(writer, "{}", Vec::from_iter(cells).join("\t"))
            .expect("writing to memory cannot fail");
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8_lossy(&bytes).lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}
