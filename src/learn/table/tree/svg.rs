//! A tree as a picture. It grows to the right, one leaf a line, so that labels never collide.

use plotters::drawing::DrawingAreaErrorKind;
use plotters::prelude::{
    BLACK, Color, IntoDrawingArea, PathElement, RGBColor, Rectangle, SVGBackend, Text, TextStyle,
    WHITE,
};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Tree;
use super::render::Visit;
use crate::learn::evaluation::{COLOURS, printable};

const LINE_HEIGHT: i32 = 34;
const HALF_BOX_HEIGHT: i32 = 12;
const PADDING: i32 = 10;
const GREY: RGBColor = RGBColor(110, 110, 110);

/// The width of text in the monospaced font. East Asian characters take two cells.
fn text_width(text: &str) -> i32 {
    text.chars().map(|c| if c >= '\u{2e80}' { 16 } else { 8 }).sum()
}

/// A node's box, and the words on the line that leads to it.
#[derive(Clone, Default)]
struct Placed {
    label: String,
    branch: String,
    /// Where the line to the box leaves its siblings'.
    stem: i32,
    left: i32,
    right: i32,
    y: i32,
}

impl Tree {
    /// The tree as an SVG document.
    pub fn to_svg(&self) -> String {
        let mut svg = String::new();
        self.draw(&mut svg).expect("drawing into a string does no input or output");
        svg
    }

    fn place(&self) -> Vec<Placed> {
        let mut placed = vec![Placed::default(); self.nodes.len()];
        placed[0].left = PADDING;
        let mut leaves = 0;
        for Visit { at, .. } in self.walk() {
            let Some(fork) = &self.nodes[at].fork else {
                leaves += 1;
                placed[at].y = leaves * LINE_HEIGHT - PADDING;
                placed[at].set_label(self.leaf_label(&self.nodes[at]));
                continue;
            };
            placed[at].set_label(printable(&self.names[fork.column]));
            let stem = placed[at].right + PADDING;
            let children = &mut placed[fork.children.clone()];
            for (branch, child) in children.iter_mut().enumerate() {
                child.branch = self.branch_label(fork, branch);
            }
            let widest = children.iter().map(|child| text_width(&child.branch)).max().unwrap_or(0);
            for child in children {
                (child.stem, child.left) = (stem, stem + widest + 2 * PADDING);
            }
        }
        for (at, node) in self.nodes.iter().enumerate().rev() {
            if let Some(fork) = &node.fork {
                placed[at].y =
                    placed[fork.children.start].y.midpoint(placed[fork.children.end - 1].y);
            }
        }
        placed
    }

    fn draw(&self, svg: &mut String) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let placed = self.place();
        let width = placed.iter().map(|node| node.right).max().unwrap_or(0) + PADDING;
        let height = placed.iter().map(|node| node.y).max().unwrap_or(0) + LINE_HEIGHT - PADDING;
        let canvas =
            SVGBackend::with_string(svg, (width as u32, height as u32)).into_drawing_area();
        canvas.fill(&WHITE)?;
        let font = TextStyle::from(("monospace", 16)).pos(Pos::new(HPos::Left, VPos::Center));
        for (node, place) in self.nodes.iter().zip(&placed) {
            for child in &placed[node.children()] {
                let bends = [(child.stem, place.y), (child.stem, child.y), (child.left, child.y)];
                canvas.draw(&PathElement::new(
                    [&[(place.right, place.y)], &bends[..]].concat(),
                    GREY,
                ))?;
                let above_line = (child.stem + PADDING, child.y - PADDING);
                canvas.draw(&Text::new(child.branch.as_str(), above_line, &font))?;
            }
            let corners =
                [(place.left, place.y - HALF_BOX_HEIGHT), (place.right, place.y + HALF_BOX_HEIGHT)];
            let fill = match node.fork {
                Some(_) => BLACK.mix(0.05),
                None => COLOURS[node.class % COLOURS.len()].mix(0.25),
            };
            canvas.draw(&Rectangle::new(corners, fill.filled()))?;
            canvas.draw(&Rectangle::new(corners, GREY))?;
            canvas.draw(&Text::new(
                place.label.as_str(),
                (place.left + PADDING, place.y),
                &font,
            ))?;
        }
        canvas.present()
    }
}

impl Placed {
    fn set_label(&mut self, label: String) {
        self.right = self.left + text_width(&label) + 2 * PADDING;
        self.label = label;
    }
}
