//! Looks for the smallest call that fails as a given one does.

use std::collections::BTreeSet;

use op_model::sample::Dice;
use op_model::{AttrDef, AttrValue, DType};

use super::checks::Examiner;
use super::numbers::{epsilon, from_reals, reals};
use super::recipe::Recipe;
use super::{Call, Check, Failure};
use crate::{Result, Strings, Tensor, element_count};

/// How many elements the calls that are tried may have in all, with a charge for each call.
const BUDGET: usize = 1 << 25;
const CHARGE: usize = 1 << 13;

pub(super) struct Shrinker<'a> {
    examiner: &'a Examiner<'a>,
    best: Failure,
    budget: usize,
}

impl<'a> Shrinker<'a> {
    /// Makes the shapes and the attrs smaller, and then the elements simpler.
    pub fn shrink(examiner: &'a Examiner<'a>, failure: Failure, mut recipe: Recipe) -> Failure {
        let mut this = Self { examiner, best: failure, budget: BUDGET };
        while let Some(smaller) =
            smaller_recipes(&recipe).into_iter().find_map(|it| this.try_recipe(it))
        {
            recipe = smaller;
        }
        // Other elements would undo what an author's adjustment has made of them.
        if examiner.cases.adjustments.is_empty() {
            while smaller_calls(&this.best.call).into_iter().any(|it| this.try_call(it)) {}
            this.best.call.places().into_iter().for_each(|place| this.simplify(place));
        }
        this.try_call(this.best.call.clone().key(0));
        this.best
    }

    /// Keeps a call if it fails in the same way.
    fn try_call(&mut self, call: Call) -> bool {
        let Some(left) = self.budget.checked_sub(CHARGE + call.elements()) else { return false };
        self.budget = left;
        let verdict = self.examiner.cases.admits(&call).then(|| self.examiner.examine(&call));
        let fault = verdict.and_then(Result::err).filter(|it| it.check == self.best.check);
        fault.map(|fault| self.best = fault.in_call(call)).is_some()
    }

    /// A fault that needs certain values may need another seed at a smaller size.
    fn try_recipe(&mut self, recipe: Recipe) -> Option<Recipe> {
        let seeds = if self.best.call.elements() < 1000 { 8 } else { 1 };
        for seed in recipe.seed..recipe.seed + seeds {
            let recipe = Recipe { seed, ..recipe.clone() };
            let call = recipe.valid_call(self.examiner.cases, 1 << 24).ok();
            if call
                .filter(|it| weight(it) < weight(&self.best.call))
                .is_some_and(|it| self.try_call(it))
            {
                return Some(recipe);
            }
        }
        None
    }

    fn simplify(&mut self, place @ (input, at): (usize, usize)) {
        let tensor = self.best.call.inputs[input][at].clone();
        if let Tensor::String(strings) = &tensor {
            return (0..strings.len().min(32))
                .for_each(|element| self.simplify_string(place, element));
        }
        let mut values = reals(&tensor);
        let starts = [1, 2, 3, 4, 8, 16, 64].into_iter().filter(|&len| 2 * len <= values.len());
        // At 0 many a function has a kink, where a gradient would not look wrong.
        let plain: &[f64] =
            match self.best.check == Check::Gradient && epsilon(tensor.dtype()).is_some() {
                true => &[1.0, -1.0],
                false => &[1.0, 0.0, -1.0],
            };
        let patterns =
            plain.iter().map(|&it| vec![it]).chain(starts.map(|len| values[..len].to_vec()));
        let mut patterns = patterns.collect::<Vec<_>>().into_iter().filter(|_| !values.is_empty());
        if let Some(pattern) = patterns.find(|it| self.try_call(self.best.call.changed(place, it)))
        {
            values = pattern;
        }
        for element in 0..if values.len() <= 64 { values.len() } else { 0 } {
            let value = values[element];
            let rounded =
                [value.round(), (value * 10.0).round() / 10.0].into_iter().filter(|&it| it != 0.0);
            let is_kept =
                plain.iter().copied().chain(rounded).take_while(|&it| it != value).any(|it| {
                    values[element] = it;
                    self.try_call(self.best.call.changed(place, &values))
                });
            values[element] = if is_kept { values[element] } else { value };
        }
    }

