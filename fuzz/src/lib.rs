//! What the targets that read specs have in common.

#![forbid(unsafe_code)]

use op_spec::proto::OpList;
use op_spec::{OpDef, compat, emit, print, read};
use proc_macro2::{Span, TokenStream};

/// Ops that were accepted must pass through every emitter, and come back from their printed form.
pub fn exercise(ops: &[OpDef]) {
    let all: Vec<&OpDef> = ops.iter().collect();
    emit::python::package_files(&all, Some(&[]));
    emit::markdown::reference(ops);
    OpList::from_ops(ops).to_text();
    assert!(compat::breaks(ops, ops).is_empty());
    for op in ops {
        let (name, span) = (&op.name, Span::call_site());
        let declaration = emit::rust::Declaration { name, span, op: Ok(op), shape_fn: None };
        emit::rust::expand(&TokenStream::new(), true, &[declaration]);
    }

    let printed = print::block(ops.iter().map(|op| print::chain(op, None)));
    let mut errors = Vec::new();
    for body in read::rust::find_blocks(printed.parse().expect("a printed block is Rust")) {
        let chains = read::rust::block(body, &mut errors).chains;
        let again = read::check_all(&chains, &mut errors);
        let without_docs = |op: &OpDef| {
            let args: Vec<_> = op.all_args().map(|arg| print::arg(op, arg)).collect();
            (args, op.attrs.iter().map(print::attr).collect::<Vec<_>>(), op.requirements.clone())
        };
        assert!(errors.is_empty(), "{printed}\n{errors:?}");
        assert!(again.iter().map(without_docs).eq(ops.iter().map(without_docs)), "{printed}");
    }
}
