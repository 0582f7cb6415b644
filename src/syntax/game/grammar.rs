//! The parser that pest makes, and a way to take its pairs apart.

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/game.pest"]
pub struct GameGrammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// The parts of a pair, which the grammar guarantees.
pub struct Parts<'a>(pest::iterators::Pairs<'a, Rule>);

impl<'a> Parts<'a> {
    pub fn of(pair: Pair<'a>) -> Parts<'a> {
        Parts(pair.into_inner())
    }

    pub fn part(&mut self) -> Pair<'a> {
        self.0.next().expect("the grammar gives this part")
    }

    pub fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.0
            .peek()
            .filter(|pair| pair.as_rule() == rule)
            .and_then(|_| self.0.next())
    }

    pub fn repeated(&mut self, rule: Rule) -> Vec<Pair<'a>> {
        std::iter::from_fn(|| self.optional(rule)).collect()
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a>;
    fn next(&mut self) -> Option<Pair<'a>> {
        self.0.next()
    }
}
