//! Renders a statement as the LaTeX that Kattis packages have. Their tools add limits and samples.

use pulldown_cmark::{Event, HeadingLevel, LinkType, Tag, TagEnd};

use super::definition::{Image, Statement};
use super::markdown::{Piece, pieces};

/// The signs that are common in statements, and that pdfLaTeX knows only as commands.
const MATH_SIGNS: [(char, &str); 14] = [
    ('≤', r"\le"),
    ('≥', r"\ge"),
    ('≠', r"\ne"),
    ('≈', r"\approx"),
    ('×', r"\times"),
    ('·', r"\cdot"),
    ('−', "-"),
    ('±', r"\pm"),
    ('→', r"\to"),
    ('←', r"\gets"),
    ('∞', r"\infty"),
    ('π', r"\pi"),
    ('<', "<"),
    ('>', ">"),
];

/// problemtools does not have these commands, and puts every sample at the end.
const SAMPLE_COMMANDS: &str =
    "\\providecommand{\\nextsample}{}\n\\providecommand{\\remainingsamples}{}\n\n";

/// BAPCtools does not load `ulem`, which has this command.
const STRIKE_COMMAND: &str = "\\providecommand{\\sout}[1]{[deleted: #1]}\n\n";

/// A table's column with a longer text than this is wrapped, in characters.
const LONGEST_UNWRAPPED_CELL: usize = 30;

pub fn latex(statement: &Statement) -> String {
    let mut writer = Writer {
        text: format!("\\problemname{{{}}}\n\n", escaped(&statement.title)),
        images: statement.images(),
        ..Writer::default()
    };
    writer.text += SAMPLE_COMMANDS;
    let mut pieces = pieces(&statement.body).into_iter();
    let is_struck = |own: &Piece| matches!(own, Piece::Markup(Event::Start(Tag::Strikethrough)));
    if pieces.as_slice().iter().any(is_struck) {
        writer.text += STRIKE_COMMAND;
    }
    while let Some(piece) = pieces.next() {
        match piece {
            Piece::Markup(Event::Start(Tag::Table(columns))) => {
                writer.text += &table_start(columns.len(), pieces.as_slice());
            }
            Piece::NextSample => writer.text += "\\nextsample\n\n",
            Piece::RemainingSamples => writer.text += "\\remainingsamples\n\n",
            Piece::Markup(event) => writer.event(event, statement),
        }
    }
    writer.text.trim_end().to_owned() + "\n"
}

/// `following` starts with the table's head.
fn table_start(column_count: usize, following: &[Piece]) -> String {
    let mut is_wrapped = vec![false; column_count];
    let (mut cell, mut length) = (0, 0);
    for piece in following {
        match piece {
            Piece::Markup(Event::End(TagEnd::Table)) => break,
            Piece::Markup(Event::End(TagEnd::TableCell)) => {
                is_wrapped[cell % column_count] |= length > LONGEST_UNWRAPPED_CELL;
                (cell, length) = (cell + 1, 0);
            }
            Piece::Markup(Event::Text(text) | Event::Code(text)) => length += text.chars().count(),
            _ => {}
        }
    }
    let width = 0.6 / is_wrapped.iter().filter(|&&is| is).count().max(1) as f64;
    let columns = is_wrapped.iter().map(|is| match is {
        true => format!(r"p{{{width:.2}\textwidth}}|"),
        false => "l|".into(),
    });
    let columns = String::from_iter(columns);
    format!("\\begin{{center}}\n\\begin{{tabular}}{{|{columns}}}\n\\hline\n")
}

#[derive(Default)]
struct Writer {
    text: String,
    images: Vec<Image>,
    /// The target of the open link, which is printed after its text.
    link_target: Option<String>,
    is_verbatim: bool,
    /// The text is an image's description, which is not printed.
    is_in_image: bool,
    is_first_cell: bool,
}