    fn simplify_string(&mut self, (input, at): (usize, usize), element: usize) {
        let mut call = *self.best.call.clone();
        if let Tensor::String(strings) = &mut call.inputs[input][at] {
            let each = strings
                .iter()
                .enumerate()
                .map(|(index, it)| if index == element { b"a" } else { &**it });
            *strings = each.collect::<Strings>().reshape(strings.shape()).expect("it has as many");
        }
        self.try_call(call);
    }
}

/// Shrinking only ever lowers this, and so ends.
fn weight(call: &Call) -> (usize, usize) {
    let sizes =
        call.all_tensors().map(|it| 1 + it.shape().iter().map(|size| size + 1).sum::<usize>());
    let unusual = call.all_tensors().filter(|it| it.dtype() != DType::Float).count();
    let attrs =
        call.op.def.attrs.iter().zip(&call.attrs).filter(|(attr, value)| attr.default != **value);
    let attrs = attrs.filter_map(|(_, value)| value.as_ref()).map(complexity);
    (call.elements() + sizes.sum::<usize>(), attrs.fold(unusual, usize::saturating_add))
}

fn complexity(value: &AttrValue) -> usize {
    1_usize.saturating_add(match value {
        AttrValue::Int(int) => int.unsigned_abs() as usize,
        AttrValue::Bool(flag) => (*flag).into(),
        AttrValue::Type(dtype) => (*dtype != DType::Float).into(),
        _ if value.operand().list_len().is_some() => {
            value.elements().iter().map(complexity).fold(0, usize::saturating_add)
        }
        _ => op_model::print::value(value).trim_end_matches(".0").len(),
    })
}

/// Numbers below `size`, from the boldest step to the most timid.
fn below(size: usize) -> Vec<usize> {
    let steps =
        std::iter::successors(Some(size / 2), |step| Some(step / 2)).take_while(|&it| it > 0);
    let mut sizes: Vec<_> = [0, 1, 2, 3].into_iter().chain(steps.map(|step| size - step)).collect();
    sizes.retain(|&it| it < size);
    sizes.sort_unstable();
    sizes.dedup();
    sizes
}

fn smaller_recipes(recipe: &Recipe) -> Vec<Recipe> {
    let (op, mut all) = (recipe.template.op.def, Vec::new());
    let mut add = |change: &dyn Fn(&mut Recipe)| {
        all.push(recipe.clone());
        all.last_mut().map(change);
    };
    let lists: Vec<_> =
        recipe.clone().lists().map(|(sizes, is_free)| (sizes.clone(), is_free)).collect();
    for (list, (sizes, _)) in lists.iter().enumerate().filter(|(_, it)| it.1) {
        (0..sizes.len())
            .for_each(|axis| add(&|it| _ = it.lists().nth(list).map(|it| it.0.remove(axis))));
    }
    for (at, size) in lists.into_iter().flat_map(|it| it.0).enumerate() {
        for smaller in below(size) {
            add(&|it| _ = it.sizes().nth(at).map(|it| *it = smaller));
            // Sizes that must agree can only shrink together.
            add(&|it| {
                it.sizes().filter(|it| **it == size).for_each(|it| *it = smaller);
                let equal = it
                    .sample
                    .attrs
                    .iter_mut()
                    .zip(&recipe.template.attrs)
                    .filter(|it| it.1.is_none() && *it.0 == Some(AttrValue::Int(size as i64)));
                equal.for_each(|it| *it.0 = Some(AttrValue::Int(smaller as i64)));
            });
        }
    }
    for input in (0..op.inputs.len()).filter(|&it| op.inputs[it].is_optional() && recipe.given[it])
    {
        add(&|it| it.given[input] = false);
    }
    for (index, attr) in
        op.attrs.iter().enumerate().filter(|it| recipe.template.attrs[it.0].is_none())
    {
        for value in recipe.sample.attrs[index].iter().flat_map(|it| simpler_attrs(attr, it)) {
            add(&|it| {
                // A `Require` may tie sizes to it.
                let mut fixed = it.template.attrs.clone();
                (it.sample.attrs[index], fixed[index]) = (Some(value.clone()), Some(value.clone()));
                it.sample.meet_requirements(op, &fixed, &mut Dice::new(it.seed, &[0, 1, 2, 3]));
            });
        }
    }
    all
}

