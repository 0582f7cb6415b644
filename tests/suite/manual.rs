//! The manual's examples: each `console` block is run, and each `game` block is solved.

use std::fs;

use firststep::{Input, Options};

#[test]
fn commands_print_what_the_manual_shows() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}

#[test]
fn games_in_the_manual_are_solved() {
    let mut count = 0;
    for path in crate::files("docs", "md")
        .into_iter()
        .chain(["README.md".into()])
    {
        for block in fs::read_to_string(&path)
            .unwrap()
            .split("```game\n")
            .skip(1)
        {
            let game = Input::new(
                path.display().to_string(),
                block.split("```").next().unwrap(),
            );
            let solution = firststep::solve(&game, &Options::new())
                .unwrap_or_else(|error| panic!("{}", error.report(false)));
            assert!(solution.failures().is_empty(), "{block}");
            count += 1;
        }
    }
    assert!(count > 3);
}
