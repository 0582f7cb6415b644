//! The button that plays the game. `play.js` reads the data that is written here.

use serde_json::json;

use crate::document::Text;
use crate::document::play::{Playable, Tracked};
use crate::render::text;

pub fn section(play: &Playable, inline: &dyn Fn(&Text) -> String) -> String {
    let labels: Vec<String> = play
        .positions
        .iter()
        .map(|position| text::inline(&position.label))
        .collect();
    let moves: Vec<_> = play
        .positions
        .iter()
        .map(|position| &position.moves)
        .collect();
    // No `<` is left in the data, so nothing in it can close the script element.
    let data = json!({"labels": labels, "moves": moves})
        .to_string()
        .replace('<', "\\u003c");
    let rows = |class: &str, all: &[Tracked]| -> String {
        let row = |one: &Tracked| {
            let (label, exact) = (inline(&one.label), inline(&one.exact));
            format!("<tr class=\"{class}\"><td>{label}</td><td>–</td><td>{exact}</td></tr>\n")
        };
        all.iter().map(row).collect()
    };
    format!(
        "<section class=\"play\">\n<h2>Play it</h2>\n<p>{}</p>\n\
         <p><button data-plays=\"1\">Play once</button><button data-plays=\"1000\">Play 1000 times</button></p>\n\
         <div class=\"wide\"><table>\n<tr><th></th><th>So far</th><th>Exact</th></tr>\n{}{}</table></div>\n\
         <p><output></output></p>\n<script type=\"application/json\">{data}</script>\n</section>",
        inline(&play.setting),
        rows("ending", &play.endings),
        rows("total", &play.totals),
    )
}
