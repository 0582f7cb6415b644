//! Where each unknown is used, and which unknowns depend on themselves.

use std::collections::{BTreeMap, BTreeSet};

use crate::algebra::Expr;
use crate::check::script::{Lexicon, Role, Script};

pub struct Use {
    pub name: String,
    /// As it first stands in a formula.
    pub first_form: Expr,
    pub arity: usize,
    /// The claims that mention it. Never empty.
    pub claims: Vec<usize>,
    /// The first equation that has it alone on the left.
    pub definition: Option<usize>,
    /// The unknowns on the right of that equation.
    needs: Vec<String>,
}

pub struct Uses {
    /// In order of first use.
    pub all: Vec<Use>,
    places: BTreeMap<String, usize>,
}

impl Uses {
    pub fn new(script: &Script, lexicon: &Lexicon<'_>) -> Uses {
        let mut uses = Uses {
            all: Vec::new(),
            places: BTreeMap::new(),
        };
        for (at, claim) in script.claims.iter().enumerate() {
            let sides = &claim.sides()[usize::from(claim.previous.is_some())..];
            for (unknown, form) in sides.iter().flat_map(|side| lexicon.occurrences(side)) {
                let place = *uses
                    .places
                    .entry(unknown.name.clone())
                    .or_insert(uses.all.len());
                if place == uses.all.len() {
                    let (first_form, arity) = (form.clone(), unknown.indices.len());
                    uses.all.push(Use {
                        name: unknown.name,
                        first_form,
                        arity,
                        claims: Vec::new(),
                        definition: None,
                        needs: Vec::new(),
                    });
                }
                let used = &mut uses.all[place];
                if used.claims.last() != Some(&at) {
                    used.claims.push(at);
                }
                let is_general = unknown
                    .indices
                    .iter()
                    .all(|index| matches!(index, Expr::Symbol(_)));
                if used.definition.is_none()
                    && is_general
                    && claim.is_equation()
                    && claim.previous.is_none()
                    && *form == claim.left[0]
                    && claim.role != Role::Odds
                {
                    (used.definition, used.needs) = (Some(at), lexicon.unknowns(&claim.right[0]));
                }
            }
        }
        uses
    }

    pub fn get(&self, name: &str) -> Option<&Use> {
        self.places.get(name).map(|&place| &self.all[place])
    }

    /// Whether the equation for `from` leads to `to`, at once or through others.
    pub fn reaches(&self, from: &str, to: &str) -> bool {
        let (mut seen, mut next) = (BTreeSet::new(), vec![from]);
        while let Some(name) = next.pop() {
            crate::budget::charge(100);
            let needs = self
                .get(name)
                .into_iter()
                .flat_map(|used| &used.needs)
                .map(String::as_str);
            next.extend(needs.filter(|&need| seen.insert(need)));
        }
        seen.contains(to)
    }

    /// An unknown in a self-referential system is never a mere definition.
    pub fn may_define(&self, used: &Use, script: &Script, lexicon: &Lexicon<'_>) -> bool {
        let Some(at) = used
            .definition
            .filter(|_| !self.reaches(&used.name, &used.name))
        else {
            return false;
        };
        let claim = &script.claims[at];
        if used.arity > 0 {
            let is_from_family = used.needs.iter().any(|need| need.contains('#'));
            return at == used.claims[0]
                && (is_from_family || claim.role == Role::Definition)
                && !used.name.contains('(');
        }
        let first = script.claims[used.claims[0]].sides();
        !first
            .iter()
            .all(|side| lexicon.unknowns(side).contains(&used.name))
    }

    /// Whether a formula has a member of a family whose subscript varies.
    pub fn has_general_member(&self, lexicon: &Lexicon<'_>, expr: &Expr) -> bool {
        let varies = |index: &Expr| {
            lexicon
                .variables(index)
                .iter()
                .any(|symbol| lexicon.varies(symbol))
        };
        lexicon
            .occurrences(expr)
            .iter()
            .any(|(unknown, _)| unknown.indices.iter().any(varies))
    }
}
