//! Parses a statement's Markdown, and finds its title, its images and the places for its samples.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, TextMergeStream};

/// An event of the text, or a place for samples.
pub enum Piece<'a> {
    Markup(Event<'a>),
    /// A paragraph that is `{{nextsample}}`.
    NextSample,
    /// A paragraph that is `{{remainingsamples}}`.
    RemainingSamples,
}

pub fn parser(text: &str) -> Parser<'_> {
    Parser::new_ext(
        text,
        Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
    )
}

pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    for event in TextMergeStream::new(parser(text)) {
        let place = match (&event, &pieces[..]) {
            (
                Event::End(TagEnd::Paragraph),
                [
                    ..,
                    Piece::Markup(Event::Start(Tag::Paragraph)),
                    Piece::Markup(Event::Text(text)),
                ],
            ) => match &**text {
                "{{nextsample}}" => Some(Piece::NextSample),
                "{{remainingsamples}}" => Some(Piece::RemainingSamples),
                _ => None,
            },
            _ => None,
        };
        if place.is_some() {
            pieces.truncate(pieces.len() - 2);
        }
        pieces.push(place.unwrap_or(Piece::Markup(event)));
    }
    pieces
}

/// Takes off a top-level heading at the start.
pub fn split_title(text: &str) -> (Option<String>, String) {
    let mut events = parser(text).into_offset_iter();
    let Some((
        Event::Start(Tag::Heading {
            level: HeadingLevel::H1,
            ..
        }),
        range,
    )) = events.next()
    else {
        return (None, text.into());
    };
    let inside = events
        .map(|(event, _)| event)
        .take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let words = inside.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => Some(text.into_string()),
        _ => None,
    });
    let title = Some(String::from_iter(words)).filter(|title| !title.trim().is_empty());
    (title, text[range.end..].trim_start_matches('\n').into())
}

pub fn image_names(text: &str) -> Vec<String> {
    let names = parser(text).filter_map(|event| match event {
        Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    });
    names.collect()
}
