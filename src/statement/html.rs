//! Renders statements as one HTML page that loads nothing and has no script.

use anyhow::{Context, Result, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use pulldown_cmark::{CowStr, Event, Tag, TagEnd};

use super::definition::Statement;
use super::markdown::{Piece, pieces};
use super::mathml::is_only_mathml;
use super::samples::Sample;
use crate::model::{Data, MIB};
use crate::problem::{Problem, Task};
use crate::text::{is_one_of, shorten};

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
/// The HTML elements that a statement may use, without attributes. Any other HTML stays text.
const PLAIN_ELEMENTS: &str = "b br center code em i kbd s strong sub sup tt u var";
const IMAGE_TYPES: [(&str, &str); 6] = [
    ("png", "png"),
    ("jpg", "jpeg"),
    ("jpeg", "jpeg"),
    ("gif", "gif"),
    ("webp", "webp"),
    ("svg", "svg+xml"),
];
const MAX_IMAGE_MIB: u64 = 16;
/// The parser of formulas is recursive.
const MAX_FORMULA_BYTES: usize = 2000;

/// A formula or an image that cannot be shown adds one of the `warnings`, and stays text.
pub fn page(statements: &[Statement], warnings: &mut Vec<String>) -> Result<String> {
    let math = LatexToMathML::new(MathCoreConfig::default())
        .map_err(|_| anyhow!("cannot convert formulas"))?;
    let titles = Vec::from_iter(statements.iter().map(|own| &*own.title));
    let page = html! {
        (DOCTYPE)
        html {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (titles.join(", ")) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                @for statement in statements {
                    article {
                        h1 { (statement.title) }
                        p.limits { (limits(statement.problem).join(" · ")) }
                        (body(statement, &math, warnings))
                    }
                }
            }
        }
    };
    Ok(page.into_string() + "\n")
}

fn limits(problem: &Problem) -> Vec<String> {
    if problem.is_output_only {
        return vec!["Hand in the output for each input, and no program".into()];
    }
    let limits = problem.rules.limits;
    let mut facts = vec![
        format!("Time limit: {} s", limits.time.as_secs_f64()),
        format!("Memory limit: {} MiB", limits.memory / MIB),
    ];
    if let Task::Batch(task) = &problem.rules.task {
        facts.extend(
            task.input_file
                .iter()
                .map(|name| format!("Input: standard input or {name}")),
        );
        facts.extend(
            task.output_file
                .iter()
                .map(|name| format!("Output: standard output or {name}")),
        );
    }
    facts.extend(
        problem
            .rules
            .task
            .is_interactive()
            .then(|| "Interactive".into()),
    );
    facts
}

fn body(statement: &Statement, math: &LatexToMathML, warnings: &mut Vec<String>) -> Markup {
    let mut samples = (1..)
        .zip(&statement.samples)
        .map(|(number, own)| sample(number, own));
    let mut warn = |error: anyhow::Error| {
        let path = statement
            .path
            .as_deref()
            .unwrap_or(&statement.problem.package.folder);
        warnings.push(format!("{}: {error:#}", path.display()));
    };
    let raw = |html: String| Event::Html(html.into());
    let mut events = Vec::new();
    for piece in pieces(&statement.body) {
        events.push(match piece {
            Piece::NextSample => raw(samples.next().unwrap_or_default()),
            Piece::RemainingSamples => raw(samples.by_ref().collect()),
            Piece::Markup(event) => converted(&event, statement, math).unwrap_or_else(|error| {
                warn(error);
                fallback(event)
            }),
        });
    }
    let rest: String = samples.collect();
    if !rest.is_empty() {
        let plural = if statement.samples.len() > 1 { "s" } else { "" };
        events.push(raw(format!("<h2>Sample{plural}</h2>{rest}")));
    }
    let mut text = String::new();
    pulldown_cmark::html::push_html(&mut text, events.into_iter());
    PreEscaped(text)
}

/// The event as the page has it: with MathML for a formula, and an image's contents for its name.
fn converted<'a>(
    event: &Event<'a>,
    statement: &Statement,
    math: &LatexToMathML,
) -> Result<Event<'a>> {
    let formula = |latex: &str, display| {
        let shown = shorten(latex, 60);
        ensure!(
            latex.len() <= MAX_FORMULA_BYTES,
            "the formula ${shown}$ is over {MAX_FORMULA_BYTES} bytes long; split it"
        );
        let converted = math.convert_with_local_state(latex, display);
        let converted = converted.map_err(|error| {
            anyhow!(
                "the formula ${shown}$ cannot be shown: {}",
                error.error_message()
            )
        })?;
        ensure!(
            is_only_mathml(&converted.mathml),
            "the formula ${shown}$ cannot be shown; move any link, `<` or `&` out of it"
        );
        Ok(Event::InlineHtml(converted.mathml.into()))
    };
    let mut event = event.clone();
    match &mut event {
        Event::InlineMath(latex) => return formula(latex, MathDisplay::Inline),
        Event::DisplayMath(latex) => return formula(latex, MathDisplay::Block),
        Event::Start(Tag::Image { dest_url, .. }) => {
            *dest_url = embedded(dest_url, statement)?.into()
        }
        Event::Start(Tag::Link { dest_url, .. }) if !is_safe_link(dest_url) => {
            *dest_url = "#".into()
        }
        Event::Start(Tag::HtmlBlock) => return Ok(Event::Start(Tag::Paragraph)),
        Event::End(TagEnd::HtmlBlock) => return Ok(Event::End(TagEnd::Paragraph)),
        Event::Html(html) | Event::InlineHtml(html) => {
            let name = html.trim().trim_matches(['<', '>', '/', ' ']);
            if !is_one_of(name, PLAIN_ELEMENTS) {
                return Ok(Event::Text(html.clone()));
            }
        }
        _ => {}
    }
    Ok(event)
}

/// An image without a source shows its description.
fn fallback(mut event: Event) -> Event {
    match &mut event {
        Event::InlineMath(latex) | Event::DisplayMath(latex) => return Event::Code(latex.clone()),
        Event::Start(Tag::Image { dest_url, .. }) => *dest_url = CowStr::from(""),
        _ => {}
    }
    event
}

fn is_safe_link(url: &str) -> bool {
    url.split_once(':')
        .is_none_or(|(scheme, _)| is_one_of(scheme, "http https mailto"))
}

fn embedded(name: &str, statement: &Statement) -> Result<String> {
    let path = statement.image_path(name);
    let path = path.with_context(|| {
        format!("the image {name} is no file in the problem's folder; put it there")
    })?;
    let extension = path.extension().unwrap_or_default();
    let known = IMAGE_TYPES
        .iter()
        .find(|(own, _)| extension.eq_ignore_ascii_case(own));
    let (_, kind) = known.with_context(|| {
        format!("the image {name} cannot be shown; save it as PNG, JPEG or SVG")
    })?;
    let data = Data::file(path);
    ensure!(
        data.size()? <= MAX_IMAGE_MIB * MIB,
        "the image {name} is over {MAX_IMAGE_MIB} MiB; make it smaller"
    );
    Ok(format!(
        "data:image/{kind};base64,{}",
        BASE64_STANDARD.encode(data.read()?)
    ))
}

fn sample(number: usize, sample: &Sample) -> String {
    let markup = html! {
        div.sample {
            @for (title, text) in &sample.0 {
                // A browser drops one line break at the start of `pre`.
                div { h3 { "Sample " (number) ": " (title) } pre { "\n" (text) } }
            }
        }
    };
    markup.into_string()
}
