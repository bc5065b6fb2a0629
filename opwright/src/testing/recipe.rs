//! The few choices from which a call is built, and which shrinking changes.

use op_model::sample::{Dice, Sample, dtypes};
use op_model::{ArgDef, ArgType, AttrKind, AttrValue, DimRule, Expr, OpDef, Solver};

use super::run::caught;
use super::values::{self, Style};
use super::{Call, Cases};
use crate::call::{PlannedOutput, plan};
use crate::{DType, Error, Group, Result, element_count, ensure};

/// The sizes of most axes.
const SMALL: [usize; 12] = [1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6];
/// One axis of most calls has no elements, or a size around a width of vectors.
const EDGES: [usize; 23] =
    [0, 1, 7, 8, 9, 15, 16, 17, 0, 31, 32, 33, 63, 64, 65, 0, 127, 128, 129, 3, 4, 5, 257];

#[derive(Clone, Debug)]
pub(super) struct Recipe {
    /// The example whose attrs it keeps, which may have none.
    pub template: Call,
    pub sample: Sample,
    /// For each input, the sizes that its rule leaves open, or its shape if it has no rule.
    pub open: Vec<Vec<usize>>,
    /// Whether the call has each input.
    pub given: Vec<bool>,
    /// Of the elements, and of a random op's key.
    pub seed: u64,
}

/// Which sizes of a recipe stand out.
#[derive(Clone, Copy)]
pub(super) enum Focus {
    /// The edge of this number.
    Edge(usize),
    /// So many axes, of this size each.
    Large(usize, usize),
}

type Described = Group<(DType, Vec<usize>)>;

impl Recipe {
    /// One that meets each `Require`, if it can be made to. Those of successive `turn`s go through the dtypes.
    pub fn draw(template: &Call, turn: usize, focus: Focus, seed: u64) -> Option<Self> {
        let (op, fixed, dice) = (template.op.def, &template.attrs, &mut Dice::new(seed, &SMALL));
        // Shape functions and kernels often need sizes to agree.
        if dice.one_in(4) {
            dice.sizes = vec![dice.size(), dice.size()];
        }
        let mut sample = Sample::draw(op, fixed, dice);
        let mut types = op.attrs.iter().zip(fixed).zip(&mut sample.attrs);
        if let Some(((attr, _), value)) = types
            .find(|((it, fixed), _)| it.kind == AttrKind::Type && !it.is_list && fixed.is_none())
        {
            let dtypes = dtypes(attr);
            *value = dtypes.get(turn % dtypes.len().max(1)).copied().map(AttrValue::Type);
        }
        let open = op.inputs.iter().map(|input| open_sizes(input, dice)).collect();
        let given = op.inputs.iter().map(|it| !it.is_optional() || dice.one_in(2)).collect();
        let mut recipe =
            Self { template: template.clone(), sample, open, given, seed: dice.word() % 1000 };
        match focus {
            Focus::Edge(turn) if !dice.one_in(5) => recipe.resize(EDGES[turn % EDGES.len()], dice),
            Focus::Edge(_) => {}
            Focus::Large(axes, size) => (0..axes).for_each(|_| recipe.resize(size, dice)),
        }
        if dice.one_in(6) {
            recipe.resize(dice.pick(&EDGES[..12]), dice);
        }
        if dice.one_in(2) {
            recipe.equalise();
        }
        recipe.sample.mend(op, fixed, dice).then_some(recipe)
    }

    /// Gives the same shape to all inputs that have no rule, as an elementwise op needs.
    fn equalise(&mut self) {
        let inputs = self.template.op.def.inputs.iter().zip(&mut self.open);
        let mut shapes = inputs.filter(|(input, _)| input.shape.is_none()).map(|(_, it)| it);
        if let Some(first) = shapes.next() {
            shapes.for_each(|other| other.clone_from(first));
        }
    }

    /// Sets one size, or one attr that stands in a shape.
    fn resize(&mut self, size: usize, dice: &mut Dice) {
        let op = self.template.op.def;
        let is_free = |&attr: &usize| self.template.attrs[attr].is_none() && is_size(op, attr);
        let attrs: Vec<_> = (0..op.attrs.len()).filter(is_free).collect();
        let mut sizes: Vec<_> = self.sizes().collect();
        match dice.below((sizes.len() + attrs.len()).max(1)) {
            at if at < sizes.len() => *sizes[at] = size,
            at if let Some(&attr) = attrs.get(at - sizes.len()) => {
                let least = op.attrs[attr].minimum.unwrap_or(0);
                self.sample.attrs[attr] = Some(AttrValue::Int(least.max(size as i64)));
            }
            _ => {}
        }
    }

    /// Each list of sizes that the inputs' shapes depend on, and whether its length may change.
    pub fn lists(&mut self) -> impl Iterator<Item = (&mut Vec<usize>, bool)> {
        let op = self.template.op.def;
        let names =
            self.sample.names.iter_mut().zip(op.dims.iter()).filter(|it| !it.1.starts_with('?'));
        let open = self.open.iter_mut().zip(op.inputs.iter().map(|input| input.shape.is_none()));
        names.map(|(sizes, name)| (sizes, name.starts_with(".."))).chain(open)
    }

    pub fn sizes(&mut self) -> impl Iterator<Item = &mut usize> {
        self.lists().flat_map(|(sizes, _)| sizes)
    }

