//! The trait that a kernel implements, and the typed call that reaches it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Module, arg_name, doc, ident, literally, on_unimplemented};
use crate::convention::{self, Form};
use crate::{ArgDef, AttrDef, DType, OpDef, names, print};

/// A type attr as a generic parameter.
struct Generic {
    attr: usize,
    name: Ident,
    /// The trait that only its dtypes implement.
    bound: Ident,
}

/// The Rust types of one op's args.
struct Types<'a> {
    op: &'a OpDef,
    generics: Vec<Generic>,
}

pub(super) fn expand(module: &mut Module<'_>) -> TokenStream {
    let (op, ty) = (module.op, module.ty);
    if !convention::admits_kernel(op) {
        return TokenStream::new();
    }
    let [run, instance, inputs, buffers, returned, outputs] =
        ["Run", "Instance", "Inputs", "Buffers", "Returned", "Outputs"].map(|it| module.claim(it));
    let generic = |attr: usize| {
        let name = names::upper_camel_case(&op.attrs[attr].name);
        Generic { attr, bound: module.claim(format!("Allowed{name}")), name: module.claim(name) }
    };
    let types = Types { op, generics: convention::generics(op).into_iter().map(generic).collect() };
    let kernel = module.claim("K");
    let mut items: TokenStream = types.generics.iter().map(|it| dtype_bound(op, it)).collect();

    // What the kernel gets: a struct of inputs, and one of outputs to fill, where there are any.
    let (filled, made): (Vec<_>, Vec<_>) =
        op.outputs.iter().partition(|output| convention::is_preallocated(op, output));
    let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
    for (name, args, is_output) in
        [(inputs, op.inputs.iter().collect(), false), (buffers, filled, true)]
    {
        if args.is_empty() {
            continue;
        }
        let (parameter, next, summary) = match is_output {
            false => (quote!(inputs), quote!(input), "The inputs, as a kernel sees them."),
            true => (quote!(outputs), quote!(buffer), "The outputs that a kernel fills, zeroed."),
        };
        let generics = types.parameters(&args);
        let head = quote!(#name<'a, #(#generics),*>);
        items.extend(module.record(summary, head, &args, |arg| types.view(arg, is_output)));
        let fields = args.iter().map(|arg| match (arg_name(arg), arg.is_list()) {
            (field, false) => quote!(#field: call.#next()),
            (field, true) => quote!(#field: &mut call.#next::<rt::Vec<_>>()),
        });
        parameters.push(quote!(#parameter: #name<'_, #(#generics),*>));
        arguments.push(quote!(#name { #(#fields),* }));
    }

    // What it returns, and what its caller gets: nothing, one tensor, or a struct of them.
    let mut bundle = |name: &Ident, summary, args: &[&ArgDef]| match args {
        [] => quote!(()),
        [only] => types.owned(only),
        _ => {
            let generics = types.parameters(args);
            let head = quote!(#name<#(#generics),*>);
            items.extend(module.record(summary, head.clone(), args, |arg| types.owned(arg)));
            head
        }
    };
    let kernel_result = bundle(&returned, "The outputs that a kernel makes for itself.", &made);
    let result = bundle(&outputs, "The results of a call.", &op.outputs.iter().collect::<Vec<_>>());
    let invoke = quote!(#run::run(kernel, state, #(#arguments),*));
    let invoke = match made[..] {
        [] => invoke,
        [_] => quote!(let made = #invoke; call.finish(made)),
        _ => {
            let fields = made.iter().map(|output| arg_name(output));
            quote!(let made = #invoke?; #(call.give(made.#fields);)* rt::Ok(()))
        }
    };
    let finish = match op.outputs.len() {
        0 => quote!(rt::nothing),
        1 => quote!(rt::only),
        _ => {
            let fields = op.outputs.iter().map(arg_name);
            quote!(|it| #outputs { #(#fields: it.take()),* })
        }
    };

    let names: Vec<&Ident> = types.generics.iter().map(|generic| &generic.name).collect();
    let bounds: Vec<_> =
        types.generics.iter().map(|Generic { name, bound, .. }| quote!(#name: #bound)).collect();
    let chosen = names.iter().fold(quote!(()), |earlier, name| quote!((#earlier, #name)));
    let choices = types.choices();
    let (call_parameters, call_arguments): (Vec<_>, Vec<_>) =
        op.inputs.iter().map(|input| types.parameter(input)).unzip();
    let with = names.iter().map(|name| format!(" with {name} = `{{{name}}}`")).collect::<String>();
    let hint = on_unimplemented(
        &format!("`{{Self}}` is not a kernel of op {}{with}", literally(&op.name)),
        &format!("implement `{}::{run}` for it", names::snake_case(&op.name)),
    );
    let run_doc = doc(&format!(
        "What a kernel of [`{ty}`] computes.\n\n\
         Every view is in standard layout, and all that the spec states has been checked."
    ));
    let instance_doc = doc(&format!("A [`{ty}`] that can run: a kernel and its state."));
    quote! {
        #items

        #run_doc
        #hint
        pub trait #run<#(#bounds),*>: rt::Kernel<#ty> {
            /// Computes one call.
            fn run(&self, state: &mut Self::State, #(#parameters),*) -> rt::Result<#kernel_result>;
        }

        #instance_doc
        pub struct #instance<#kernel: rt::Kernel<#ty>> {
            op: #ty,
            kernel: #kernel,
            /// All that calls change. Save it to resume later.
            pub state: #kernel::State,
        }

        impl<#kernel: rt::Kernel<#ty>> #instance<#kernel> {
            /// Checks the inputs against the spec, and runs the kernel.
            pub fn run<#(#bounds),*>(&mut self, #(#call_parameters),*) -> rt::Result<#result>
            where
                #kernel: #run<#(#names),*>,
            {
                rt::run::<#ty, #kernel, #chosen, _>(
                    &self.op, &self.kernel, &mut self.state, &mut [#(#call_arguments),*], #finish,
                )
            }
        }

        impl<#kernel: rt::Kernel<#ty>> rt::Runnable<#kernel> for #ty {
            type Instance = #instance<#kernel>;
            type Choices = #choices;

            fn instance(self, kernel: #kernel, state: #kernel::State) -> Self::Instance {
                #instance { op: self, kernel, state }
            }
        }

        impl<#kernel: #run<#(#names),*>, #(#bounds),*> rt::Invoke<#kernel, #chosen> for #ty {
            #[allow(unused_variables)]
            fn invoke(kernel: &#kernel, state: &mut #kernel::State, call: &mut rt::Call<'_, '_>) -> rt::Result<()> {
                #invoke
            }
        }
    }
}

fn elements(attr: &AttrDef) -> Vec<DType> {
    attr.allowed_dtypes().into_iter().filter(|dtype| dtype.is_element()).collect()
}

/// The trait that limits a generic to its set, and offers the arithmetic that all of it has.
fn dtype_bound(op: &OpDef, Generic { attr, bound, .. }: &Generic) -> TokenStream {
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
    let scalar =
        all(|it| !matches!(it, DType::Half | DType::BFloat16)).then(|| quote!(+ rt::ScalarOperand));
    let types: Vec<_> = dtypes.into_iter().map(element).collect();
    let set = print::attr_type(attr);
    let hint = on_unimplemented(
        &format!("op {} does not allow {} = `{{Self}}`", literally(&op.name), attr.name),
        &format!("{} must be one of {}", attr.name, literally(&set)),
    );
    let doc = doc(&format!("The element types that attr `{}` allows: `{set}`.", attr.name));
    quote! {
        #doc
        #hint
        pub trait #bound: rt::#arithmetic #scalar {}
        #(impl #bound for #types {})*
    }
}

fn element(dtype: DType) -> TokenStream {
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

impl Types<'_> {
    /// The generic parameters that these args use.
    fn parameters(&self, args: &[&ArgDef]) -> Vec<&Ident> {
        let is_used =
            |generic: &&Generic| args.iter().any(|arg| arg.ty.attr() == Some(generic.attr));
        self.generics.iter().filter(is_used).map(|generic| &generic.name).collect()
    }

    /// Each generic's element types, as nested pairs, from which kernels are registered.
    fn choices(&self) -> TokenStream {
        let pair = |rest, first| quote!((#first, #rest));
        let set = |generic: &Generic| {
            elements(&self.op.attrs[generic.attr]).into_iter().map(element).rfold(quote!(()), pair)
        };
        self.generics.iter().map(set).rfold(quote!(()), pair)
    }

    /// The element type and the dimension type, if the arg's tensors are arrays.
    fn array(&self, arg: &ArgDef) -> Option<(TokenStream, Ident)> {
        let element = match convention::form(self.op, arg) {
            Form::Array(dtype) => element(dtype),
            Form::Generic(_) => {
                let name = self.parameters(&[arg])[0];
                quote!(#name)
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
    fn view(&self, arg: &ArgDef, is_output: bool) -> TokenStream {
        let is_mutable = is_output || arg.is_ref;
        let tensor = self.borrowed(arg, is_mutable, &quote!('a));
        let mutability = is_mutable.then(|| quote!(mut));
        if arg.is_list() { quote!(&'a #mutability [#tensor]) } else { tensor }
    }

    /// An output as a value.
    fn owned(&self, arg: &ArgDef) -> TokenStream {
        let tensor = match self.array(arg) {
            Some((element, dim)) if convention::is_preallocated(self.op, arg) => {
                quote!(rt::Array<#element, rt::#dim>)
            }
            Some((element, dim)) => quote!(rt::ArcArray<#element, rt::#dim>),
            None if self.is_strings(arg) => quote!(rt::Strings),
            None => quote!(rt::Tensor),
        };
        if arg.is_list() { quote!(rt::Vec<#tensor>) } else { tensor }
    }

    /// An input as a caller passes it, and the expression that erases its type.
    fn parameter(&self, arg: &ArgDef) -> (TokenStream, TokenStream) {
        let name = arg_name(arg);
        let mutability = arg.is_ref.then(|| quote!(mut));
        let tensor = self.borrowed(arg, arg.is_ref, &quote!('_));
        let ty = match self.array(arg) {
            _ if arg.is_list() => quote!(&#mutability [#tensor]),
            Some((element, _)) if arg.rank() == Some(0) && !arg.is_ref => {
                return (quote!(#name: #element), quote!(rt::scalar(&#name)));
            }
            Some((element, dim)) if dim == "IxDyn" => {
                quote!(&#mutability rt::ArrayRef<#element, impl rt::Dimension>)
            }
            Some((element, dim)) => quote!(&#mutability rt::ArrayRef<#element, rt::#dim>),
            None => tensor,
        };
        (quote!(#name: #ty), quote!(rt::input(#name)))
    }
}
