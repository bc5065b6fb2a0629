//! The Rust types of an op's inputs and outputs.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{
    Module, arg_name, doc, holder, ident, literally, nested, on_unimplemented, optional_if,
};
use crate::convention::{self, Delivery, Form};
use crate::{ArgDef, ArgType, AttrDef, DType, OpDef, names, print};

/// A type attr as a generic parameter.
pub(super) struct Generic {
    pub attr: usize,
    pub name: Ident,
    /// The trait that only its dtypes implement.
    pub bound: Ident,
}

/// The Rust types of one op's args.
pub(super) struct Types<'a> {
    op: &'a OpDef,
    pub generics: Vec<Generic>,
}

fn elements(attr: &AttrDef) -> Vec<DType> {
    attr.allowed_dtypes().into_iter().filter(|dtype| dtype.is_element()).collect()
}

/// The trait that limits a generic to its set, and offers the arithmetic that all of it has.
fn dtype_bound(op: &OpDef, Generic { attr, name, bound }: &Generic) -> TokenStream {
    let has_acc = op.all_args().any(|arg| arg.ty == ArgType::Acc(*attr));
    let attr = &op.attrs[*attr];
    let dtypes = elements(attr);
    let all = |test: fn(DType) -> bool| dtypes.iter().copied().all(test);
    let arithmetic = ident(match () {
        () if all(DType::is_float) => "Float",
        () if all(DType::is_integer) => "Integer",
        () if all(|dtype| dtype.is_float() || dtype.is_integer()) => "Real",
        () if all(|dtype| dtype != DType::Bool) => "Number",
        () => "Element",
    });
    let acc = has_acc.then(|| quote!(<Acc: rt::#arithmetic + rt::ScalarOperand>));
    let scalar =
        all(|it| !matches!(it, DType::Half | DType::BFloat16)).then(|| quote!(+ rt::ScalarOperand));
    let flags =
        DType::ELEMENTS.map(|it| if dtypes.contains(&it) { quote!(bool) } else { quote!(()) });
    let set = print::attr_type(attr);
    let hint = on_unimplemented(
        &format!("op {} does not allow {} = `{{Self}}`", literally(&op.name), attr.name),
        &format!("{} must be one of {}", attr.name, literally(&set)),
    );
    let doc = doc(&format!("The element types that attr `{}` allows: `{set}`.", attr.name));
    quote! {
        #doc
        #hint
        pub trait #bound: rt::#arithmetic #acc #scalar {}
        #[diagnostic::do_not_recommend]
        impl<#name: rt::OneOf<(#(#flags),*)> + rt::#arithmetic #acc #scalar> #bound for #name {}
    }
}

/// The element type of `acc(T)`.
pub(super) fn acc(generic: &Ident) -> TokenStream {
    quote!(<#generic as rt::Element>::Acc)
}

/// A generic as a struct of these args declares it. It has a bound only where `acc` needs one, since
/// each bound costs the compiler time.
pub(super) fn declare(
    attr: usize,
    name: &Ident,
    args: &[&ArgDef],
    is_element: bool,
) -> TokenStream {
    let has_acc = is_element && args.iter().any(|arg| arg.ty == ArgType::Acc(attr));
    if has_acc { quote!(#name: rt::Element) } else { quote!(#name) }
}

pub(super) fn element(dtype: DType) -> TokenStream {
    match dtype {
        DType::Float => quote!(f32),
        DType::Double => quote!(f64),
        DType::Half => quote!(rt::f16),
        DType::BFloat16 => quote!(rt::bf16),
        DType::Complex64 => quote!(rt::Complex<f32>),
        DType::Complex128 => quote!(rt::Complex<f64>),
        _ => {
            let name = ident(&dtype.name().replace("uint", "u").replace("int", "i"));
            quote!(#name)
        }
    }
}

impl<'a> Types<'a> {
    /// Names the op's generics.
    pub fn new(module: &mut Module<'a>) -> Self {
        let op = module.op;
        let generic = |attr: usize| {
            let name = names::upper_camel_case(&op.attrs[attr].name);
            Generic {
                attr,
                bound: module.claim(format!("Allowed{name}")),
                name: module.claim(name),
            }
        };
        Self { op, generics: convention::generics(op).into_iter().map(generic).collect() }
    }

    /// The traits of the generics.
    pub fn traits(&self) -> TokenStream {
        self.generics.iter().map(|generic| dtype_bound(self.op, generic)).collect()
    }

    /// The generic parameters that these args use, by name and as a struct of them declares each.
    pub fn parameters(&self, args: &[&ArgDef]) -> (Vec<&Ident>, Vec<TokenStream>) {
        let is_used =
            |generic: &&Generic| args.iter().any(|arg| arg.ty.attr() == Some(generic.attr));
        let used = self.generics.iter().filter(is_used);
        used.map(|it| (&it.name, declare(it.attr, &it.name, args, true))).unzip()
    }

    /// Each generic's element types, as nested pairs, from which kernels are registered.
    pub fn choices(&self) -> TokenStream {
        let set = |it: &Generic| nested(elements(&self.op.attrs[it.attr]).into_iter().map(element));
        nested(self.generics.iter().map(set))
    }

    /// The element type and the dimension type, if the arg's tensors are arrays.
    fn array(&self, arg: &ArgDef) -> Option<(TokenStream, Ident)> {
        let element = match convention::form(self.op, arg) {
            Form::Array(dtype) => element(dtype),
            Form::Generic(_) => {
                let name = self.parameters(&[arg]).0[0];
                if let ArgType::Acc(_) = arg.ty { acc(name) } else { quote!(#name) }
            }
            Form::Strings | Form::Erased => return None,
        };
        let rank = arg.rank().filter(|&rank| rank <= 6);
        Some((element, ident(&rank.map_or("IxDyn".into(), |rank| format!("Ix{rank}")))))
    }

    fn is_strings(&self, arg: &ArgDef) -> bool {
        convention::form(self.op, arg) == Form::Strings
    }

    /// One borrowed tensor of an arg.
    fn borrowed(&self, arg: &ArgDef, is_mutable: bool, lifetime: &TokenStream) -> TokenStream {
        match (self.array(arg), is_mutable) {
            (Some((element, dim)), false) => quote!(rt::ArrayView<#lifetime, #element, rt::#dim>),
            (Some((element, dim)), true) => quote!(rt::ArrayViewMut<#lifetime, #element, rt::#dim>),
            (None, _) if self.is_strings(arg) => quote!(&#lifetime rt::Strings),
            (None, false) => quote!(rt::TensorView<#lifetime>),
            (None, true) => quote!(rt::TensorViewMut<#lifetime>),
        }
    }

    /// An arg as a kernel borrows it.
    pub fn view(&self, arg: &ArgDef, is_output: bool) -> TokenStream {
        if is_output && self.op.writes_outputs() {
            let element = self.array(arg).map_or(quote!(rt::Tensor), |(element, _)| element);
            return holder(arg, quote!(rt::Unwritten<'a, #element>));
        }
        let is_mutable = is_output || arg.is_ref;
        let tensor = self.borrowed(arg, is_mutable, &quote!('a));
        let mutability = is_mutable.then(|| quote!(mut));
        if arg.is_list() { quote!(&'a #mutability [#tensor]) } else { optional_if(arg, tensor) }
    }

    /// An output as a value.
    pub fn owned(&self, arg: &ArgDef) -> TokenStream {
        let tensor = match self.array(arg) {
            Some((element, dim)) if convention::delivery(self.op, arg) == Delivery::Zeroed => {
                quote!(rt::Array<#element, rt::#dim>)
            }
            Some((element, dim)) => quote!(rt::ArcArray<#element, rt::#dim>),
            None if self.is_strings(arg) => quote!(rt::Strings),
            None => quote!(rt::Tensor),
        };
        holder(arg, tensor)
    }

    /// An input as a caller passes it.
    pub fn parameter(&self, arg: &ArgDef) -> TokenStream {
        let name = arg_name(arg);
        let mutability = arg.is_ref.then(|| quote!(mut));
        let tensor = self.borrowed(arg, arg.is_ref, &quote!('_));
        let ty = match self.array(arg) {
            _ if arg.is_list() => quote!(&#mutability [#tensor]),
            Some((element, _)) if arg.rank() == Some(0) && !arg.is_ref => element,
            // `None` would not tell the compiler which dimension type is meant.
            Some((element, dim)) if dim == "IxDyn" && !arg.is_optional() => {
                quote!(&#mutability rt::ArrayRef<#element, impl rt::Dimension>)
            }
            Some((element, dim)) => quote!(&#mutability rt::ArrayRef<#element, rt::#dim>),
            None => tensor,
        };
        let ty = optional_if(arg, ty);
        quote!(#name: #ty)
    }
}
