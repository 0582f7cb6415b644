//! Gives every claim its status: is it true of the game, and does it follow from earlier lines?

mod algebra;
mod answer;
mod carry;
mod general;
mod rounding;

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::Status;
use super::feedback::{self, Mistake};
use super::game::Catalogue;
use super::matching::{Roles, Uses};
use super::proof::{Context, Counterexample, Fault, Finding, Goal, Premises, Test, World};
use super::script::{Claim, Script};
use crate::algebra::atom::Assignment;
use crate::algebra::{Expr, Relation, Value};
use crate::document::{Text, text};
use crate::source::Source;
use crate::syntax::derivation::Sign;

/// What was found of one claim.
#[derive(Clone)]
pub struct Ruling {
    pub status: Status,
    /// The reading that was judged.
    pub sides: [Expr; 2],
    pub message: Text,
    pub mistake: Option<Mistake>,
    /// The wrong claim that a carried one goes back to.
    cause: Option<usize>,
    /// If the right side is only a rounding: the last exact formula of the chain.
    exact: Option<Expr>,
    /// Whether it gives what the game asks for.
    pub answers: bool,
}

pub struct Judge<'a, 'c, 'g> {
    pub context: &'a mut Context<'c, 'g>,
    source: &'a Source,
    script: &'a Script,
    uses: &'a Uses,
    roles: Roles,
    /// `None` if only the algebra can be checked.
    catalogue: Option<&'a Catalogue>,
    /// Whether the text is a final answer alone, which cannot be expected to list its special cases.
    is_bare: bool,
    pub rulings: Vec<Ruling>,
    general: general::Solutions,
    given: algebra::Given,
    /// Each claim's equations at a point, in the author's unknowns.
    gaps: RefCell<BTreeMap<(usize, Assignment), Vec<Value>>>,
    /// The true claims so far as premises at the sample point, and how many claims have been looked at for that.
    truths: RefCell<(Premises, usize)>,
}

impl Ruling {
    fn new(status: Status, sides: [&Expr; 2], message: impl Into<Text>) -> Ruling {
        let (sides, message) = (sides.map(Expr::clone), message.into());
        Ruling {
            status,
            sides,
            message,
            mistake: None,
            cause: None,
            exact: None,
            answers: false,
        }
    }

    fn sides(&self) -> [&Expr; 2] {
        [&self.sides[0], &self.sides[1]]
    }

    fn note(&mut self, note: impl Into<Text>) {
        self.message
            .push(if self.message.is_empty() { "" } else { " " });
        self.message.push(note);
    }

    fn is_false(&self) -> bool {
        matches!(self.status, Status::Wrong | Status::Carried)
    }
}

impl<'a, 'c, 'g> Judge<'a, 'c, 'g> {
    pub fn new(
        context: &'a mut Context<'c, 'g>,
        source: &'a Source,
        (script, uses): (&'a Script, &'a Uses),
        catalogue: Option<&'a Catalogue>,
        is_bare: bool,
    ) -> Self {
        let known = context.truth.zip(catalogue);
        let bind =
            |(truth, catalogue)| super::matching::bind(context, truth, catalogue, script, uses);
        let roles = known.map(bind).unwrap_or_default();
        let (general, given, gaps, truths) = Default::default();
        Judge {
            context,
            source,
            script,
            uses,
            roles,
            catalogue,
            is_bare,
            rulings: Vec::new(),
            general,
            given,
            gaps,
            truths,
        }
    }

    pub fn run(&mut self) {
        for at in 0..self.script.claims.len() {
            let ruling = crate::budget::attempt(crate::budget::Work::MAX, || self.judge(at))
                .unwrap_or_else(|limit| {
                    Ruling::new(
                        Status::Undecided,
                        self.script.claims[at].sides(),
                        feedback::undecided(limit.message()),
                    )
                });
            if ruling.is_false() {
                let head = self.context.lexicon.unknown(&self.script.head(at).left[0]);
                let is_abbreviation = |name: &String| {
                    self.roles
                        .definitions
                        .values()
                        .any(|defined| defined == name)
                };
                if head
                    .map(|unknown| unknown.name)
                    .filter(is_abbreviation)
                    .is_some_and(|name| self.context.spoilt.insert(name))
                {
                    self.gaps.borrow_mut().clear();
                }
            }
            self.rulings.push(ruling);
        }
    }

    fn line(&self, claim: usize) -> usize {
        self.source.place(self.script.claims[claim].at).0
    }

    fn judge(&mut self, at: usize) -> Ruling {
        let claim = &self.script.claims[at];
        let world = self.context.world(&claim.scope, &claim.sides());
        let mut ruling = match self.general_solution(at, &world) {
            Some(ruling) => ruling,
            None if self.roles.definitions.contains_key(&at) => self.definition(at),
            None if self.catalogue.is_none() => self.by_algebra(at, &world),
            None => self.by_readings(at, &world),
        };
        let before = claim
            .previous
            .filter(|&previous| self.rulings[previous].is_false() && ruling.status == Status::Ok);
        if let Some(previous) = before {
            self.carry(&mut ruling, previous);
        }
        if ruling.status == Status::Ok && self.catalogue.is_some() {
            ruling.answers |= self.answers(at, &ruling, &world);
            self.note_derivation(at, &mut ruling);
        }
        ruling
    }

