//! Checks a converted formula. The converter copies some of its input without escaping it, as in
//! `\operatorname{<script>}`.

use roxmltree::{Document, Node};

use crate::text::is_one_of;

/// MathML's elements, and the `span` that the converter uses for fonts in text.
const ELEMENTS: &str = "math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom \
    mprescripts mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder \
    munderover none span";
const ATTRIBUTES: &str = "accent accentunder class columnspan depth display displaystyle fence \
    form height id largeop linethickness lspace mathvariant maxsize minsize movablelimits \
    notation rowspan rspace scriptlevel separator stretchy style symmetric voffset width";

/// Whether it is well formed, and has no markup but that of a formula.
pub fn is_only_mathml(markup: &str) -> bool {
    let is_allowed = |node: Node| {
        let mut attributes = node.attributes();
        is_one_of(node.tag_name().name(), ELEMENTS)
            && node.namespaces().len() == 0
            && attributes.all(|own| is_one_of(own.name(), ATTRIBUTES))
    };
    // HTML and XML disagree on where a comment, a CDATA section or an instruction ends.
    !markup.contains("<!")
        && !markup.contains("<?")
        && Document::parse(markup)
            .is_ok_and(|own| own.descendants().filter(Node::is_element).all(is_allowed))
}
