//! TensorFlow's `AttrValue` message, to and from the model's.

use op_model::{AttrDef, AttrKind, AttrValue, DType, FieldValue, Message, Shape};

use crate::{Typed, schema};

impl schema::AttrValue {
    /// The message for a value of this kind.
    pub fn new(kind: AttrKind, value: &AttrValue) -> Self {
        let mut message = Self::default();
        match (value, kind) {
            (AttrValue::String(bytes), _) => message.s = Some(bytes.to_vec()),
            (&AttrValue::Int(int), _) => message.i = Some(int),
            (&AttrValue::Float(float), _) => message.f = Some(float),
            (&AttrValue::Bool(flag), _) => message.b = Some(flag),
            (&AttrValue::Type(dtype), _) => message.r#type = Some(dtype as i32),
            (&AttrValue::Double(double), _) => {
                message.tensor = boxed(&tensor_of(Shape::scalar(), &[double]))
            }
            (AttrValue::Doubles(list), _) => {
                message.tensor = boxed(&tensor_of([list.len()].into(), list))
            }
            (AttrValue::Message(it), AttrKind::Shape) => message.shape = boxed(it),
            (AttrValue::Message(it), AttrKind::Tensor) => message.tensor = boxed(it),
            (AttrValue::Message(it), _) => message.func = boxed(it),
            (AttrValue::Ints(_) | AttrValue::Floats(_) | AttrValue::List(_), _) => {
                let (mut list, field) = (Message::default(), schema::value_field(kind).name);
                value.elements().into_iter().for_each(|element| list.push(field, element));
                message.list = boxed(&list);
            }
        }
        message
    }

    /// The content, whatever its type. A message with nothing set is an empty list.
    pub fn content(&self) -> Result<AttrValue, String> {
        let (is_list, mut values) = self.values()?;
        let one = if is_list { None } else { values.fields.to_mut().pop() };
        Ok(one.map_or_else(|| AttrValue::List(contents(values).collect()), |it| content(it.value)))
    }

    /// The content, or a sentence that says why it is not of the type of `attr`.
    pub fn content_as(&self, attr: &AttrDef) -> Result<AttrValue, String> {
        let (is_list, values) = self.values()?;
        let field = schema::value_field(attr.kind).name;
        let is_typed = values.fields.iter().all(|it| it.name == field);
        let value = match (attr.is_list, is_list) {
            _ if !is_typed => None,
            (_, false) if attr.kind == AttrKind::Double => {
                values.messages(field).next().and_then(|tensor| doubles_in(tensor, attr.is_list))
            }
            _ if attr.kind == AttrKind::Double => None,
            (false, false) => contents(values).last(),
            (true, _) if is_list || values.fields.is_empty() => {
                Some(AttrValue::list(attr.kind, contents(values)))
            }
            _ => None,
        };
        if let Some(value) = value {
            return Ok(value);
        }
        let (due, found) = (attr.type_name(), op_model::print::value(&self.content()?));
        Err(format!("attr `{}` must be of type {due}, but is {found}", attr.name))
    }

    /// Whether it is a list, and the fields that hold its values.
    fn values(&self) -> Result<(bool, Message), String> {
        let mut dtypes = self.list.iter().flat_map(|list| &list.r#type).chain(&self.r#type);
        if let Some(number) = dtypes.find(|&&it| DType::from_number(it.into()).is_none()) {
            return Err(format!("{number} is not the number of a dtype"));
        }
        Ok(self
            .list
            .as_ref()
            .map_or_else(|| (false, self.to_message()), |it| (true, it.to_message())))
    }
}

/// TensorFlow has no `double` attr, and a `tensor` is the one kind that holds such a value exactly.
fn tensor_of(shape: Shape, doubles: &[f64]) -> Message {
    let mut tensor = Message::default();
    tensor.push("dtype", AttrValue::Type(DType::Double));
    tensor.push("tensor_shape", Message::from_shape(&shape));
    doubles.iter().for_each(|&double| tensor.push("double_val", FieldValue::Double(double)));
    tensor
}

/// Undoes [`tensor_of`]. TensorFlow itself writes several values as bytes.
fn doubles_in(tensor: &Message, is_list: bool) -> Option<AttrValue> {
    let listed = tensor.get("double_val").filter_map(|it| content(it.clone()).as_double());
    let bytes = tensor.values("tensor_content").find_map(AttrValue::as_bytes).unwrap_or_default();
    let packed = bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes);
    let doubles: Vec<f64> = listed.chain(packed).collect();
    let shape =
        tensor.messages("tensor_shape").next().map_or_else(Shape::scalar, Message::to_shape);
    match (is_list, &shape.sizes()?[..], &doubles[..]) {
        _ if tensor.values("dtype").next() != Some(&AttrValue::Type(DType::Double)) => None,
        (false, [], &[double]) => Some(AttrValue::Double(double)),
        (true, &[len], _) if len == doubles.len() => Some(AttrValue::Doubles(doubles.into())),
        _ => None,
    }
}

fn boxed<T: Typed>(message: &Message) -> Option<Box<T>> {
    Some(T::from_message(message).into())
}

fn contents(message: Message) -> impl Iterator<Item = AttrValue> {
    message.fields.into_owned().into_iter().map(|field| content(field.value))
}

fn content(value: FieldValue) -> AttrValue {
    match value {
        FieldValue::Int(int) => AttrValue::Int(int as i64),
        FieldValue::Double(double) => AttrValue::Double(double),
        FieldValue::Value(value) => value,
    }
}
