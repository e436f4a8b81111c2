//! Reports: plain text, JSON, self-contained HTML pages, and CSV.
//!
//! Text that came from a file is escaped, so that it cannot act as a terminal code, as markup or
//! as a spreadsheet's formula. The wording and layout of text and pages may change in any release.

mod advice_page;
mod advice_text;
mod chart;
mod device_text;
mod fit_json;
mod fit_page;
mod fit_tables;
mod fit_text;
mod plain;
mod spreadsheet;
mod wording;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::text;

pub use advice_page::advice_html;
pub use advice_text::advice_text;
pub use device_text::{device_text, devices_text};
pub use fit_json::fit_json;
pub use fit_page::fit_html;
pub use fit_text::fit_text;
pub use plain::text_table;
pub use spreadsheet::advice_csv;

/// A whole page. Its policy forbids it to load anything, and it holds no control code or direction
/// mark but line feeds.
fn page(title: &str, body: Markup) -> String {
    let policy = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(policy);
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                main { (body) }
                footer { "Made by Ovalis " (env!("CARGO_PKG_VERSION")) "." }
            }
        }
    };
    page.into_string().replace(|c| c != '\n' && text::steers(c), " ")
}

/// A table that scrolls sideways on a narrow screen.
fn table(label: &str, headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Markup {
    html! {
        div.scroll role="region" aria-label=(label) tabindex="0" {
            table {
                thead { tr { @for heading in headings { th scope="col" { (heading) } } } }
                tbody { @for row in rows { tr { @for cell in row { td { (cell) } } } } }
            }
        }
    }
}
