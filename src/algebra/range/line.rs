//! The exact signs of a polynomial in one symbol. Its roots, and those of the facts, cut the line into intervals on
//! which no sign changes, so one point of each is enough.

use super::Signs;
use super::constraint::Fact;
use crate::algebra::roots::{RealRoot, Univariate, isolate, midpoint};
use crate::algebra::{Atom, Poly, Rational, fraction, whole};

/// Tests one point of every piece into which the roots cut the line.
pub fn signs(poly: &Poly, atom: &Atom, facts: &[Fact]) -> Signs {
    let Some(poly) = Univariate::of(poly) else {
        return Signs::ANY;
    };
    let line = NumberLine::new(atom, facts);
    let (points, roots) = line.pieces(&poly);
    let on_roots = roots.iter().filter(|root| {
        line.facts
            .iter()
            .all(|(f, signs)| Signs::from(root.sign_of(f)).within(*signs))
    });
    let at_points = points.iter().map(|x| poly.sign_at(x));
    at_points
        .chain(on_roots.map(|root| root.sign_of(&poly)))
        .map(Signs::from)
        .collect()
}

/// Points that `facts` allow, in rising order: at least two in every interval that they leave.
pub fn allowed_points(atom: &Atom, facts: &[Fact]) -> Vec<Rational> {
    let mut points = NumberLine::new(atom, facts)
        .pieces(&Univariate::new(vec![1.into()]))
        .0;
    points.sort();
    points.dedup();
    points
}

struct NumberLine {
    facts: Vec<(Univariate, Signs)>,
    /// The ends that linear facts give.
    low: Option<Rational>,
    high: Option<Rational>,
    /// The facts that do more than give an end.
    cuts: Vec<Univariate>,
    whole: bool,
}

impl NumberLine {
    fn new(atom: &Atom, facts: &[Fact]) -> NumberLine {
        let mut line = NumberLine {
            facts: Vec::new(),
            low: None,
            high: None,
            cuts: Vec::new(),
            whole: atom.is_integer(),
        };
        for fact in facts
            .iter()
            .filter(|fact| fact.poly.atoms() == std::slice::from_ref(atom))
        {
            let Some(poly) = Univariate::of(&fact.poly) else {
                continue;
            };
            match &fact.poly.dense_coefficients().unwrap_or_default()[..] {
                [rest, slope] if !fact.signs.is_mixed() => {
                    let end = Rational::new(-rest, slope.clone());
                    let side = fact.signs * slope.cmp(&0.into()).into();
                    if !side.negative {
                        line.low = line.low.max(Some(end.clone()));
                    }
                    if !side.positive {
                        line.high = line.high.into_iter().chain([end]).min();
                    }
                }
                _ => line.cuts.push(poly.clone()),
            }
            line.facts.push((poly, fact.signs));
        }
        line
    }

    /// The allowed rational points to test, and the roots that must be tested too.
    fn pieces(&self, poly: &Univariate) -> (Vec<Rational>, Vec<RealRoot>) {
        let all = self
            .cuts
            .iter()
            .fold(poly.clone(), |all, cut| all.times(cut));
        let ends = self
            .low
            .iter()
            .chain(&self.high)
            .map(|end| end.max(&-end).ceil());
        let far = ends.fold(all.root_bound(), Ord::max) + whole(1);
        let low = self.low.clone().unwrap_or(-&far);
        let high = self.high.clone().unwrap_or(far);
        let mut roots = isolate(&all, &low, &high);
        let mut points = vec![low.clone(), high.clone()];
        if self.whole {
            roots
                .iter_mut()
                .for_each(|root| root.narrow(&fraction(1, 2)));
            points.extend(roots.drain(..).map(|root| root.low().clone()));
            points = points
                .iter()
                .flat_map(|x| (-1..=2).map(move |step| x.floor() + whole(step)))
                .collect();
        } else {
            let starts = std::iter::once(&low).chain(roots.iter().map(RealRoot::high));
            let stops = roots.iter().map(RealRoot::low).chain([&high]);
            let gaps = starts
                .zip(stops)
                .map(|(start, stop)| (start, midpoint(start, stop)));
            points.extend(gaps.flat_map(|(start, middle)| [midpoint(start, &middle), middle]));
        }
        points.retain(|x| {
            self.facts
                .iter()
                .all(|(fact, signs)| Signs::from(fact.sign_at(x)).within(*signs))
        });
        (points, roots)
    }
}
