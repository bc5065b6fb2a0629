//! The data of a `TextBatch`, parsed and filtered.

use std::sync::Arc;

use opwright::{Result, ensure};

use super::fields;
use super::sentences::{self, Sentences};
use crate::files::Cells;
use crate::text::ragged::Ragged;
use crate::text::text_batch::{Fields as Kind, Tokens1, Tokens2};
use crate::text::vocabulary::checksum;
use crate::text::{TextBatch, numbers};

#[derive(Debug, Default)]
pub(super) struct Samples {
    /// The source and the target, if there is text.
    pub sides: Option<[Arc<Sentences>; 2]>,
    /// What is put before and after a sentence.
    pub bos: Option<i32>,
    pub eos: Option<i32>,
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
        let vocabulary =
            (count(Kind::Source) > 0).then(|| sentences::vocabulary(op)).transpose()?;
        let (fields, rows) = fields::read(op)?;
        let mut samples = Self { rows, ..Self::default() };
        let (mut source, mut target) = (None, None);
        for (kind, cells) in fields {
            samples.checksum = checksum(samples.checksum, cells.strings());
            match kind {
                Kind::Source => source = Some(cells),
                Kind::Target => target = Some(cells),
                Kind::Label => samples.labels.push(parse(&cells, rows, numbers::label)?),
                Kind::Score => samples.scores.push(parse(&cells, rows, numbers::score)?),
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
        if let Some((source, vocabulary)) = source.zip(vocabulary) {
            let by_char = [op.tokens1() == Tokens1::Chars, op.tokens2() == Tokens2::Chars];
            let side =
                |cells, is_by_char| Sentences::new(cells, &vocabulary, is_by_char).map(Arc::new);
            let source = side(source, by_char[0])?;
            let target = match target {
                None if by_char[0] == by_char[1] => source.clone(),
                _ => side(target.unwrap_or_else(|| source.cells.clone()), by_char[1])?,
            };
            samples.bos = op.markers().then_some(vocabulary.bos);
            samples.eos = op.markers().then_some(vocabulary.eos);
            samples.checksum = checksum(samples.checksum, vocabulary.tokens());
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

    /// The row of a kept sample.
    pub fn row(&self, sample: usize) -> usize {
        self.kept.as_ref().map_or(sample, |kept| kept[sample] as usize)
    }
}

fn parse<T>(cells: &Cells, rows: usize, mut read: impl FnMut(&str) -> Result<T>) -> Result<Vec<T>> {
    let one = |row| read(cells.text(row)).map_err(|error| error.context(cells.place(row)));
    (0..rows).map(one).collect()
}
