//! A class's derivations through the public API. `docs/checking.md` has the figures.

use divan::Bencher;
use firststep::{Format, Input, Options, Report};

const CLASS: usize = 200;

fn main() {
    divan::main();
}

/// Each derivation is an example's worked solution. In every second one, a plus sign is turned into a minus.
#[divan::bench(args = ["passing-the-coin", "craps", "wait-for-hth", "gamblers-ruin"], sample_count = 3)]
fn class(bencher: Bencher<'_, '_>, example: &str) {
    let (game, options) = (
        firststep::example(example)
            .expect("the example exists")
            .input(),
        Options::new(),
    );
    let page = firststep::solve(&game, &options)
        .expect("the example is solved")
        .render(Format::Markdown);
    let signs: Vec<usize> = page.match_indices(" + ").map(|(at, _)| at).collect();
    let work = |student: usize| {
        let at = signs[student / 2 % signs.len()];
        let sign = if student.is_multiple_of(2) {
            " + "
        } else {
            " - "
        };
        Input::new(
            format!("{student}.md"),
            format!("{}{sign}{}", &page[..at], &page[at + sign.len()..]),
        )
    };
    let works: Vec<Input> = (0..CLASS).map(work).collect();
    bencher.bench(|| {
        let reports =
            firststep::check_all(&works, Some(&game), &options).expect("the game is read");
        Report::render_all(&reports, Format::Text)
    });
}