    /// Tries every reading, and keeps the first that is true.
    fn by_readings(&self, at: usize, world: &World) -> Ruling {
        let claim = &self.script.claims[at];
        let lefts = claim.previous.map_or(&claim.left[..], |previous| {
            &self.rulings[previous].sides[1..]
        });
        let readings: Vec<[&Expr; 2]> = lefts
            .iter()
            .flat_map(|left| claim.right.iter().map(move |right| [left, right]))
            .collect();
        let mut findings = Vec::new();
        for &sides in &readings {
            let (finding, mut ruling) = self.test(claim, sides, world);
            if finding.holds() {
                if readings.len() > 1 {
                    ruling.note(text![
                        "It has more than one reading, and is read as ",
                        feedback::formula(sides, claim.sign),
                        "."
                    ]);
                }
                return ruling;
            }
            findings.push((finding, ruling));
        }
        let mut rulings: Vec<Ruling> = findings
            .into_iter()
            .map(|(finding, ruling)| self.unproved(at, finding, ruling, world))
            .collect();
        let mildest = (0..rulings.len()).find(|&it| {
            rulings[it].status != Status::Wrong
                && (it == 0 || rulings[it].status != Status::Undecided)
        });
        let mut ruling = rulings.swap_remove(mildest.unwrap_or(0));
        if ruling.status == Status::Wrong && !rulings.is_empty() {
            let shown = readings
                .iter()
                .take(4)
                .map(|&sides| feedback::formula(sides, claim.sign));
            ruling.note(text![
                "It is false whether it is read as ",
                Text::listed(shown, "or"),
                "."
            ]);
        }
        ruling
    }

    /// The finding, and the ruling that goes with it if the claim holds.
    fn test(&self, claim: &Claim, sides: [&Expr; 2], world: &World) -> (Finding, Ruling) {
        let relation = if let Sign::Exact(relation) = claim.sign {
            relation
        } else {
            Relation::Equal
        };
        let goal = Goal::new(sides, Test::Exact(relation));
        let (finding, mut ruling) = (
            self.context.decide(&goal, world),
            Ruling::new(Status::Ok, sides, ""),
        );
        if let Finding::Fails(counter) = &finding
            && self.is_bare
            && counter.sides == Err(Fault::DividesByZero)
            && self
                .context
                .decide(
                    &Goal {
                        excuses_poles: true,
                        ..goal
                    },
                    world,
                )
                .holds()
        {
            ruling.note(text![
                "It is right wherever it has a value, but it needs a special case: ",
                feedback::counterexample(counter, sides, self.context)
            ]);
            return (Finding::Holds, ruling);
        }
        if relation == Relation::Equal {
            self.rounded(claim, finding, ruling, world)
        } else {
            (finding, ruling)
        }
    }

    fn unproved(&self, at: usize, finding: Finding, mut ruling: Ruling, world: &World) -> Ruling {
        (ruling.status, ruling.message) = match finding {
            Finding::Fails(counter) => {
                return self
                    .at_solutions(at, &ruling, world)
                    .unwrap_or_else(|| self.refuted(at, ruling, &counter, world));
            }
            Finding::Open(reason) => (Status::Undecided, feedback::undecided(&reason)),
            _ => (
                Status::Undecided,
                feedback::undecided("it speaks of positions that the game does not have"),
            ),
        };
        ruling
    }

    fn refuted(
        &self,
        at: usize,
        mut ruling: Ruling,
        counter: &Counterexample,
        world: &World,
    ) -> Ruling {
        if let Some(source) = self.carried_from(at, &ruling, counter, world) {
            self.carry(&mut ruling, source);
            return ruling;
        }
        let claim = &self.script.claims[at];
        let mistake = self.early_rounding(at, &ruling, world).unwrap_or_else(|| {
            let is_set_up = claim.previous.is_none() && !self.repeats_subject(at);
            feedback::diagnose(
                self.context,
                &feedback::Wrong {
                    sides: ruling.sides(),
                    sign: claim.sign,
                    counter,
                    world,
                    is_set_up,
                    catalogue: self.catalogue,
                },
            )
        });
        (ruling.status, ruling.message) = (
            Status::Wrong,
            feedback::capital(feedback::counterexample(
                counter,
                ruling.sides(),
                self.context,
            )),
        );
        if !mistake.advice.is_empty() {
            ruling.note(&mistake.advice);
        }
        Ruling {
            mistake: Some(mistake),
            ..ruling
        }
    }

    /// Whether an earlier equation has already said what this one's left side is.
    fn repeats_subject(&self, at: usize) -> bool {
        let left = &self.script.claims[at].left[0];
        let is_stated = |claim: &Claim| {
            self.roles
                .definitions
                .keys()
                .any(|&it| self.script.claims[it].at == claim.at)
        };
        self.context.lexicon.unknown(left).is_none()
            || self.script.claims[..at]
                .iter()
                .any(|claim| claim.left[0] == *left && !is_stated(claim))
    }

    fn carry(&self, ruling: &mut Ruling, source: usize) {
        let cause = self.rulings[source].cause.unwrap_or(source);
        (ruling.status, ruling.cause) = (Status::Carried, Some(cause));
        ruling.message =
            format!("It follows from line {}, which is wrong.", self.line(cause)).into();
    }
}
