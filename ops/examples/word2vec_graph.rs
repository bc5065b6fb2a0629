//! The pipeline of TensorFlow's `word2vec_optimized.py` as a graph, trained by two threads.
//!
//! ```text
//! cargo run --release --example word2vec_graph -- CORPUS QUESTIONS [EPOCHS]
//! ```
//!
//! QUESTIONS holds analogies, as word2vec's `questions-words.txt` does.

use std::path::Path;
use std::thread;

use ops::math::{Cast, Maximum, Mul, RealDiv, Sub};
use ops::word2vec::{Evaluation, Model, NegTrain, Skipgram};
use opwright::graph::{Assign, Graph, NoOp, Session, VariableV2};
use opwright::ndarray::Array2;
use opwright::{DType, Error, Result, op};

const DIM: usize = 100;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let usage = || Error::value("usage: word2vec_graph CORPUS QUESTIONS [EPOCHS]");
    let [filename, questions, rest @ ..] = &args[..] else { return Err(usage()) };
    let epochs: i32 = rest.first().map_or(Ok(3), |it| it.parse()).map_err(|_| usage())?;

    let g = Graph::new();
    let session = Session::new(&g);
    let text = op!(Skipgram { filename, batch_size: 5000 })?.add_to(&g)?;
    // The size of the tables depends on the corpus, so that much of the graph runs first.
    let (words, counts, words_per_epoch) =
        session.run((text.vocab_word, text.vocab_freq, text.words_per_epoch), &[])?;

    let shape = [words.len(), DIM];
    let table = op!(VariableV2 { shape, dtype: DType::Float })?;
    let (w_in, w_out) = (table.add_to(&g.named("w_in"))?, table.add_to(&g.named("w_out"))?);
    // Any small values that differ will do for a start.
    let scattered = |(row, column)| (((row * DIM + column) as f64).sin() * 1e4).fract() as f32;
    let start = Array2::from_shape_fn(shape, scattered) / (2 * DIM) as f32;
    let assigns = [
        op!(Assign)?.add_to(&g, w_in, start)?,
        op!(Assign)?.add_to(&g, w_out, Array2::<f32>::zeros(shape))?,
    ];
    session.run(op!(NoOp)?.add_to(&g.named("init").after(assigns))?, &[])?;

    // lr = 0.025 * max(0.0001, 1 - words_processed / words_to_train)
    let processed = op!(Cast { DstT: DType::Float })?.add_to(&g, text.total_words_processed)?;
    let progress =
        op!(RealDiv)?.add_to(&g, processed, words_per_epoch[[]] as f32 * epochs as f32)?;
    let left = op!(Maximum)?.add_to(&g, 0.0001, op!(Sub)?.add_to(&g, 1.0, progress)?)?;
    let lr = op!(Mul)?.add_to(&g.named("lr"), 0.025, left)?;

    let vocab_count: Vec<i64> = counts.iter().map(|&count| count.into()).collect();
    let step = op!(NegTrain { vocab_count, num_negative_samples: 5 })?;
    let train = step.add_to(&g.named("train"), w_in, w_out, text.examples, text.labels, lr)?;

    for epoch in 1..=epochs {
        let work = || loop {
            let ((), current, lr) = session.run((train, text.current_epoch, lr), &[])?;
            if current[[]] >= epoch {
                return Ok::<_, Error>(lr[[]]);
            }
        };
        let (ours, theirs) = thread::scope(|scope| {
            let other = scope.spawn(work);
            (work(), other.join().expect("a run does not panic"))
        });
        let vectors = session.run(w_in, &[])?.into_dimensionality().expect("a table has two axes");
        let model = Model::new(words.clone(), vectors)?;
        let Evaluation::Analogies(mut sections) = model.evaluate(Path::new(questions), 30_000)?
        else {
            return Err(Error::value(format!("{questions} holds no analogies")));
        };
        let (rate, total) = (ours?.min(theirs?), sections.pop().unwrap_or_default());
        let (percent, asked) = (100.0 * total.accuracy(), total.answered);
        println!("epoch {epoch}: rate {rate:.4}, {percent:.1}% of {asked} analogies right");
    }
    Ok(())
}
