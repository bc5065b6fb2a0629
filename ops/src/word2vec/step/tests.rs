//! The vector code against a plain twin, and the pieces against the lines that they come from.

use opwright::op;
use opwright::tools::on_every_level;

use super::*;
use crate::random::{Floats, Key, Rng};
use crate::word2vec::corpus::LINE_END;

const VOCAB: usize = 9;

fn kernel(model: Model, window: i64, negative: i64, subsample: f32) -> StepKernel {
    let op = op!(Word2vecStep { vocab_count: vec![10; VOCAB], model, window, negative, subsample });
    StepKernel::new(&op.unwrap()).unwrap().0
}

fn pieces(kernel: &StepKernel, words: &[i32], piece_len: usize) -> Vec<Piece> {
    let call = Call { kernel, words, rates: [0.1; 2], piece_len, random: Key::new(1, 2) };
    let prepare = |number| {
        let mut piece = Piece::default();
        call.prepare(number, &mut piece);
        piece
    };
    (0..words.len().div_ceil(piece_len)).map(prepare).collect()
}

/// The plain twin of [`StepKernel::train`].
fn train_plainly(
    kernel: &StepKernel,
    w_in: &mut [Vec<f32>],
    w_out: &mut [Vec<f32>],
    piece: &Piece,
) -> (f64, u64) {
    let add = |row: &mut [f32], scale: f32, other: &[f32]| {
        row.iter_mut().zip(other).for_each(|(a, b)| *a += scale * b)
    };
    let (mut loss, mut terms) = (0.0, 0);
    for step in &piece.steps {
        let label = piece.words[step.centre];
        let negatives = piece.negatives[step.negatives.clone()].iter().filter(|&&it| it != label);
        let outputs: Vec<(usize, f32)> = [(label as usize, 1.0)]
            .into_iter()
            .chain(negatives.map(|&it| (it as usize, -1.0)))
            .collect();
        let context: Vec<usize> = step
            .window
            .clone()
            .filter(|&it| it != step.centre)
            .map(|it| piece.words[it] as usize)
            .collect();
        let mut mean = vec![0.0; w_in[0].len()];
        context.iter().for_each(|&id| add(&mut mean, 1.0 / context.len() as f32, &w_in[id]));
        let parts = context.chunks(if kernel.model == Model::Cbow {
            context.len()
        } else {
            piece.inputs_at_once()
        });
        for (context, group) in parts
            .flat_map(|part| outputs.chunks(tile::TILE_OUTPUTS).map(move |group| (part, group)))
        {
            let old_out = w_out.to_vec();
            let inputs: Vec<(Vec<f32>, &[usize])> = match kernel.model {
                Model::Cbow => vec![(mean.clone(), context)],
                Model::Skipgram => {
                    context.chunks(1).map(|ids| (w_in[ids[0]].clone(), ids)).collect()
                }
            };
            for (input, ids) in inputs {
                let mut change = vec![0.0; input.len()];
                // A word that stands twice in the window has moved since its logits were taken.
                let current = if kernel.model == Model::Cbow { &input } else { &w_in[ids[0]] };
                for &(output, sign) in group {
                    let margin =
                        sign * input.iter().zip(&old_out[output]).map(|(a, b)| a * b).sum::<f32>();
                    let gradient = 0.01 * sign / (1.0 + margin.exp());
                    add(&mut change, gradient, &old_out[output]);
                    add(&mut w_out[output], gradient, current);
                    (loss, terms) = (loss + f64::from((-margin).exp().ln_1p()), terms + 1);
                }
                ids.iter().for_each(|&id| add(&mut w_in[id], 1.0, &change));
                add(&mut mean, 1.0, &change);
            }
        }
    }
    (loss, terms)
}

#[test]
fn every_level_and_size_matches_the_plain_twin() {
    let sizes = (1..=20).map(|dim| (dim, 1 + dim % 4, dim % 15)).chain([(48, 5, 5), (101, 7, 25)]);
    for (dim, window, negative) in sizes {
        for model in [Model::Skipgram, Model::Cbow] {
            let (kernel, mut random) =
                (kernel(model, window as i64, negative as i64, 0.0), Key::new(dim as u64, 3).rng());
            // Odd dims get words in rotation, which are trained at once, and even dims get repeats.
            let word = |place: u32| if dim % 2 == 1 { place } else { random.next_u32() };
            let words: Vec<i32> = (0..40)
                .map(word)
                .map(|word| if word == 29 { LINE_END } else { (word % VOCAB as u32) as i32 })
                .collect();
            let piece = &pieces(&kernel, &words, 40)[0];
            assert_eq!(piece.inputs_at_once() > 1, dim % 2 == 1);
            let start: Vec<Vec<f32>> =
                (0..2 * VOCAB).map(|_| (0..dim).map(|_| random.f32() - 0.5).collect()).collect();
            let mut plain = start.clone();
            let (w_in, w_out) = plain.split_at_mut(VOCAB);
            let (due_loss, due_terms) = train_plainly(&kernel, w_in, w_out, piece);
            on_every_level(|| {
                let mut ours = start.concat();
                let (w_in, w_out) = ours.split_at_mut(VOCAB * dim);
                let (loss, terms) = hogwild::share(
                    w_in,
                    w_out,
                    VOCAB,
                    1,
                    |weights| vectorized!(simd => kernel.train(simd, *weights, 0, piece, 0.01)),
                );
                assert!(
                    ours.iter().zip(plain.concat()).all(|(a, b)| (a - b).abs() < 1e-5),
                    "{model:?} at dim {dim}"
                );
                assert!(
                    terms == due_terms && (loss / due_loss - 1.0).abs() < 1e-5,
                    "{loss}, not {due_loss}"
                );
            });
        }
    }
}

#[test]
fn pieces_make_the_pairs_of_whole_lines_and_none_across_them() {
    let line = |word: i32, len: usize| {
        (0..len).map(move |place| word + place as i32 % 3).chain([LINE_END])
    };
    let words: Vec<i32> =
        line(0, 900).chain((0..9).flat_map(|index| line(3 + index % 2 * 3, 2))).collect();
    for subsample in [0.0, 0.005] {
        // At a window of 1 there is no reach to draw, so the cuts alone could make a difference.
        let kernel = kernel(Model::Skipgram, 1, 0, subsample);
        let windows = |piece_len| -> Vec<Vec<u32>> {
            let of_piece = |piece: Piece| {
                piece
                    .steps
                    .iter()
                    .map(|it| piece.words[it.window.clone()].to_vec())
                    .collect::<Vec<_>>()
            };
            pieces(&kernel, &words, piece_len).into_iter().flat_map(of_piece).collect()
        };
        let whole = windows(words.len());
        assert_eq!(windows(37), whole);
        assert!(whole.iter().all(|window| window.iter().all(|word| word / 3 == window[0] / 3)));
        assert_eq!(whole.len() == 918, subsample == 0.0);
    }
}
