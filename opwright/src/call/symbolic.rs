//! The outputs of a call that a host is tracing, whose sizes may be the host's own symbols.

use std::panic::{AssertUnwindSafe, catch_unwind};

use op_model::{ArgDef, AttrValue, Dim, Dims, Role, Size, Solver};

use super::infer::{Expected, Inference, Operand};
use crate::{Attrs, DType, Draft, Error, Group, Result};

/// A tensor that a host is tracing.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbolic<S> {
    /// Its dtype, if that is known.
    pub dtype: Option<DType>,
    /// Its sizes.
    pub dims: Dims<S>,
}

/// A host's symbols.
pub trait Tracer {
    /// A symbol or a number.
    type Size: Size;

    /// A symbol for a size that only the kernel knows, and which is at most `bound`.
    fn new_symbol(&mut self, bound: Option<&Self::Size>) -> Result<Self::Size>;

    /// The value that a symbol has in the call that is being traced, if it has one.
    fn example(&mut self, symbol: &Self::Size) -> Result<Option<i64>>;

    /// Makes the trace hold only where a symbol has that value.
    fn fix(&mut self, symbol: &Self::Size) -> Result<()>;
}

/// The outputs of a traced call. `symbols` are the int attrs that `attrs` leave out, by position.
///
/// Symbols pass through the shape rule. Only those are fixed which a shape function needs for a size
/// that the rule leaves open.
pub fn infer_symbolic<T: Tracer>(
    attrs: Draft,
    symbols: &[(usize, Dims<T::Size>)],
    inputs: &[Group<Symbolic<T::Size>>],
    tracer: &mut T,
) -> Result<Vec<Group<Symbolic<T::Size>>>> {
    let checked =
        attrs.clone().check_all_but(&symbols.iter().map(|it| it.0).collect::<Vec<_>>())?;
    let call = Call { attrs, symbols, inputs };
    call.infer(&checked, tracer).map_err(|error| checked.info().blame(error))
}

struct Call<'a, S> {
    attrs: Draft,
    symbols: &'a [(usize, Dims<S>)],
    inputs: &'a [Group<Symbolic<S>>],
}

