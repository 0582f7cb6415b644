//! The names that a game brings to a derivation.

use crate::error::Result;
use crate::model::{Instance, Players};
use crate::syntax::derivation::Vocabulary;

pub fn vocabulary(instance: &Instance<'_>) -> Result<Vocabulary> {
    let game = instance.game;
    let mut vocabulary = Vocabulary::default();
    for parameter in &game.parameters {
        let name = parameter.symbol.name().to_owned();
        vocabulary
            .integers
            .extend(parameter.symbol.is_integer().then(|| name.clone()));
        if parameter.family.is_some() {
            &mut vocabulary.families
        } else {
            &mut vocabulary.numbers
        }
        .insert(name);
    }
    vocabulary.numbers.extend(
        game.abbreviations
            .iter()
            .map(|(name, _)| name.name().to_owned()),
    );
    vocabulary.numbers.extend(
        game.questions
            .iter()
            .filter_map(|question| question.name.clone()),
    );
    vocabulary.players = match instance.players()? {
        Players::Listed(players) => players.iter().map(ToString::to_string).collect(),
        Players::Range(first, _) => first.as_i64().map_or_else(Vec::new, |first| {
            (first..first + 6).map(|it| it.to_string()).collect()
        }),
    };
    let patterns = instance.race()?.into_iter().flat_map(|race| race.patterns);
    vocabulary.patterns = patterns
        .map(|(_, faces)| faces.iter().map(ToString::to_string).collect())
        .collect();
    let faces = instance.race()?.into_iter().flat_map(|race| race.faces);
    vocabulary.faces = faces
        .filter_map(|face| face.face.to_string().parse().ok())
        .collect();
    Ok(vocabulary)
}
