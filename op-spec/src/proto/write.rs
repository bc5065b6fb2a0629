//! From the model to TensorFlow's `OpDef` message.

use op_proto::schema;

use crate::tensorflow::{self, Added};
use crate::{ArgDef, ArgType, AttrDef, AttrKind, AttrValue, DType, Flag, OpDef};

pub(super) fn op(op: &OpDef) -> schema::OpDef {
    let has = |flag| op.flags.contains(&flag);
    schema::OpDef {
        name: op.name.to_string(),
        input_arg: op.inputs.iter().map(|input| arg(op, input)).collect(),
        output_arg: op.outputs.iter().map(|output| arg(op, output)).collect(),
        attr: op
            .attrs
            .iter()
            .cloned()
            .chain(tensorflow::added_attrs(op).into_iter().map(|it| added(op, it)))
            .map(|it| attr(&it))
            .collect(),
        summary: op.summary.to_string(),
        description: op.description.to_string(),
        deprecation: op.deprecation.as_ref().map(|it| {
            schema::OpDeprecation { version: it.version, explanation: it.explanation.to_string() }
                .into()
        }),
        is_aggregate: has(Flag::Aggregate),
        // TensorFlow calls its random ops stateful, which keeps it from merging their calls.
        is_stateful: op.is_stateful() || op.is_random(),
        is_commutative: has(Flag::Commutative),
        allows_uninitialized_input: has(Flag::AllowsUninitializedInput),
        is_distributed_communication: has(Flag::DistributedCommunication),
    }
}

fn arg(op: &OpDef, arg: &ArgDef) -> schema::ArgDef {
    let name = |attr: usize| op.attrs[attr].name.to_string();
    let mut message = schema::ArgDef {
        name: arg.name.to_string(),
        description: arg.description.to_string(),
        number_attr: arg
            .count
            .map(name)
            .or(arg.optional_with.map(|it| Added::Has(it).name(op)))
            .unwrap_or_default(),
        is_ref: arg.is_ref,
        ..Default::default()
    };
    match tensorflow::arg_type(op, arg) {
        ArgType::Fixed(dtype) => message.r#type = dtype as i32,
        ArgType::Attr(attr) => message.type_attr = name(attr),
        ArgType::AttrList(attr) => message.type_list_attr = name(attr),
        ArgType::Acc(attr) => message.type_attr = Added::Acc(attr).name(op),
    }
    message
}

fn added(op: &OpDef, added: Added) -> AttrDef {
    let acc = |value: &AttrValue| value.as_dtype().map(DType::acc).map(AttrValue::Type);
    let (kind, minimum, allowed, default) = match added {
        Added::Has(_) => (AttrKind::Int, Some(0), Vec::new(), Some(AttrValue::Int(0))),
        Added::Acc(attr) => {
            let summed = op.all_args().find(|arg| arg.ty == ArgType::Acc(attr));
            let dtypes = summed.into_iter().flat_map(|arg| op.dtypes(arg)).map(AttrValue::Type);
            (AttrKind::Type, None, dtypes.collect(), op.attrs[attr].default.as_ref().and_then(acc))
        }
    };
    let (name, description) = (added.name(op).into(), "".into());
    AttrDef { name, description, kind, is_list: false, minimum, allowed: allowed.into(), default }
}

fn attr(attr: &AttrDef) -> schema::AttrDef {
    let is_tensor = attr.kind == AttrKind::Double;
    let minimum = attr.minimum.filter(|_| !is_tensor);
    let value = |value: &AttrValue| schema::AttrValue::new(attr.kind, value).into();
    schema::AttrDef {
        name: attr.name.to_string(),
        r#type: if is_tensor { "tensor".into() } else { attr.type_name() },
        default_value: attr.default.as_ref().map(value),
        description: attr.description.to_string(),
        has_minimum: minimum.is_some(),
        minimum: minimum.unwrap_or(0),
        allowed_values: (!attr.allowed.is_empty())
            .then(|| value(&AttrValue::List(attr.allowed.clone()))),
    }
}
