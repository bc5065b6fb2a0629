//! An output whose size depends on the values, and a number that changes on every call.

use opwright::ndarray::ArcArray1;
use opwright::{Flat, Result, process, vectorized};

opwright::register_op! {
    /// Non-maximum suppression: drops each box that overlaps a kept one with a higher score.
    ///
    /// boxes: The corners `x1, y1, x2, y2` of each box.
    /// threshold: The most that two kept boxes may overlap, as their intersection over their union.
    /// keep: The boxes that are kept, by falling score.
    REGISTER_OP("Nms")
        .Input("boxes: float[n, 4]")
        .Input("scores: float[n]")
        .Input("threshold: float[] in 0..=1")
        .Output("keep: int64[?k <= n] in 0..n");
}

impl nms::Run for Nms {
    fn run(&self, _: &mut (), it: nms::Inputs) -> Result<ArcArray1<i64>> {
        let (boxes, scores, threshold) =
            (it.boxes.flat().as_chunks().0, it.scores.flat(), it.threshold[()]);
        let mut order: Vec<usize> = (0..scores.len()).collect();
        // Adding 0 makes the two zeros equal.
        order.sort_by(|&a, &b| (scores[b] + 0.0).total_cmp(&(scores[a] + 0.0)));
        let (mut kept, mut keep) = (Boxes::default(), Vec::new());
        for index in order {
            process::check_interrupt()?;
            if !vectorized!(kept.overlap(boxes[index], threshold)) {
                kept.push(boxes[index]);
                keep.push(i64::try_from(index)?);
            }
        }
        Ok(keep.into())
    }
}
opwright::register_kernel!(Nms);

/// A list for each of the four coordinates, so that a vector compares several boxes at once.
#[derive(Default)]
struct Boxes([Vec<f32>; 4]);

impl Boxes {
    fn push(&mut self, corners: [f32; 4]) {
        self.0.iter_mut().zip(corners).for_each(|(list, value)| list.push(value));
    }

    /// Whether any overlaps this box by more than `threshold`.
    #[inline(always)]
    fn overlap(&self, [x1, y1, x2, y2]: [f32; 4], threshold: f32) -> bool {
        let ([lefts, tops, rights, bottoms], area) = (&self.0, (x2 - x1) * (y2 - y1));
        let others = lefts.iter().zip(tops).zip(rights.iter().zip(bottoms));
        others.fold(false, |any, ((&left, &top), (&right, &bottom))| {
            let shared =
                (x2.min(right) - x1.max(left)).max(0.0) * (y2.min(bottom) - y1.max(top)).max(0.0);
            any | (shared / (area + (right - left) * (bottom - top) - shared) > threshold)
        })
    }
}