impl Writer {
    fn event(&mut self, event: Event, statement: &Statement) {
        let text = match event {
            Event::Start(tag) => self.start(tag, statement),
            Event::End(TagEnd::Link) => match self.link_target.take() {
                Some(url) => format!(r" (\texttt{{{}}})", escaped(&url)),
                None => String::new(),
            },
            Event::End(tag) => self.end(tag).into(),
            _ if self.is_in_image => String::new(),
            Event::Text(text) if self.is_verbatim => {
                text.replace(r"\end{verbatim}", r"\end {verbatim}")
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => escaped(&text),
            Event::Code(code) => format!(r"\texttt{{{}}}", escaped(&code)),
            Event::InlineMath(formula) => format!("${formula}$"),
            Event::DisplayMath(formula) => format!(r"\[{formula}\]"),
            Event::SoftBreak => "\n".into(),
            Event::HardBreak => "\\newline\n".into(),
            _ => "\n\n".into(),
        };
        self.text += &text;
    }

    fn start(&mut self, tag: Tag, statement: &Statement) -> String {
        match tag {
            Tag::Heading {
                level: HeadingLevel::H1 | HeadingLevel::H2,
                ..
            } => r"\section*{",
            Tag::Heading { .. } => r"\subsection*{",
            Tag::Emphasis => r"\emph{",
            Tag::Strong => r"\textbf{",
            Tag::Strikethrough => r"\sout{",
            // The text of an autolink is its target.
            Tag::Link {
                link_type,
                dest_url,
                ..
            } if !matches!(link_type, LinkType::Autolink | LinkType::Email) => {
                self.link_target = Some(dest_url.into_string());
                ""
            }
            Tag::BlockQuote(_) => "\\begin{quote}\n",
            Tag::List(None) => "\\begin{itemize}\n",
            Tag::List(Some(_)) => "\\begin{enumerate}\n",
            Tag::Item => r"\item{} ",
            Tag::CodeBlock(_) => {
                self.is_verbatim = true;
                "\\begin{verbatim}\n"
            }
            Tag::TableHead | Tag::TableRow => {
                self.is_first_cell = true;
                ""
            }
            Tag::TableCell if !std::mem::take(&mut self.is_first_cell) => " & ",
            Tag::Image { dest_url, .. } => {
                let path = statement.image_path(&dest_url);
                let mut images = self.images.iter();
                let Some(image) = images.find(|own| Some(&own.path) == path.as_ref()) else {
                    return String::new();
                };
                self.is_in_image = true;
                return format!(r"\includegraphics[width=0.6\textwidth]{{{}}}", image.name);
            }
            _ => "",
        }
        .into()
    }

    fn end(&mut self, tag: TagEnd) -> &'static str {
        match tag {
            TagEnd::Paragraph | TagEnd::HtmlBlock => "\n\n",
            TagEnd::Heading(_) => "}\n\n",
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => "}",
            TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
            TagEnd::List(false) => "\\end{itemize}\n\n",
            TagEnd::List(true) => "\\end{enumerate}\n\n",
            TagEnd::Item => "\n",
            TagEnd::CodeBlock => {
                self.is_verbatim = false;
                "\\end{verbatim}\n\n"
            }
            TagEnd::Table => "\\end{tabular}\n\\end{center}\n\n",
            TagEnd::TableHead | TagEnd::TableRow => " \\\\ \\hline\n",
            TagEnd::Image => {
                self.is_in_image = false;
                ""
            }
            _ => "",
        }
    }
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match (c, MATH_SIGNS.iter().find(|(sign, _)| *sign == c)) {
        (_, Some((_, command))) => format!("${command}$"),
        ('\\', _) => r"\textbackslash{}".into(),
        ('^', _) => r"\textasciicircum{}".into(),
        ('~', _) => r"\textasciitilde{}".into(),
        ('#' | '$' | '%' | '&' | '_' | '{' | '}', _) => format!(r"\{c}"),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}
