//! Images of a polynomial in one variable modulo a prime. They prove most pairs coprime without a gcd: the image
//! of a gcd divides the gcd of the images, and keeps its degree while a leading coefficient survives.

use super::Poly;
use super::residue::{self, Residue};
use crate::algebra::Atom;
use crate::algebra::repr::Images;
use crate::budget::{self, Work};

impl Poly {
    /// For each atom of both, a proved upper bound on the degree of their gcd. It is nearly always exact.
    pub fn gcd_degrees<'a>(&'a self, other: &'a Poly) -> impl Iterator<Item = (&'a Atom, u32)> {
        self.atoms().iter().enumerate().filter_map(|(field, atom)| {
            let position = other.0.layout.position(atom)?;
            let (a, b) = (&self.images()[field], &other.images()[position]);
            // While one leading coefficient survives, so does that of the gcd.
            let faithful = [a, b]
                .iter()
                .any(|image| image.last() != Some(&Residue::ZERO));
            Some((
                atom,
                if faithful {
                    residue::gcd_degree(a, b)
                } else {
                    a.len().min(b.len()) - 1
                } as u32,
            ))
        })
    }

    /// The value at a fixed point, which depends on the atoms alone.
    pub fn fingerprint(&self) -> Residue {
        match self.as_constant() {
            Some(n) => Residue::of(&n),
            None => self.images()[0]
                .iter()
                .fold(Residue::ZERO, |sum, &c| sum + c),
        }
    }

    fn images(&self) -> &Images {
        self.0.images.get_or_init(|| self.make_images())
    }

    /// One pass makes them all. Terms that agree in the first atoms are adjacent, so they share a product
    /// of powers, and their sum is a difference of running totals.
    fn make_images(&self) -> Images {
        let (layout, degrees) = (&self.0.layout, &self.0.degrees);
        budget::charge(
            5 * (self.words() as Work + degrees.iter().map(|&d| Work::from(d) + 20).sum::<Work>()),
        );
        let powers: Images = self
            .atoms()
            .iter()
            .zip(degrees)
            .map(|(atom, &degree)| powers(atom, degree))
            .collect();
        let mut images: Images = powers
            .iter()
            .map(|powers| vec![Residue::ZERO; powers.len()])
            .collect();
        let last = degrees.len() - 1;
        let mut products = vec![Residue::ONE; last + 1];
        let mut runs = vec![(0, Residue::ZERO); last];
        let (mut total, mut previous) = (Residue::ZERO, None);
        for (key, cell) in self.keys().zip(self.0.coefficients.cells()) {
            for field in previous.map_or(0, |previous| layout.first_difference(previous, key))..last
            {
                let exponent = layout.get(key, field) as usize;
                let (ended, start) = std::mem::replace(&mut runs[field], (exponent, total));
                images[field][ended] = images[field][ended] + (total - start);
                products[field + 1] = products[field] * powers[field][exponent];
            }
            let exponent = layout.get(key, last) as usize;
            let value = Residue::of_cell(cell) * products[last] * powers[last][exponent];
            images[last][exponent] = images[last][exponent] + value;
            (total, previous) = (total + value, Some(key));
        }
        for (image, (ended, start)) in images.iter_mut().zip(runs) {
            image[ended] = image[ended] + (total - start);
        }
        images
    }
}

fn powers(atom: &Atom, degree: u32) -> Vec<Residue> {
    let hash = atom.digest();
    let point = Residue::new(u128::from(hash ^ hash >> 29) * 0x9e37_79b9_7f4a_7c15 + 0x2545_f491);
    std::iter::successors(Some(Residue::ONE), |&power| Some(power * point))
        .take(degree as usize + 1)
        .collect()
}
