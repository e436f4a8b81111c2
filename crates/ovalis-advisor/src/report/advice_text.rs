//! The advice for a terminal.

use super::{
    device_text::matrix,
    plain::{Plain, aligned},
    wording::{self, Footnotes},
};
use crate::{
    advice::{Advice, Placing, Ranking, Scaling, Verdict},
    duration,
};

/// The rankings and their notes; if `full`, also time against key size, support and sources.
pub fn advice_text(advice: &Advice, full: bool) -> String {
    let (protocol, footnotes) = (&advice.protocol, Footnotes::of(advice));
    let mut text = Plain::default();
    text.heading(
        format!("{}: {}", protocol.name, protocol.description).trim_end_matches([':', ' ']),
    );
    text.paragraph(0, &wording::conditions(protocol));
    for ranking in &advice.rankings {
        write_ranking(&mut text, ranking, &footnotes);
    }

    text.heading("Notes");
    text.paragraph(2, wording::LABELS);
    for (number, note) in (1..).zip(&footnotes.notes) {
        text.paragraph(2, &format!("[{number}] {note}"));
    }
    if full {
        text.heading(&format!("Time against key size. {}", wording::BANDS));
        advice.scaling.iter().for_each(|scaling| write_scaling(&mut text, scaling));
        text.heading("Support");
        matrix(&mut text, &advice.devices);
        text.heading("Sources");
        for device in &advice.devices {
            text.paragraph(
                2,
                &format!("{}: {}. {}", device.name, device.source, device.notes.join(" ")),
            );
        }
    }

    // The answer comes last, where it stays on the screen.
    text.heading("Fastest");
    let answer = |ranking| {
        let best = wording::winner(ranking)
            .map(|(best, total)| [best.device.clone(), duration(total.value)]);
        let [device, total] = best.unwrap_or(["none is known to run it".into(), String::new()]);
        vec![wording::ranking_title(ranking), device, total, wording::tally(ranking)]
    };
    text.table(&["key", "device", "total", "of all devices"], advice.rankings.iter().map(answer));
    if advice.simulators_left_out > 0 {
        text.paragraph(2, &format!("Simulators left out: {}.", advice.simulators_left_out));
    }
    text.finish()
}

fn write_ranking(text: &mut Plain, ranking: &Ranking, footnotes: &Footnotes) {
    text.heading(&format!("== {}", wording::ranking_title(ranking)));
    if let Some(line) = wording::not_counted(ranking) {
        text.paragraph(0, &line);
    }
    let rows = wording::contenders(ranking).map(|(placing, total)| {
        vec![
            placing.rank.map_or("?".into(), |rank| rank.to_string()),
            placing.device.clone(),
            duration(total.value),
            wording::range(total),
            total.basis.to_string(),
            placing.support.to_string(),
            placing.verdict.to_string(),
        ]
    });
    let lines = aligned(&["#", "device", "total", "range", "basis", "support", "verdict"], rows);
    if lines.len() > 1 {
        text.line(&lines[0]);
    }
    for ((placing, _), line) in wording::contenders(ranking).zip(&lines[1..]) {
        text.line(line);
        write_details(text, placing, footnotes);
        if !placing.reasons.is_empty() {
            text.paragraph(7, &placing.reasons.join("; "));
        }
    }
    for (verdict, title) in [(Verdict::Unknown, "Unknown"), (Verdict::Out, "Out")] {
        for (index, (placing, names)) in wording::grouped(ranking, verdict).into_iter().enumerate()
        {
            if index == 0 {
                text.line(&format!("  {title}:"));
            }
            text.paragraph(3, &format!("- {}: {}", wording::why(placing), names.join("; ")));
            write_details(text, placing, footnotes);
        }
    }
}

fn write_details(text: &mut Plain, placing: &Placing, footnotes: &Footnotes) {
    let marks = |notes: &[String]| {
        footnotes.numbers(notes).iter().map(|number| format!("[{number}]")).collect::<String>()
    };
    let parts = wording::breakdown(placing).iter();
    let mut items: Vec<_> = parts
        .map(|part| format!("{} {}{}", part.step, wording::part_time(part), marks(&part.notes)))
        .collect();
    if !items.is_empty() {
        items.push(format!("link {} modelled", duration(placing.link_ms)));
    }
    if !placing.workarounds.is_empty() {
        items.push(format!("workaround {}", marks(&placing.workarounds)));
    }
    if !items.is_empty() {
        text.paragraph(7, &items.join(", "));
    }
}

fn write_scaling(text: &mut Plain, scaling: &Scaling) {
    text.paragraph(2, &wording::scaling_title(scaling));
    for series in &scaling.devices {
        let measured =
            series.measured.iter().map(|(bits, ms)| format!("{bits}: {}", duration(*ms)));
        let beyond = series.band.last().filter(|_| series.band.len() > series.measured.len());
        let beyond = beyond.map(|&(bits, time)| {
            format!(
                "{bits}: {} ({}, by {})",
                duration(time.value),
                wording::range(time),
                series.model
            )
        });
        let times: Vec<_> = measured.chain(beyond).collect();
        text.paragraph(4, &format!("{} - {}", series.device, times.join(", ")));
    }
}
