//! The text of an Office or OpenDocument file's XML, as a reader of the document sees it.

use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::file_name::has_extension;

/// A zip with one of these members is such a file.
const MARKERS: [&str; 2] = ["[Content_Types].xml", "META-INF/manifest.xml"];

/// An editor divides the text of these into runs wherever it likes, even inside a word.
const PARAGRAPHS: [&[u8]; 5] = [b"p", b"h", b"si", b"is", b"text"];

const SPACES: [&[u8]; 5] = [b"tab", b"br", b"cr", b"s", b"line-break"];

/// These stand among a paragraph's runs, and are no part of its sentence.
const ASIDES: [&[u8]; 3] = [b"delText", b"instrText", b"posOffset"];

pub(super) fn is_marker(member: &str) -> bool {
    MARKERS.contains(&member)
}

pub(super) fn is_xml(member: &str) -> bool {
    has_extension(Path::new(member), &["xml", "rels"]) || member.ends_with("/.rels")
}

/// Whether a member is a printer driver's settings, which Office saves in many files.
pub(super) fn is_for_printer(member: &str) -> bool {
    member.contains("/printerSettings/printerSettings") && member.ends_with(".bin")
}

/// The text of `xml`, with a line for each paragraph. After those come what a page doesn't show:
/// comments, deleted text, links' targets, and attributes with words in them.
pub(super) fn text_of(xml: &str) -> Result<String, quick_xml::Error> {
    let mut reader = Reader::from_str(xml);
    let mut shown = String::new();
    let mut unshown = String::new();
    let mut open_paragraphs = 0_usize;
    let mut is_aside = false;
    loop {
        let text = if is_aside { &mut unshown } else { &mut shown };
        match reader.read_event()? {
            Event::Start(element) => {
                let name = element.local_name();
                open_paragraphs += usize::from(PARAGRAPHS.contains(&name.as_ref()));
                is_aside = ASIDES.contains(&name.as_ref());
                add_space(&element, text);
                add_attributes(&element, &mut unshown)?;
            }
            Event::Empty(element) => {
                add_space(&element, text);
                add_attributes(&element, &mut unshown)?;
            }
            Event::End(element) => {
                let is_paragraph = PARAGRAPHS.contains(&element.local_name().as_ref());
                open_paragraphs -= usize::from(is_paragraph);
                if is_paragraph || is_aside || open_paragraphs == 0 {
                    end_line(text);
                }
                is_aside = false;
            }
            Event::Text(run) => {
                // White space around a line break only lays the XML out.
                let is_layout = run.contains(&b'\n') && run.trim_ascii().is_empty();
                if !is_layout {
                    text.push_str(&String::from_utf8_lossy(&run));
                }
            }
            Event::CData(run) => text.push_str(&String::from_utf8_lossy(&run)),
            Event::GeneralRef(name) => {
                let entity = format!("&{};", String::from_utf8_lossy(&name));
                text.push_str(&htmlize::unescape(entity));
            }
            Event::Comment(note) | Event::DocType(note) => add_line(&note, &mut unshown),
            Event::PI(note) => add_line(&note, &mut unshown),
            Event::Decl(_) => {}
            Event::Eof => break,
        }
    }
    end_line(&mut shown);
    Ok(shown + &unshown)
}

fn add_space(element: &BytesStart<'_>, text: &mut String) {
    if SPACES.contains(&element.local_name().as_ref()) {
        text.push(' ');
    }
}

fn add_attributes(element: &BytesStart<'_>, text: &mut String) -> Result<(), quick_xml::Error> {
    // The check for repeated names would take quadratic time.
    for attribute in element.attributes().with_checks(false) {
        let attribute = attribute?;
        let is_link = matches!(attribute.key.local_name().as_ref(), b"Target" | b"href")
            && attribute.value.contains(&b':');
        if is_link || attribute.value.contains(&b' ') {
            add_line(&attribute.value, text);
        }
    }
    Ok(())
}

fn add_line(escaped: &[u8], text: &mut String) {
    text.push_str(&htmlize::unescape(String::from_utf8_lossy(escaped)));
    end_line(text);
}

fn end_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}
