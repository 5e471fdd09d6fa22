//! What the rule report and a scan's page have in common.

mod assets;
pub(crate) mod text;

use std::io;

use askama::Template;

pub(crate) use self::assets::Assets;

/// The start of the script of a page with a list, a search and filters.
pub(crate) const LIST_SCRIPT: &str = include_str!("../../templates/html/list.js");

/// Renders a whole page, with an escape in place of each invisible character.
pub(crate) fn render(template: &impl Template) -> io::Result<String> {
    let page = template.render().map_err(io::Error::other)?;
    Ok(atrx_source::escape::page(&text::escape_invisible(&page)))
}
