//! Choices that are the same in every build.

use crate::{AttrDef, AttrKind, AttrValue, DType, Dim, Message};

/// A seeded source of sizes and attrs.
#[derive(Clone, Debug)]
pub struct Dice {
    state: u64,
    /// What it draws sizes from.
    pub sizes: Vec<usize>,
    /// Numbers near which it draws half of the time, such as those of a `Require`.
    pub(super) aims: Vec<f64>,
}

/// No size is drawn past this, whatever number a `Require` names.
const LARGEST_SIZE: i64 = 1 << 16;

/// Text of the kinds that kernels trip over.
pub const WORDS: [&str; 10] = [
    "",
    "a",
    "b",
    "ab",
    "the cat",
    " ",
    "7",
    "Ünï ✓",
    "A,b\tc\n",
    "a line that is longer than the widest vector, which has sixty-four bytes",
];

impl Dice {
    /// Dice that draw these `sizes`, of which there must be one or more.
    pub fn new(seed: u64, sizes: &[usize]) -> Self {
        Self { state: crate::digest::mix(seed), sizes: sizes.into(), aims: Vec::new() }
    }

    /// Any number.
    pub fn word(&mut self) -> u64 {
        self.state = crate::digest::mix(self.state);
        self.state
    }

    /// A number below `bound`, which must not be 0.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.word() % bound as u64) as usize
    }

    /// True once in so many times.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    /// One of some items.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// The size of an axis.
    pub fn size(&mut self) -> usize {
        match self.aimed_int() {
            Some(size @ 0..=LARGEST_SIZE) => size as usize,
            _ => self.pick(&self.sizes.clone()),
        }
    }

    fn aim(&mut self) -> Option<f64> {
        (!self.aims.is_empty() && self.one_in(2)).then(|| self.pick(&self.aims.clone()))
    }

    fn aimed_int(&mut self) -> Option<i64> {
        let (aim, other) = (self.aim()? as i64, self.pick(&self.aims.clone()) as i64);
        let quotient = aim.checked_div(other).unwrap_or(0);
        let near = [-1, 0, 0, 1].map(|step| aim.saturating_add(step));
        let further = [aim.saturating_mul(2), aim.saturating_sub(other), quotient];
        Some(self.pick(&[&near[..], &further].concat()))
    }

    fn int(&mut self, least: Option<i64>) -> i64 {
        let (aimed, size) = (self.aimed_int(), self.size() as i64);
        match (aimed, least) {
            (Some(int), _) => int.max(least.unwrap_or(int)),
            (None, Some(least)) if size < least || self.one_in(8) => least.saturating_add(size % 2),
            (None, None) if self.one_in(8) && !self.sizes.iter().all(|&it| it > 1) => -size,
            (None, _) => size,
        }
    }

    fn real(&mut self) -> f64 {
        match self.aim().filter(|it| it.is_finite()) {
            Some(aim) => {
                let other = self.pick(&self.aims.clone());
                let near = [aim, aim * 0.999 - 1e-3, aim * 1.001 + 1e-3, aim.midpoint(other)];
                Some(self.pick(&near)).filter(|it| it.is_finite()).unwrap_or(aim)
            }
            None => self.pick(&[0.0, 0.001, 0.1, 0.25, 0.3, 0.5, 0.9, 1.0, 1.5, 2.0, -0.5, -1.0]),
        }
    }

    /// A value within the attr's own bounds, unless none can be made up.
    pub fn attr(&mut self, attr: &AttrDef) -> Option<AttrValue> {
        if attr.kind == AttrKind::String && attr.allowed.is_empty() && names_a_place(&attr.name) {
            let is_empty = |it: &AttrValue| it.as_bytes() == Some(b"") || it.elements().is_empty();
            return attr.default.clone().filter(is_empty);
        }
        if attr.default.is_some() && self.one_in(3) {
            return attr.default.clone();
        }
        let drawn = match attr.is_list {
            false => self.element(attr, attr.minimum),
            true => {
                let len = self.size().max(attr.minimum.unwrap_or(0).min(LARGEST_SIZE) as usize);
                // Most lists hold sizes or weights, and one negative among many would spoil them all.
                let is_positive = !self.one_in(4);
                let element = |_| match self.element(attr, is_positive.then_some(0))? {
                    AttrValue::Float(it) if is_positive => Some(AttrValue::Float(it.abs())),
                    AttrValue::Double(it) if is_positive => Some(AttrValue::Double(it.abs())),
                    other => Some(other),
                };
                let elements: Option<Vec<_>> = (0..len).map(element).collect();
                elements.map(|it| AttrValue::list(attr.kind, it))
            }
        };
        drawn.or_else(|| attr.default.clone())
    }

    fn element(&mut self, attr: &AttrDef, least: Option<i64>) -> Option<AttrValue> {
        Some(match attr.kind {
            AttrKind::Type => {
                AttrValue::Type(self.pick(Some(&dtypes(attr)).filter(|it| !it.is_empty())?))
            }
            _ if !attr.allowed.is_empty() => self.pick(&attr.allowed),
            AttrKind::Int => AttrValue::Int(self.int(least)),
            AttrKind::Float => AttrValue::Float(self.real() as f32),
            AttrKind::Double => AttrValue::Double(self.real()),
            AttrKind::Bool => AttrValue::Bool(self.one_in(2)),
            AttrKind::String => AttrValue::String(self.pick(&WORDS).as_bytes().into()),
            AttrKind::Shape => {
                let dims = (0..self.below(4)).map(|_| Dim::Some(self.size()));
                AttrValue::Message(Message::from_shape(&dims.collect()))
            }
            AttrKind::Tensor | AttrKind::Func => return None,
        })
    }
}

/// The dtypes of a type attr that a kernel can be given.
pub fn dtypes(attr: &AttrDef) -> Vec<DType> {
    let (allowed, all) =
        (attr.allowed_dtypes(), DType::ELEMENTS.into_iter().chain([DType::String]));
    all.filter(|dtype| allowed.is_empty() || allowed.contains(dtype)).collect()
}

/// Whether strings of this name would lead a kernel out of its process, if they were made up.
pub fn names_a_place(name: &str) -> bool {
    const ENDINGS: [&str; 13] = [
        "file",
        "filename",
        "fname",
        "path",
        "dir",
        "directory",
        "folder",
        "url",
        "uri",
        "host",
        "address",
        "endpoint",
        "command",
    ];
    let is_place = |word: &str| {
        let singular = word.strip_suffix('s').unwrap_or(word);
        ENDINGS.iter().any(|ending| word.ends_with(ending) || singular.ends_with(ending))
    };
    name.to_lowercase().split(|it: char| !it.is_alphabetic()).any(is_place)
}
