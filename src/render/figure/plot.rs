//! Plots as SVG.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;

use crate::document::figure::{Marks, Panel, Plot};
use crate::error::{Error, Result};
use crate::render::text::inline;
use crate::sort::Arrange;

const WIDTH: u32 = 720;
const PANEL_HEIGHT: u32 = 400;
const FONT: &str = "sans-serif";
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

type Drawn = std::result::Result<(), Box<dyn std::error::Error>>;

pub fn plot(plot: &Plot) -> Result<String> {
    let mut svg = String::new();
    draw(plot, &mut svg)
        .map_err(|fault| Error::no_answer(format!("the plot cannot be drawn: {fault}")))?;
    Ok(svg)
}

fn draw(plot: &Plot, svg: &mut String) -> Drawn {
    let page = SVGBackend::with_string(svg, (WIDTH, 40 + PANEL_HEIGHT * plot.panels.len() as u32))
        .into_drawing_area();
    page.fill(&WHITE)?;
    let areas = page
        .margin(8, 0, 0, 0)
        .titled(&inline(&plot.title), (FONT, 24))?
        .split_evenly((plot.panels.len(), 1));
    plot.panels
        .iter()
        .zip(&areas)
        .try_for_each(|(one, area)| panel(one, area))?;
    Ok(page.present()?)
}

fn panel(panel: &Panel, area: &DrawingArea<SVGBackend<'_>, Shift>) -> Drawn {
    let (across, up) = ranges(panel);
    let is_whole = panel.marks != Marks::Line;
    let mut chart = ChartBuilder::on(area)
        .margin(14)
        .margin_right(24)
        .x_label_area_size(48)
        .y_label_area_size(76)
        .build_cartesian_2d(across, up.clone())?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style((FONT, 16))
        .axis_desc_style((FONT, 19))
        .x_label_formatter(&|&x| {
            if is_whole && x.fract() != 0.0 {
                String::new()
            } else {
                tick(x)
            }
        })
        .y_label_formatter(&|&y| tick(y))
        .x_desc(inline(&panel.across))
        .y_desc(inline(&panel.up))
        .draw()?;
    for (number, curve) in panel.curves.iter().enumerate() {
        let colour = COLOURS[number % COLOURS.len()];
        let shown = |&(x, y): &(f64, Option<f64>)| y.filter(|y| up.contains(y)).map(|y| (x, y));
        let points = curve.points.iter().filter_map(shown);
        let series = match panel.marks {
            Marks::Line => {
                let runs = curve
                    .points
                    .split(|point| shown(point).is_none())
                    .filter(|run| run.len() > 1);
                let path =
                    |run: &[(f64, Option<f64>)]| run.iter().filter_map(shown).collect::<Vec<_>>();
                chart.draw_series(
                    runs.map(|run| PathElement::new(path(run), colour.stroke_width(2))),
                )?
            }
            Marks::Dots => {
                chart.draw_series(points.map(|point| Circle::new(point, 4, colour.filled())))?
            }
            Marks::Bars => chart
                .draw_series(points.map(|(x, y)| {
                    Rectangle::new([(x - 0.4, 0.0), (x + 0.4, y)], colour.filled())
                }))?,
        };
        if !curve.label.is_empty() {
            let swatch =
                move |(x, y)| Rectangle::new([(x, y - 3), (x + 16, y + 3)], colour.filled());
            series.label(inline(&curve.label)).legend(swatch);
        }
    }
    if panel.curves.iter().any(|curve| !curve.label.is_empty()) {
        let heights = Vec::from_iter(panel.curves[0].points.iter().filter_map(|point| point.1));
        let rises = heights.first() < heights.last();
        chart
            .configure_series_labels()
            .position(if rises {
                SeriesLabelPosition::UpperLeft
            } else {
                SeriesLabelPosition::UpperRight
            })
            .label_font((FONT, 16))
            .background_style(WHITE.mix(0.85))
            .border_style(BLACK.mix(0.3))
            .draw()?;
    }
    Ok(())
}

/// The axes. A curve that runs off to infinity is cut, so that the rest of it can be seen.
fn ranges(panel: &Panel) -> (Range<f64>, Range<f64>) {
    let points = || panel.curves.iter().flat_map(|curve| &curve.points);
    let (left, right) = points().fold((f64::MAX, f64::MIN), |(left, right), point| {
        (left.min(point.0), right.max(point.0))
    });
    let pad = if panel.marks == Marks::Line { 0.0 } else { 0.6 };
    let mut heights: Vec<f64> = points().filter_map(|point| point.1).collect();
    heights.arrange_by(f64::total_cmp);
    let rank = |percent: usize| {
        heights
            .get(heights.len().saturating_sub(1) * percent / 100)
            .copied()
            .unwrap_or(0.0)
    };
    let (mut low, mut high) = (rank(0).min(0.0), rank(100).max(0.0));
    if panel.marks == Marks::Line && high - low > 1.0 {
        let reach = 4.0 * rank(25).abs().max(rank(75).abs()).max(0.25);
        (low, high) = (low.max(-reach), high.min(reach));
    }
    let margin = if high > low { (high - low) * 0.04 } else { 1.0 };
    (
        left - pad..right + pad,
        if low < 0.0 { low - margin } else { low }..high + margin,
    )
}

fn tick(x: f64) -> String {
    let is_plain = x == 0.0 || (1e-4..1e7).contains(&x.abs());
    let text = if is_plain {
        ((x * 1e8).round() / 1e8 + 0.0).to_string()
    } else {
        format!("{x:.1e}")
    };
    text.replace('-', "−")
}