impl<S: Size> Call<'_, S> {
    fn infer(
        &self,
        attrs: &Attrs,
        tracer: &mut impl Tracer<Size = S>,
    ) -> Result<Vec<Group<Symbolic<S>>>> {
        let operands = self.operands(S::clone);
        let Inference { mut solver, mut outputs, .. } =
            Inference::by_rule(attrs, &[], self.symbols, &operands)?;
        if attrs.info().shape_fn.is_some() {
            self.ask_shape_fn(&mut outputs, tracer)?;
        }
        let groups = attrs.info().def.outputs.iter().zip(&outputs).map(|(arg, group)| {
            group.try_map(|(dtype, dims)| {
                let no_rank =
                    || format!("its spec does not give the rank of output `{}`", arg.name);
                let dims = dims.clone().ok_or_else(|| Error::value(no_rank()))?;
                Ok(Symbolic {
                    dtype: *dtype,
                    dims: with_new_symbols(arg, dims, &mut solver, tracer)?,
                })
            })
        });
        groups.collect()
    }

    fn operands<U>(&self, mut size: impl FnMut(&S) -> U) -> Vec<Group<Operand<'static, U>>> {
        let mut operand = |it: &Symbolic<S>| Operand {
            dtype: it.dtype,
            dims: Some(it.dims.iter().map(&mut size).collect()),
            value: None,
        };
        self.inputs.iter().map(|group| group.map_ref(&mut operand)).collect()
    }

    /// Every size of the attrs and the inputs.
    fn sizes(&self) -> impl Iterator<Item = &S> {
        let tensors = self.inputs.iter().flat_map(|group| group.iter());
        self.symbols.iter().flat_map(|it| &it.1).chain(tensors.flat_map(|it| &it.dims))
    }

    /// Fills in what the rule has left open. A shape function sees only numbers, so it is shown the
    /// example of each symbol. Then they are hidden one by one, and those that it misses are fixed.
    fn ask_shape_fn(
        &self,
        outputs: &mut [Expected<S>],
        tracer: &mut impl Tracer<Size = S>,
    ) -> Result<()> {
        let example =
            |size: &S| size.value().map_or_else(|| tracer.example(size), |it| Ok(Some(it)));
        let mut shown = self.sizes().map(example).collect::<Result<Vec<_>>>()?;
        let answer = self.open_sizes(outputs, &shown)?;
        for (index, size) in self.sizes().enumerate().filter(|(_, size)| size.value().is_none()) {
            let Some(example) = shown[index].take() else { continue };
            // A function that has only ever met known sizes may well unwrap them.
            let without = catch_unwind(AssertUnwindSafe(|| self.open_sizes(outputs, &shown)));
            if !without.is_ok_and(|it| it.is_ok_and(|it| it == answer)) {
                shown[index] = Some(example);
                tracer.fix(size)?;
            }
        }
        for ((_, ours), theirs) in outputs.iter_mut().flat_map(|group| group.iter_mut()).zip(answer)
        {
            let Some(theirs) = theirs else { continue };
            let ours = ours.get_or_insert_with(|| smallvec::from_elem(S::unknown(), theirs.len()));
            for (ours, size) in ours.iter_mut().zip(theirs).filter_map(|(a, b)| Some((a, b?))) {
                *ours = S::number(size.try_into().unwrap_or(i64::MAX));
            }
        }
        Ok(())
    }

    /// For each output tensor, the sizes that the shape function adds to `outputs`, if it is `shown`
    /// these numbers for the [`sizes`](Self::sizes).
    fn open_sizes(
        &self,
        outputs: &[Expected<S>],
        shown: &[Option<i64>],
    ) -> Result<Vec<Option<Dims<Dim>>>> {
        let (mut shown, mut attrs, mut hidden) =
            (shown.iter().copied(), self.attrs.clone(), Vec::new());
        for (attr, sizes) in self.symbols {
            let values: Vec<_> = shown.by_ref().take(sizes.len()).collect();
            match values.into_iter().collect::<Option<Vec<_>>>() {
                Some(ints) if attrs.info().def.attrs[*attr].is_list => {
                    attrs = attrs.put(*attr, AttrValue::Ints(ints.into()))
                }
                Some(ints) => attrs = attrs.put(*attr, AttrValue::Int(ints[0])),
                None => hidden.push(*attr),
            }
        }
        let attrs = attrs.check_unblamed(&hidden)?;
        let operands = self.operands(|_| shown.next().flatten().and_then(|it| it.try_into().ok()));
        let theirs = Inference::new(&attrs, &[], &operands)?.outputs;
        let pairs =
            outputs.iter().zip(&theirs).flat_map(|(ours, theirs)| ours.iter().zip(theirs.iter()));
        let added = pairs.map(|((_, ours), (_, theirs))| match (ours, theirs) {
            (Some(ours), Some(theirs)) => {
                Some(ours.iter().zip(theirs).map(|(a, b)| b.filter(|_| a.is_unknown())).collect())
            }
            _ => theirs.clone(),
        });
        Ok(added.collect())
    }
}

/// Gives a symbol to each size of an output that is still unknown.
fn with_new_symbols<S: Size>(
    arg: &'static ArgDef,
    mut dims: Dims<S>,
    solver: &mut Solver<'_, S>,
    tracer: &mut impl Tracer<Size = S>,
) -> Result<Dims<S>> {
    for axis in 0..dims.len() {
        if dims[axis].is_unknown() {
            let size = |dims: Option<Dims<S>>| {
                dims.map(|mut it| it.remove(axis)).filter(|it| !it.is_unknown())
            };
            // The same `?name` may have got its symbol already.
            dims[axis] = match size(solver.output(arg).map_err(Error::value)?) {
                Some(symbol) => symbol,
                None => tracer
                    .new_symbol(size(solver.largest_output(arg).map_err(Error::value)?).as_ref())?,
            };
            solver.bind(Role::Output, arg, &dims).map_err(Error::value)?;
        }
    }
    Ok(dims)
}