    pub fn solver(&self) -> Solver<'_> {
        self.sample.solver(self.template.op.def, |_| true)
    }

    /// The call, if the spec and the author admit it, and its tensors have at most so many elements.
    pub fn valid_call(&self, cases: &Cases, most_elements: usize) -> Result<Call> {
        let (attrs, described) = (self.bare_call().checked_attrs(), self.describe()?);
        let unset = self
            .template
            .op
            .def
            .parameters()
            .into_iter()
            .find(|it| self.sample.attrs[it.0].is_none());
        if let Some((_, attr)) = unset {
            return Err(Error::value(format!("no `{}` can be made up", attr.name)));
        }
        let inputs: Vec<_> =
            described.iter().map(|it| it.map_ref(|(dtype, sizes)| (*dtype, &sizes[..]))).collect();
        let attrs = attrs?;
        // A shape function that panics is for the checks to report.
        let plan = caught(|| plan(&attrs, &inputs)).ok().transpose()?;
        let outputs = plan.iter().flat_map(|it| it.outputs()).filter_map(PlannedOutput::sizes);
        let sizes = inputs.iter().flat_map(|group| group.iter()).map(|it| it.1).chain(outputs);
        let elements = sizes.map(element_count).fold(0, usize::saturating_add);
        ensure!(elements <= most_elements, "its tensors would have {elements} elements");

        let call = self.fill(&described, cases.has_non_finite)?;
        let call = cases.adjustments.iter().try_fold(call, |call, adjust| adjust(call))?;
        ensure!(cases.admits(&call), "the filter turns the calls down");
        Ok(call)
    }

    /// The call, valid or not, unless it is large.
    pub fn any_call(&self) -> Result<Call> {
        let described = self.describe()?;
        let is_small =
            described.iter().flat_map(|it| it.iter()).all(|it| element_count(&it.1) < 1 << 16);
        ensure!(is_small, "it is large");
        self.fill(&described, false)
    }

    /// The call without its inputs.
    pub fn bare_call(&self) -> Call {
        let op = self.template.op;
        let mut call = self.template.clone().key(self.seed);
        call.inputs = Call::new(op).inputs;
        for (attr, _) in op.def.parameters() {
            call.attrs[attr].clone_from(&self.sample.attrs[attr]);
        }
        call
    }

    fn describe(&self) -> Result<Vec<Described>> {
        let (op, solver) = (self.template.op.def, self.solver());
        let input = |((input, open), &is_given): ((&ArgDef, &Vec<usize>), &bool)| {
            let dims = solver.output(input).map_err(Error::value)?;
            let tensor = |(at, dtype)| {
                // The tensors of a list differ in what is open.
                let mut rest = open.iter().copied().cycle().skip(at);
                let size = |dim: &Option<usize>| dim.or_else(|| rest.next()).unwrap_or(1);
                (
                    dtype,
                    dims.as_ref().map_or_else(|| open.clone(), |it| it.iter().map(size).collect()),
                )
            };
            let unknown = || Error::value(format!("no `{}` can be made up", input.name));
            let mut tensors =
                self.dtypes(input).ok_or_else(unknown)?.into_iter().enumerate().map(tensor);
            Ok(match input.is_list() {
                true => Group::List(tensors.collect()),
                false => tensors.next().filter(|_| is_given).into(),
            })
        };
        op.inputs.iter().zip(&self.open).zip(&self.given).map(input).collect()
    }

    /// That of each of an input's tensors.
    fn dtypes(&self, input: &ArgDef) -> Option<Vec<DType>> {
        let value = |attr: usize| self.sample.attrs[attr].as_ref();
        let dtype = match input.ty {
            ArgType::Fixed(dtype) => dtype,
            ArgType::Attr(attr) => value(attr)?.as_dtype()?,
            ArgType::Acc(attr) => value(attr)?.as_dtype()?.acc(),
            ArgType::AttrList(attr) => {
                return value(attr)?.elements().iter().map(AttrValue::as_dtype).collect();
            }
        };
        let count = input.count.map_or(Some(1), |attr| value(attr)?.as_int())?;
        usize::try_from(count).ok().filter(|&it| it <= 1 << 12).map(|count| vec![dtype; count])
    }

    fn fill(&self, described: &[Described], has_non_finite: bool) -> Result<Call> {
        let (mut call, solver, dice) =
            (self.bare_call(), self.solver(), &mut Dice::new(self.seed, &[1]));
        let common = dice.one_in(2).then(|| Style::draw(dice, has_non_finite));
        for ((input, group), tensors) in
            call.op.def.inputs.iter().zip(described).zip(&mut call.inputs)
        {
            // Each input has dice of its own, so that its elements stay while the others shrink.
            let dice = &mut Dice::new(dice.word(), &[1]);
            let style = common.unwrap_or_else(|| Style::draw(dice, has_non_finite));
            *tensors = group.try_map(|(dtype, sizes)| {
                values::draw(input, (*dtype, sizes), &solver, style, dice)
            })?;
        }
        Ok(call)
    }
}

fn open_sizes(input: &ArgDef, dice: &mut Dice) -> Vec<usize> {
    let len = match input.rule().iter().filter(|it| **it == DimRule::Any).count() {
        _ if input.shape.is_none() => dice.pick(&[0, 1, 1, 2, 2, 2, 3, 4]),
        0 => 0,
        open => open + usize::from(input.is_list()),
    };
    (0..len).map(|_| dice.size()).collect()
}

/// Whether an attr is an int that stands in a shape. A large value of any other might mean a long wait.
fn is_size(op: &OpDef, attr: usize) -> bool {
    let mut sizes = op.all_args().flat_map(ArgDef::rule).filter_map(DimRule::expr);
    let (def, leaf) = (&op.attrs[attr], Expr::Attr(attr));
    def.kind == AttrKind::Int && !def.is_list && sizes.any(|size| size.mentions(&leaf))
}
