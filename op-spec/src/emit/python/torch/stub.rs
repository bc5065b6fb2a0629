//! `torch/ops.pyi`.

use super::super::source::block;
use super::super::stub::{def, name_parameter, result};
use super::super::types::Types;
use super::super::{Face, parameter};
use super::{base, exports, keywords, scalar_dtype, sparse, start};
use crate::{ArgDef, AttrDef, AttrKind, DType, OpDef, names};

pub(in super::super) fn stub(ops: &[&OpDef]) -> String {
    let (source, faces, doc) = start("Types of the ops for PyTorch.", ops);
    let mut types = Types::new(source);
    let items = faces.iter().flat_map(|face| items(face, &mut types)).collect();
    let definitions = types.definitions.join("\n");
    types.source.finish(&doc, exports(&faces), &definitions, items)
}

fn items(face: &Face<'_>, types: &mut Types) -> Vec<String> {
    let (op, mut items) = (face.op, Vec::new());
    let output = |types: &mut Types, output: &ArgDef| {
        let tensor = types.source.torch("Tensor");
        types.returned(output, tensor)
    };
    let result = result(face, types, &mut items, output).unwrap_or("None".into());
    let inputs = face.annotated_inputs(|it| input(it, types));
    let attrs: Vec<String> = face.attrs().into_iter().map(|it| attr_parameter(it, types)).collect();

    let generator = op
        .is_random()
        .then(|| format!("generator: {} | None = None", types.source.torch("Generator")));
    let sparse = sparse(op, &format!("sparse: {} = False", types.source.builtin("bool")));

    let this = &["self".to_owned()];
    let mut members =
        vec![def("__init__", &[this, &attrs, &keywords(sparse.clone())], "None") + ": ..."];
    for attr in face.attrs() {
        let ty = dtypes(attr, types, Types::list_if).unwrap_or_else(|| types.property(attr));
        let getter = def(&names::torch_attr(&attr.name), &[this], &ty);
        members.push(format!("@{}\n{getter}: ...", types.source.builtin("property")));
    }
    members.extend(sparse.iter().map(|it| it.replace(" = False", "")));
    members.push(
        def("forward", &[this, &face.arrange(&inputs, &[]), &keywords(generator.clone())], &result)
            + ": ...",
    );
    members.push("__call__ = forward".into());
    let head = format!("class {}({})", face.class, base(op, &mut types.source));
    items.push(block(&head, &members, "\n\n"));

    let name = &[name_parameter(&mut types.source)];
    let function = def(
        &face.function,
        &[&face.arrange(&inputs, &attrs), name, &keywords(generator.into_iter().chain(sparse))],
        &result,
    );
    items.push(function + ": ...");
    items
}

fn input(input: &ArgDef, types: &mut Types) -> String {
    let mut tensor = types.source.torch("Tensor");
    if let Some(dtype) = scalar_dtype(input) {
        let number = match dtype {
            DType::Bool => "bool",
            _ if dtype.is_integer() => "int",
            _ if dtype.is_float() => "float",
            _ => "complex",
        };
        tensor += &format!(" | {}", types.source.builtin(number));
    }
    types.sequence_if(input.is_list(), tensor)
}

/// The annotation of a type attr, the one kind that differs from NumPy's.
fn dtypes(
    attr: &AttrDef,
    types: &mut Types,
    many: fn(&mut Types, bool, String) -> String,
) -> Option<String> {
    (attr.kind == AttrKind::Type).then(|| {
        let dtype = types.source.torch("dtype");
        many(types, attr.is_list, dtype)
    })
}

fn attr_parameter(attr: &AttrDef, types: &mut Types) -> String {
    let default = types.source.default(attr);
    let ty = match dtypes(attr, types, Types::sequence_if) {
        Some(ty) if default.is_some() => ty + " | None",
        Some(ty) => ty,
        None if attr.is_list && attr.kind.is_number() => {
            format!("{} | {}", types.source.torch("Tensor"), types.attr(attr, None))
        }
        None => types.attr(attr, None),
    };
    format!(
        "{}: {ty}{}",
        parameter(&attr.name),
        default.map_or(String::new(), |it| format!(" = {it}"))
    )
}
