//! A surface in three dimensions, seen from above one corner.

use crate::{Align, Axis, Colour, Figure, Path, Point, Rect, Stroke, theme};

impl Figure {
    /// Draws `height(i, j)` over the values `xs[i]` and `ys[j]`, with holes where it is NaN. The view is from the
    /// lowest corner, so that the surface rises away from the eye and hides little of itself.
    pub fn surface(
        &mut self,
        cell: Rect,
        [x, y, z]: [Axis; 3],
        [xs, ys]: [&[f64]; 2],
        height: impl Fn(usize, usize) -> f64,
    ) {
        let points = || (0..xs.len()).flat_map(|i| (0..ys.len()).map(move |j| (i, j)));
        let falls = |share: &dyn Fn(usize, usize) -> f64| {
            let defined: Vec<(f64, f64)> =
                points().map(|(i, j)| (share(i, j), height(i, j))).filter(|point| !point.1.is_nan()).collect();
            let middle = defined.iter().map(|point| point.0).sum::<f64>() / defined.len() as f64;
            defined.iter().map(|(share, height)| (share - middle) * height).sum::<f64>() < 0.0
        };
        let (flip_x, flip_y) = (falls(&|i, _| x.share(xs[i])), falls(&|_, j| y.share(ys[j])));
        let (x, y) = (if flip_x { x.reversed() } else { x }, if flip_y { y.reversed() } else { y });
        let view = View(cell.inset(70.0, 30.0, 34.0, 34.0));
        view.draw_frame(self, [&x, &y, &z]);

        let corner = |(i, j): (usize, usize)| [x.share(xs[i]), y.share(ys[j]), z.share(height(i, j))];
        let quads = points()
            .filter(|&(i, j)| i > 0 && j > 0)
            .map(|(i, j)| [(i - 1, j - 1), (i, j - 1), (i, j), (i - 1, j)].map(corner));
        let mut quads: Vec<[[f64; 3]; 4]> =
            quads.filter(|quad| quad.iter().all(|corner| !corner[2].is_nan())).collect();
        let depth = |quad: &[[f64; 3]; 4]| quad.iter().map(|corner| corner[0] + corner[1]).sum::<f64>();
        quads.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
        for quad in quads {
            let colour = theme::magnitude(quad.iter().map(|corner| corner[2]).sum::<f64>() / 4.0);
            let outline = Path::polygon(quad.map(|corner| view.place(corner)));
            self.fill(outline.clone(), colour);
            self.stroke(
                outline,
                Stroke::new(if xs.len() > 40 { colour } else { Colour::hex(0xffffff).faded(0.6) }, 0.5),
            );
        }
    }
}

/// A parallel projection of the unit cube: x runs back to the right, y back to the left, and z up.
struct View(Rect);

impl View {
    fn place(&self, [x, y, z]: [f64; 3]) -> Point {
        (
            self.0.x + self.0.width * (0.45 + 0.55 * x - 0.45 * y),
            self.0.bottom() - self.0.height * (0.2 * x + 0.24 * y + 0.56 * z),
        )
    }

    fn draw_frame(&self, figure: &mut Figure, [x, y, z]: [&Axis; 3]) {
        let line = |figure: &mut Figure, corners: &[[f64; 3]], stroke| {
            figure.stroke(Path::line(corners.iter().map(|&corner| self.place(corner))), stroke)
        };
        let label = |figure: &mut Figure, text: &str, at: [f64; 3], (dx, dy): Point, style: crate::TextStyle| {
            let (x, y) = self.place(at);
            figure.text(style.fitted(text, 130.0), (x + dx, y + dy), style);
        };
        let (faint, left, right) =
            (Stroke::new(theme::FAINT, 0.8), theme::SMALL.aligned(Align::Left), theme::SMALL.aligned(Align::Right));
        for (at, text) in x.ticks(5).into_iter().map(|(value, text)| (x.share(value), text)) {
            line(figure, &[[at, 0.0, 0.0], [at, 1.0, 0.0], [at, 1.0, 1.0]], faint);
            label(figure, &text, [at, 0.0, 0.0], (9.0, 9.0), left);
        }
        for (at, text) in y.ticks(5).into_iter().map(|(value, text)| (y.share(value), text)) {
            line(figure, &[[0.0, at, 0.0], [1.0, at, 0.0], [1.0, at, 1.0]], faint);
            label(figure, &text, [0.0, at, 0.0], (-9.0, 10.0), right);
        }
        for (at, text) in z.ticks(5).into_iter().map(|(value, text)| (z.share(value), text)) {
            line(figure, &[[0.0, 1.0, at], [1.0, 1.0, at], [1.0, 0.0, at]], faint);
            label(figure, &text, [0.0, 1.0, at], (-6.0, -3.0), right);
        }
        line(figure, &[[1.0, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 1.0, 1.0]], theme::AXIS);
        label(figure, &x.label, [0.55, 0.0, 0.0], (38.0, 34.0), theme::LABEL);
        label(figure, &y.label, [0.0, 0.55, 0.0], (-40.0, 36.0), theme::LABEL);
        label(figure, &z.label, [0.0, 1.0, 0.5], (-50.0, 0.0), theme::LABEL.turned(90.0));
    }
}