/// Calls without one index of every axis of some size. Unlike smaller recipes, they keep the elements.
fn smaller_calls(call: &Call) -> Vec<Call> {
    let sizes: BTreeSet<_> =
        call.all_tensors().flat_map(Tensor::shape).filter(|&&it| it <= 32).collect();
    let without = |size: usize, index: usize| {
        let mut smaller = call.clone();
        for tensor in smaller.inputs.iter_mut().flat_map(|group| group.iter_mut()) {
            *tensor = without_index(tensor, size, index).ok()?;
        }
        Some(smaller)
    };
    let places = sizes.into_iter().flat_map(|&size| (0..size).map(move |index| (size, index)));
    places.filter_map(|(size, index)| without(size, index)).collect()
}

fn without_index(tensor: &Tensor, size: usize, index: usize) -> Result<Tensor> {
    let (dtype, old) = (tensor.dtype(), tensor.shape());
    let sizes: Vec<_> = old.iter().map(|&it| it - usize::from(it == size)).collect();
    let is_kept = |position: usize| {
        let coordinate = |axis: usize| position / element_count(&old[axis + 1..]) % size;
        !(0..old.len()).any(|axis| old[axis] == size && coordinate(axis) == index)
    };
    if let Tensor::String(strings) = tensor {
        let kept = strings.iter().enumerate().filter(|it| is_kept(it.0)).map(|it| it.1);
        return kept.collect::<Strings>().reshape(&sizes).map(Tensor::from);
    }
    let kept = reals(tensor)
        .into_iter()
        .enumerate()
        .filter(|it| is_kept(it.0 >> u8::from(dtype.is_complex())));
    from_reals(dtype, &sizes, &Vec::from_iter(kept.map(|it| it.1)))
}

fn simpler_attrs(attr: &AttrDef, value: &AttrValue) -> Vec<AttrValue> {
    let simpler = |value: &AttrValue| match *value {
        AttrValue::Int(int) => below(int.unsigned_abs() as usize)
            .into_iter()
            .map(|it| AttrValue::Int(it as i64 * int.signum()))
            .collect(),
        AttrValue::Float(_) => [1.0, 0.5, 0.0].map(AttrValue::Float).into(),
        AttrValue::Double(_) => [1.0, 0.5, 0.0].map(AttrValue::Double).into(),
        AttrValue::Bool(_) => vec![AttrValue::Bool(false)],
        AttrValue::Type(_) => vec![AttrValue::Type(DType::Float)],
        _ => Vec::new(),
    };
    let mut all = Vec::from_iter(attr.default.clone());
    if !attr.is_list {
        return [all, simpler(value)].concat();
    }
    let elements = value.elements();
    all.extend(
        below(elements.len())
            .into_iter()
            .map(|len| AttrValue::list(attr.kind, elements[..len].to_vec())),
    );
    for (at, element) in elements.iter().enumerate().take(8) {
        let with =
            |it| AttrValue::list(attr.kind, [&elements[..at], &[it], &elements[at + 1..]].concat());
        all.extend(simpler(element).into_iter().map(with));
    }
    all
}
