//! The button that plays the game.

use serde_json::json;

use super::Html;
use crate::document::play::{Play, Tracked};
use crate::render::text;

pub const SCRIPT: &str = include_str!("play.js");

pub fn section(html: Html, play: &Play) -> String {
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
            format!(
                "<tr class=\"{class}\"><td>{}</td><td>–</td><td>{}</td></tr>\n",
                html.inline(&one.label),
                html.inline(&one.exact)
            )
        };
        all.iter().map(row).collect()
    };
    format!(
        "<section class=\"play\">\n<h2>Play it</h2>\n<p>{}</p>\n\
         <p><button data-plays=\"1\">Play once</button><button data-plays=\"1000\">Play 1000 times</button></p>\n\
         <div class=\"wide\"><table>\n<tr><th></th><th>So far</th><th>Exact</th></tr>\n{}{}</table></div>\n\
         <p><output></output></p>\n<script type=\"application/json\">{data}</script>\n</section>",
        html.inline(&play.setting),
        rows("ending", &play.endings),
        rows("total", &play.totals),
    )
}
