//! The data of a `TextBatch`, parsed and filtered.

use std::sync::Arc;

use op_io::Cells;
use opwright::{Result, ensure};

use super::fields::{self, Field};
use super::sentences::Sentences;
use super::tokenizer::Tokenizer;
use crate::text::ragged::Ragged;
use crate::text::text_batch::Fields as Kind;
use crate::text::vocabulary::checksum;
use crate::text::{TextBatch, numbers};

#[derive(Debug, Default)]
pub(super) struct Samples {
    /// The source and the target, if there is text.
    pub sides: Option<[Arc<Sentences>; 2]>,
    pub labels: Vec<Vec<i64>>,
    pub scores: Vec<Vec<f32>>,
    pub id_lists: Vec<Ragged<i32>>,
    pub texts: Vec<Cells>,
    /// The rows that are short enough, or none if there is no text to judge them by.
    kept: Option<Vec<u32>>,
    pub rows: usize,
    pub blank: usize,
    /// A number by which a saved state notices that the files have changed.
    pub checksum: u32,
}

impl Samples {
    pub fn load(op: &TextBatch) -> Result<Self> {
        let count = |kind| op.fields().into_iter().filter(|&it| it == kind).count();
        ensure!(
            count(Kind::Target) <= count(Kind::Source) && count(Kind::Source) <= 1,
            "attr `fields` may have one source, and one target beside it"
        );
        let tokenizers = (count(Kind::Source) > 0).then(|| Tokenizer::both(op)).transpose()?;
        let (fields, rows) = fields::read(op)?;
        let mut samples = Self { rows, ..Self::default() };
        let (mut source, mut target) = (None, None);
        for Field { kind, cells, numbers: marks } in fields {
            samples.checksum = checksum(samples.checksum, cells.strings());
            match kind {
                Kind::Source => source = Some(cells),
                Kind::Target => target = Some(cells),
                Kind::Label => {
                    samples.labels.push(parse(&cells, rows, |it| numbers::label(it, &marks))?)
                }
                Kind::Score => {
                    samples.scores.push(parse(&cells, rows, |it| numbers::score(it, &marks))?)
                }
                Kind::Text => samples.texts.push(cells),
                Kind::Ids => {
                    let mut lists = Ragged::default();
                    parse(&cells, rows, |list| {
                        numbers::id_list(list, &mut lists.values).map(|()| lists.end_row())
                    })?;
                    samples.id_lists.push(lists);
                }
            }
        }
        if let Some((source, [first, second])) = source.zip(tokenizers) {
            let [tokens, other] = [&first, &second].map(|it| it.vocabulary().tokens());
            samples.checksum = checksum(samples.checksum, tokens);
            if other != tokens {
                samples.checksum = checksum(samples.checksum, other);
            }
            let source = Arc::new(Sentences::new(source, first)?);
            let target = match target {
                None if Arc::ptr_eq(&source.tokenizer, &second) => source.clone(),
                _ => Arc::new(Sentences::new(
                    target.unwrap_or_else(|| source.cells.clone()),
                    second,
                )?),
            };
            samples.filter(op, [source, target]);
        }
        Ok(samples)
    }

    fn filter(&mut self, op: &TextBatch, sides: [Arc<Sentences>; 2]) {
        let lens = |row: u32| sides.each_ref().map(|side| side.ids.row(row as usize).len() as i64);
        let marks = i64::from(op.markers());
        let fits = |[source, target]: [i64; 2]| {
            source + marks <= op.maxlen1() && target + marks <= op.maxlen2()
        };
        let kept: Vec<u32> = (0..self.rows as u32).filter(|&row| fits(lens(row))).collect();
        self.blank = kept.iter().filter(|&&row| lens(row).contains(&0)).count();
        (self.kept, self.sides) = (Some(kept), Some(sides));
    }

    /// How many rows are kept.
    pub fn len(&self) -> usize {
        self.kept.as_ref().map_or(self.rows, Vec::len)
    }

    /// What kept samples are sorted by, for batches with little padding.
    pub fn size(&self, sample: usize) -> u64 {
        let len = |side: &Arc<Sentences>| side.ids.row(self.row(sample)).len() as u64;
        let [source, target] = self.sides.as_ref().map_or_else(
            || [self.id_lists.iter().map(|it| it.row(sample).len() as u64).max().unwrap_or(0); 2],
            |sides| sides.each_ref().map(len),
        );
        // Along the two edges of each square in turn, so that neighbours are alike on both sides.
        let longer = source.max(target);
        let along =
            if longer % 2 == 0 { longer + source - target } else { longer + target - source };
        longer * longer + along
    }

    /// The row of a kept sample.
    pub fn row(&self, sample: usize) -> usize {
        self.kept.as_ref().map_or(sample, |kept| kept[sample] as usize)
    }
}

fn parse<T>(cells: &Cells, rows: usize, mut read: impl FnMut(&str) -> Result<T>) -> Result<Vec<T>> {
    let one = |row| read(cells.text(row)).map_err(|error| error.context(cells.place(row)));
    (0..rows).map(one).collect()
}
