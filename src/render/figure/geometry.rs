//! Points, boxes and curves, in ems, with y downwards.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn new(x: f64, y: f64) -> Point {
        Point { x, y }
    }

    pub fn length(self) -> f64 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    pub fn unit(self) -> Point {
        self * (1.0 / self.length().max(1e-9))
    }

    /// A quarter turn to the left of travel.
    pub fn left(self) -> Point {
        Point::new(self.y, -self.x)
    }
}

impl Add for Point {
    type Output = Point;
    fn add(self, other: Point) -> Point {
        Point::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;
    fn sub(self, other: Point) -> Point {
        Point::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Point;
    fn mul(self, factor: f64) -> Point {
        Point::new(self.x * factor, self.y * factor)
    }
}

/// An upright box.
#[derive(Clone, Copy, Debug)]
pub struct Rect {
    pub centre: Point,
    /// Half the width and half the height.
    pub half: Point,
}

impl Rect {
    pub fn around(points: impl IntoIterator<Item = Point>) -> Rect {
        let (mut low, mut high) = (
            Point::new(f64::MAX, f64::MAX),
            Point::new(f64::MIN, f64::MIN),
        );
        for point in points {
            low = Point::new(low.x.min(point.x), low.y.min(point.y));
            high = Point::new(high.x.max(point.x), high.y.max(point.y));
        }
        Rect {
            centre: (low + high) * 0.5,
            half: (high - low) * 0.5,
        }
    }

    pub fn corners(&self) -> [Point; 2] {
        [self.centre - self.half, self.centre + self.half]
    }

    pub fn grown(&self, margin: f64) -> Rect {
        Rect {
            half: self.half + Point::new(margin, margin),
            ..*self
        }
    }

    pub fn holds(&self, point: Point) -> bool {
        (point.x - self.centre.x).abs() <= self.half.x
            && (point.y - self.centre.y).abs() <= self.half.y
    }

    pub fn meets(&self, other: &Rect) -> bool {
        Rect {
            half: self.half + other.half,
            ..*self
        }
        .holds(other.centre)
    }

    /// Where a ray from the centre leaves the box once its ends are rounded to half circles.
    pub fn border(&self, direction: Point) -> Point {
        let (direction, straight) = (direction.unit(), (self.half.x - self.half.y).max(0.0));
        let to_side = self.half.y / direction.y.abs().max(1e-9);
        let along = direction.x.abs() * straight;
        let to_end = || {
            along
                + (along * along - straight * straight + self.half.y * self.half.y)
                    .max(0.0)
                    .sqrt()
        };
        self.centre
            + direction
                * if to_side * direction.x.abs() <= straight {
                    to_side
                } else {
                    to_end()
                }
    }
}

/// A cubic Bézier curve.
#[derive(Clone, Copy, Debug)]
pub struct Bezier(pub [Point; 4]);

impl Bezier {
    pub fn at(&self, t: f64) -> Point {
        let ([a, b, c, d], s) = (self.0, 1.0 - t);
        a * (s * s * s) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * (t * t * t)
    }

    /// Points along it, about two thirds of an em apart.
    pub fn trace(&self) -> Vec<Point> {
        let length: f64 = self
            .0
            .windows(2)
            .map(|leg| (leg[1] - leg[0]).length())
            .sum();
        let count = (length * 1.5).clamp(4.0, 120.0) as u32;
        (0..=count)
            .map(|step| self.at(f64::from(step) / f64::from(count)))
            .collect()
    }
}
