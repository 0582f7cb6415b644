//! Moodle XML. HTML goes in as escaped text, not as CDATA, so nothing in it can end an element.

use super::html::Html;
use super::text::inline;
use super::xml::escape;
use crate::document::Block;
use crate::document::quiz::Numerical;

/// Moodle keeps no more of a name than this.
const LONGEST_NAME: usize = 200;

pub fn quiz(title: &str, questions: &[Numerical]) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<quiz>\n");
    for group in questions.chunk_by(|a, b| a.category == b.category) {
        // A slash parts the levels of a category, unless it is doubled.
        let [top, own] =
            [title, &inline(&group[0].category)].map(|level| name(level).replace('/', "//"));
        xml += &format!(
            "  <question type=\"category\">\n    \
             <category><text>$course$/{top}/{own}</text></category>\n  </question>\n"
        );
        xml.extend(group.iter().map(question));
    }
    xml + "</quiz>\n"
}

fn name(text: &str) -> String {
    escape(&text.chars().take(LONGEST_NAME).collect::<String>())
}

fn question(question: &Numerical) -> String {
    let html = |blocks: &[Block]| escape(&Html::Tex.blocks(blocks));
    let answers = question.responses.iter().map(|response| {
        format!(
            "    <answer fraction=\"100\"><text>{}</text><tolerance>{}</tolerance></answer>\n",
            response.value, response.tolerance
        )
    });
    format!(
        "  <question type=\"numerical\">\n    <name><text>{}</text></name>\n    \
         <questiontext format=\"html\"><text>{}</text></questiontext>\n    \
         <generalfeedback format=\"html\"><text>{}</text></generalfeedback>\n    \
         <defaultgrade>1</defaultgrade>\n{}  </question>\n",
        name(&inline(&question.name)),
        html(&question.text),
        html(&question.feedback),
        answers.collect::<String>(),
    )
}
