//! The advice as a page.

use maud::{Markup, PreEscaped, html};

use super::{
    chart::{Chart, Line, Scale},
    page,
    wording::{self, Footnotes},
};
use crate::{
    Capability, Family,
    advice::{Advice, Placing, Profile, Ranking, Scaling, Verdict},
    duration,
    fit::Estimate,
};

/// One self-contained page: the rankings, time against key size, the support matrix and sources.
pub fn advice_html(advice: &Advice) -> String {
    let (protocol, footnotes) = (&advice.protocol, Footnotes::of(advice));
    let title = format!("{}: which device, and how fast?", protocol.name);
    let totals = advice.rankings.iter().flat_map(wording::contenders).map(|(_, total)| total);
    let scale = Scale::logarithmic(totals.flat_map(|t| [t.low, t.high]).chain(protocol.budget_ms));
    let layout = Layout { scale, budget: protocol.budget_ms, footnotes: &footnotes };
    let body = html! {
        h1 { (title) }
        p.lead { (protocol.description) }
        p { b { (wording::conditions(protocol)) } }
        nav.answers aria-label="The fastest device for each key" {
            @for (index, ranking) in advice.rankings.iter().enumerate() { (answer(index, ranking)) }
        }
        p.muted { (wording::LABELS) }
        @for (index, ranking) in advice.rankings.iter().enumerate() {
            section id=(format!("key{index}")) { (layout.ranking(ranking)) }
        }
        @if !footnotes.notes.is_empty() {
            h2 { "Notes and workarounds" }
            ol.notes { @for (number, note) in (1..).zip(&footnotes.notes) { li id=(format!("note{number}")) { (note) } } }
        }
        @if !advice.scaling.is_empty() {
            h2 { "Time against key size" }
            p.muted { "Markers are measured. " (wording::BANDS) }
            div.charts { @for scaling in &advice.scaling { (scaling_chart(scaling)) } }
        }
        h2 { "Support" }
        (matrix(&advice.devices))
        h2 { "Sources" }
        dl {
            @for device in &advice.devices {
                dt { (device.name) }
                dd { (device.source) ". " span.muted { (device.notes.join(" ")) } }
            }
        }
        @if advice.simulators_left_out > 0 { p { "Simulators left out: " (advice.simulators_left_out) "." } }
        script { (PreEscaped(include_str!("page.js"))) }
    };
    page(&title, body)
}

fn answer(index: usize, ranking: &Ranking) -> Markup {
    html! {
        a href=(format!("#key{index}")) {
            span.muted { (wording::ranking_title(ranking)) }
            @if let Some((best, total)) = wording::winner(ranking) {
                strong { (duration(total.value)) }
                span { (best.device) }
            } @else {
                strong { "None" }
                span { "is known to run it" }
            }
            span.muted { (wording::tally(ranking)) }
        }
    }
}

/// What all the rankings share: one time axis, and one list of notes.
struct Layout<'a> {
    scale: Scale,
    budget: Option<f64>,
    footnotes: &'a Footnotes<'a>,
}

