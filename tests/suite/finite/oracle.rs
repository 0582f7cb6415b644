//! An oracle that solves no equation: it follows every play for thousands of steps, in floating point.

use super::games::{Event, Game, OUTCOMES, Question, Statistic, Target};

const STEPS: usize = 4000;
/// Less than this is left of plays that end for sure.
const NEGLIGIBLE: f64 = 1e-9;

/// Sums over some plays, each weighted by its chance.
#[derive(Clone, Copy, Default)]
struct Bundle {
    chance: f64,
    tally: f64,
    square: f64,
    /// The tally, had every gain been taken as positive.
    activity: f64,
}

impl Bundle {
    fn add(&mut self, from: Bundle, chance: f64, gain: f64) {
        self.chance += chance * from.chance;
        self.tally += chance * (from.tally + gain * from.chance);
        self.square += chance * (from.square + 2.0 * gain * from.tally + gain * gain * from.chance);
        self.activity += chance * (from.activity + gain.abs() * from.chance);
    }
}

/// Each ending and length, with its plays. Those that never end have an infinite length.
pub struct Plays(Vec<Ended>);

impl Plays {
    pub fn new(game: &Game, point: [f64; 2], from: usize) -> Plays {
        let rules: Vec<Vec<_>> = game.states.iter().map(|state| state.moves(point)).collect();
        let (mut plays, mut going) = (Vec::new(), vec![Bundle::default(); rules.len()]);
        going[from].chance = 1.0;
        for steps in 0..STEPS {
            let mut ended = [Bundle::default(); OUTCOMES.len()];
            let taking = if steps == 0 {
                Vec::new()
            } else {
                std::mem::replace(&mut going, vec![Bundle::default(); rules.len()])
            };
            let mut follow = |state: usize, bundle: Bundle, going: &mut [Bundle]| {
                for &(chance, gain, target) in &rules[state] {
                    match target {
                        Target::State(next) => going[next].add(bundle, chance, gain),
                        Target::Outcome(outcome) => ended[outcome].add(bundle, chance, gain),
                    }
                }
            };
            taking
                .iter()
                .enumerate()
                .filter(|it| it.1.chance > 0.0)
                .for_each(|(at, &it)| follow(at, it, &mut going));
            // A free state leads only to later ones.
            for state in (0..rules.len()).filter(|&state| game.states[state].is_free()) {
                follow(state, std::mem::take(&mut going[state]), &mut going);
            }
            let ended = ended
                .into_iter()
                .enumerate()
                .filter(|(_, bundle)| bundle.chance > 1e-30);
            plays.extend(ended.map(|(outcome, bundle)| (Some(outcome), steps as f64, bundle)));
            if going.iter().all(|bundle| bundle.chance < 1e-30) {
                break;
            }
        }
        plays.extend(
            going
                .into_iter()
                .filter(|it| it.chance > NEGLIGIBLE)
                .map(|bundle| (None, f64::INFINITY, bundle)),
        );
        Plays(plays)
    }

    /// NaN stands for undefined.
    pub fn answer(&self, question: &Question, k: f64) -> f64 {
        let holds = |event: &Event, play: &(_, _, _)| event.holds(play.0, play.1, k);
        let given: Vec<_> = self
            .0
            .iter()
            .filter(|play| question.given.iter().all(|it| holds(it, play)))
            .collect();
        let weight: f64 = given.iter().map(|play| play.2.chance).sum();
        let mean =
            |of: &dyn Fn(&Ended) -> f64| given.iter().map(|play| of(play)).sum::<f64>() / weight;
        let variance = |mean: f64, square: f64| {
            if mean.is_infinite() {
                f64::INFINITY
            } else {
                square - mean * mean
            }
        };
        let (length, tally) = (
            mean(&|play| play.1 * play.2.chance),
            mean(&|play| tally_limit(play.0, play.2)),
        );
        match &question.statistic {
            Statistic::Chance(event) => mean(&|play| {
                if holds(event, play) {
                    play.2.chance
                } else {
                    0.0
                }
            }),
            Statistic::MeanLength => length,
            Statistic::LengthVariance => {
                variance(length, mean(&|play| play.1 * play.1 * play.2.chance))
            }
            Statistic::MeanTally => tally,
            Statistic::TallyVariance => variance(tally, mean(&|play| play.2.square)),
            Statistic::Generating => mean(&|play| 0.5f64.powf(play.1) * play.2.chance),
        }
    }
}

/// A tally that is still changing after all these steps grows in proportion to them, or else has no limit.
fn tally_limit(ending: Option<usize>, bundle: Bundle) -> f64 {
    let in_all = bundle.chance * STEPS as f64;
    match ending {
        None if bundle.activity > 0.02 * in_all && bundle.tally.abs() < 0.004 * in_all => f64::NAN,
        None if bundle.activity > 0.02 * in_all => bundle.tally * f64::INFINITY,
        _ => bundle.tally,
    }
}

/// The outcome (none for plays that go on), the length, and the plays that share them.
type Ended = (Option<usize>, f64, Bundle);
