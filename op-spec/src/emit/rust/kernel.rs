//! The trait that a kernel implements, and the typed call that reaches it.

use std::fmt::Display;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::arg_types::{Generic, Types};
use super::{Module, arg_name, arguments_of, doc, gather, ident, literally, nested};
use crate::convention::{self, Delivery};
use crate::{ArgDef, OpDef, names, print};

/// The module's items, and the generics that they declare bounds for.
pub(super) fn expand(module: &mut Module<'_>) -> (TokenStream, Vec<Generic>) {
    let (op, ty) = (module.op, module.ty);
    if !convention::admits_kernel(op) {
        return Default::default();
    }
    let [run, instance, inputs, buffers, returned, outputs] =
        ["Run", "Instance", "Inputs", "Buffers", "Returned", "Outputs"].map(|it| module.claim(it));
    let types = Types::new(module);
    let kernel = module.claim("K");
    let path = names::snake_case(&op.name);
    let state = if op.is_stateful() { "state: &mut Self::State" } else { "_: &mut ()" };
    let mut written = vec!["&self".to_owned(), state.into()];
    let mut items = types.traits();

    // What the kernel gets: a struct of inputs, and one of outputs to fill, where there are any.
    let (filled, made): (Vec<_>, Vec<_>) =
        op.outputs.iter().partition(|it| convention::delivery(op, it) != Delivery::Returned);
    let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
    for (name, args, is_output) in
        [(inputs, op.inputs.iter().collect(), false), (buffers, filled, true)]
    {
        let has_rng = op.is_random() && !is_output;
        if args.is_empty() && !has_rng {
            continue;
        }
        let (parameter, next, summary) = match (is_output, op.writes_outputs()) {
            (false, _) => (quote!(inputs), "input", "The inputs, as a kernel sees them."),
            (true, false) => {
                (quote!(outputs), "buffer", "The outputs that a kernel fills, zeroed.")
            }
            (true, true) => (quote!(outputs), "buffer", "The outputs, for a kernel to write."),
        };
        let [one, list, optional] =
            [next, &format!("{next}s"), &format!("optional_{next}")].map(ident);
        let (generics, declared) = types.parameters(&args);
        let head = quote!(#name<'a, #(#declared),*>);
        let rng = has_rng.then(|| {
            let doc = doc("The random numbers of this call.");
            quote!(#doc pub rng: &'a mut rt::Philox)
        });
        items.extend(module.record_with(summary, head, &args, |it| types.view(it, is_output), rng));
        let fields = args.iter().map(|arg| match (arg_name(arg), arg.is_list()) {
            (field, _) if arg.is_optional() => quote!(#field: rt::Call::#optional(call)),
            (field, false) => quote!(#field: rt::Call::#one(call)),
            (field, true) if is_output && op.writes_outputs() => {
                quote!(#field: rt::Call::#list(call))
            }
            (field, true) => quote!(#field: &mut rt::Call::#list(call)),
        });
        let fields = fields.chain(has_rng.then(|| quote!(rng: rt::Call::rng(call))));
        parameters.push(quote!(#parameter: #name<'_, #(#generics),*>));
        written.push(format!("{parameter}: {path}::{name}{}", angled(&generics)));
        arguments.push(quote!(#name { #(#fields),* }));
    }

    // What it returns, and what its caller gets: nothing, one tensor, or a struct of them.
    let mut bundle = |name: &Ident, summary, args: &[&ArgDef]| match args {
        [] => quote!(()),
        [only] => types.owned(only),
        _ => {
            let (generics, declared) = types.parameters(args);
            let head = quote!(#name<#(#declared),*>);
            items.extend(module.record(summary, head, args, |arg| types.owned(arg)));
            quote!(#name<#(#generics),*>)
        }
    };
    let kernel_result = bundle(&returned, "The outputs that a kernel makes for itself.", &made);
    let result =
        bundle(&outputs, "The results of a call.", &op.results().iter().collect::<Vec<_>>());
    let invoke = quote!(#run::run(kernel, state, #(#arguments),*));
    let invoke = match made[..] {
        [] => invoke,
        [_] => quote!(let made = #invoke; rt::Call::finish(call, made)),
        _ => {
            let fields =
                nested(made.iter().map(|output| arg_name(output)).map(|it| quote!(made.#it)));
            quote!(let made = #invoke?; rt::Call::give(call, #fields))
        }
    };

    let names: Vec<&Ident> = types.generics.iter().map(|generic| &generic.name).collect();
    let bounds: Vec<_> =
        types.generics.iter().map(|Generic { name, bound, .. }| quote!(#name: #bound)).collect();
    let chosen = names.iter().fold(quote!(()), |earlier, name| quote!((#earlier, #name)));
    let choices = types.choices();
    let call_parameters = op.inputs.iter().map(|input| types.parameter(input));
    let returns =
        if made.len() > 1 { format!("{path}::") } else { String::new() } + &spelled(&kernel_result);
    let hint = missing_kernel(op, &run, &types.generics, &written, &returns);
    let run_doc = doc(&format!(
        "What a kernel of [`{ty}`] computes.\n\n\
         Every view is in standard layout, and all that the spec states has been checked."
    ));
    let instance_doc = doc(&format!("A [`{ty}`] that can run: a kernel and its state."));
    let no_state = (!op.is_stateful()).then(|| quote!(, State: rt::NoState));
    let [state_type, first_state, state_and_stream] = match op.is_random() {
        true => [
            quote!(rt::RandomState<#kernel::State>),
            quote!(state: kernel.random_state(state)),
            quote!(&mut self.state.kernel, rt::Some(&mut self.state.stream)),
        ],
        false => [quote!(#kernel::State), quote!(state), quote!(&mut self.state, rt::None)],
    };
    let inputs = arguments_of(op);
    let call = quote!(rt::run::<#chosen, _, _, _, _>(&mut self.kernel, #state_and_stream, #inputs));
    let call = gather(call, &outputs, op.results());
    let items = quote! {
        #items

        #run_doc
        #hint
        pub trait #run<#(#bounds),*>: rt::Kernel<#ty #no_state> {
            /// Computes one call.
            fn run(&self, state: &mut Self::State, #(#parameters),*) -> rt::Result<#kernel_result>;
        }

        #instance_doc
        pub struct #instance<#kernel: rt::Kernel<#ty>> {
            kernel: rt::Instance<#ty, #kernel>,
            /// All that calls change. Save it to resume later.
            pub state: #state_type,
        }

        impl<#kernel: rt::Kernel<#ty>> #instance<#kernel> {
            /// Checks the inputs against the spec, and runs the kernel.
            pub fn run<#(#bounds),*>(&mut self, #(#call_parameters),*) -> rt::Result<#result>
            where
                #kernel: #run<#(#names),*>,
            {
                #call
            }
        }

        impl<#kernel: rt::Kernel<#ty>> rt::Runnable<#kernel> for #ty {
            type Instance = #instance<#kernel>;
            type Choices = #choices;

            fn instance(kernel: rt::Instance<#ty, #kernel>, state: #kernel::State) -> Self::Instance {
                #instance { #first_state, kernel }
            }
        }

        impl<#kernel: #run<#(#names),*>, #(#bounds),*> rt::Invoke<#kernel, #chosen> for #ty {
            #[allow(unused_variables)]
            fn invoke(kernel: &#kernel, state: &mut #kernel::State, call: &mut rt::Call<'_, '_>) -> rt::Result<()> {
                #invoke
            }
        }
    };
    (items, types.generics)
}

/// Makes the compiler show the impl that is due, as an author would write it.
fn missing_kernel(
    op: &OpDef,
    run: &Ident,
    generics: &[Generic],
    parameters: &[String],
    result: &str,
) -> TokenStream {
    let module = names::snake_case(&op.name);
    let with: String = generics
        .iter()
        .map(|Generic { name, .. }| format!(" with {name} = `{{{name}}}`"))
        .collect();
    let message = format!("`{{Self}}` is not a kernel of op {}{with}", literally(&op.name));
    let label = format!("implement `{module}::{run}` for it");
    let bounds = angled(generics.iter().map(|it| format!("{}: {module}::{}", it.name, it.bound)));
    let (names, parameters) = (angled(generics.iter().map(|it| &it.name)), print::join(parameters));
    let note = format!(
        "impl{bounds} {module}::{run}{names} for {{Self}} {{{{\n    fn run({parameters}) -> opwright::Result<{result}>\n}}}}"
    );
    quote!(#[diagnostic::on_unimplemented(message = #message, label = #label, note = #note)])
}

fn angled(items: impl IntoIterator<Item: Display>) -> String {
    Some(print::join(items))
        .filter(|it| !it.is_empty())
        .map_or(String::new(), |it| format!("<{it}>"))
}

/// A generated type without the spaces between its tokens, and without the runtime's path.
fn spelled(ty: &TokenStream) -> String {
    ty.to_string()
        .replace(char::is_whitespace, "")
        .replace("rt::", "")
        .replace(',', ", ")
        .replace("asElement", " as Element")
}