impl Layout<'_> {
    fn at(&self, ms: f64) -> String {
        format!("{:.2}%", self.scale.share(ms) * 100.0)
    }

    fn ranking(&self, ranking: &Ranking) -> Markup {
        html! {
            h2 { (wording::ranking_title(ranking)) }
            @if let Some(line) = wording::not_counted(ranking) { p.muted { (line) } }
            @if wording::contenders(ranking).next().is_some() { (self.axis()) }
            @for (placing, total) in wording::contenders(ranking) { (self.contender(placing, total)) }
            (self.others(ranking, Verdict::Unknown, "Unknown"))
            (self.others(ranking, Verdict::Out, "Out"))
        }
    }

    fn axis(&self) -> Markup {
        html! {
            div.placing.axis aria-hidden="true" {
                svg {
                    @for tick in self.scale.ticks(5) {
                        text x=(self.at(tick)) y="28" text-anchor="middle" { (duration(tick)) }
                    }
                    @if let Some(budget) = self.budget {
                        @let anchor = if self.scale.share(budget) > 0.5 { "end" } else { "start" };
                        text.budget x=(self.at(budget)) y="12" text-anchor=(anchor) { "budget " (duration(budget)) }
                    }
                }
            }
        }
    }

    fn contender(&self, placing: &Placing, total: Estimate) -> Markup {
        let sign = match placing.verdict {
            Verdict::Fits => "✓",
            Verdict::Borderline => "≈",
            _ => "?",
        };
        let upright = |class: &str, ms| html! { line class=(class) x1=(self.at(ms)) x2=(self.at(ms)) y1="0" y2="100%" {} };
        html! {
            div class=(format!("placing {}", placing.verdict)) {
                div {
                    @if let Some(rank) = placing.rank { span.rank { (rank) } }
                    b { (placing.device) }
                    div.muted { span.verdict { (sign) " " (placing.verdict) } " · support: " (placing.support) }
                }
                div.total {
                    b { (duration(total.value)) } " " span.muted { (total.basis) }
                    div.muted { (wording::range(total)) }
                }
                svg aria-hidden="true" {
                    @for tick in self.scale.ticks(5) { (upright("grid", tick)) }
                    @if let Some(budget) = self.budget { (upright("budget", budget)) }
                    line.range x1=(self.at(total.low)) x2=(self.at(total.high)) y1="50%" y2="50%" {}
                    circle cx=(self.at(total.value)) cy="50%" r="5.5" {}
                }
                (self.details(placing))
            }
        }
    }

    fn details(&self, placing: &Placing) -> Markup {
        let marks = |notes: &[String]| {
            html! {
                @for (number, note) in self.footnotes.numbers(notes).into_iter().zip(notes) {
                    a href=(format!("#note{number}")) title=(note) { "[" (number) "]" }
                }
            }
        };
        let parts = wording::breakdown(placing);
        html! {
            ul.parts {
                @for part in parts { li { (part.step) " " b { (wording::part_time(part)) } " " (marks(&part.notes)) } }
                @if !parts.is_empty() {
                    li { "link, " (placing.link_bytes) " bytes " b { (duration(placing.link_ms)) " modelled" } }
                }
                @if !placing.workarounds.is_empty() { li { "workaround " (marks(&placing.workarounds)) } }
                @if placing.verdict == Verdict::Unconfirmed { li { b { (placing.reasons.join("; ")) } } }
            }
        }
    }

    fn others(&self, ranking: &Ranking, verdict: Verdict, title: &str) -> Markup {
        let groups = wording::grouped(ranking, verdict);
        let count: usize = groups.iter().map(|(_, names)| names.len()).sum();
        html! {
            @if count > 0 {
                details {
                    summary { (title) ": " (count) }
                    dl {
                        @for (placing, names) in groups {
                            dt { @for name in names { div { (name) } } }
                            dd { (wording::why(placing)) (self.details(placing)) }
                        }
                    }
                }
            }
        }
    }
}

fn scaling_chart(scaling: &Scaling) -> Markup {
    let lines = scaling.devices.iter().map(|series| Line {
        label: series.device.clone(),
        points: &series.measured,
        band: &series.band,
    });
    let chart = Chart {
        title: wording::scaling_title(scaling),
        x_label: if scaling.family == Family::Rsa { "modulus, bits" } else { "field, bits" },
        y_label: "",
        y_tick: duration,
        logarithmic: true,
        lines: lines.collect(),
    };
    chart.render()
}

fn matrix(devices: &[Profile]) -> Markup {
    let columns = devices.first().map_or(&[][..], |device| &device.support);
    html! {
        form id="filter" hidden {
            label { "Name " input id="filter-name" type="search"; }
            label {
                "Has "
                select id="filter-column" {
                    option value="" { "anything" }
                    @for (index, column) in columns.iter().enumerate() { option value=(index) { (column.title()) } }
                }
            }
            label { "From " input id="filter-bits" type="number" min="0" placeholder="bits"; }
            label { input id="filter-seen" type="checkbox"; " seen to work" }
            output id="filter-count" aria-live="polite" {}
        }
        div.scroll role="region" aria-label="Support matrix" tabindex="0" {
            table id="matrix" {
                thead { tr { th scope="col" { "Device" } @for column in columns { th scope="col" { (column.title()) } } } }
                tbody {
                    @for device in devices {
                        tr { th scope="row" { (device.name) } @for capability in &device.support { (cell(capability)) } }
                    }
                }
            }
        }
        p.muted { (wording::SUPPORT_KEY) }
    }
}

fn cell(capability: &Capability) -> Markup {
    let status = serde_json::json!(capability.status);
    html! {
        td class=[status.as_str()] data-bits=[capability.up_to] title=(capability) aria-label=(capability) {
            (wording::support_cell(capability))
        }
    }
}
