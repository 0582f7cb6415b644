//! Text inside HTML, MathML, SVG and XML.

/// Makes text safe between tags and inside quoted attributes. Characters that XML forbids are replaced.
pub fn escape(text: &str) -> String {
    quick_xml::escape::escape(super::printable(text)).into_owned()
}

/// An element with no attributes, around markup that is already escaped.
pub fn element(tag: &str, inner: impl IntoIterator<Item = String>) -> String {
    format!("<{tag}>{}</{tag}>", String::from_iter(inner))
}
