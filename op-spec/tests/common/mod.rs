use op_spec::OpDef;
use op_spec::read;

/// The ops of a C++ source, or its errors as the compiler would show them.
pub fn ops(source: &str) -> Result<Vec<OpDef>, Vec<String>> {
    let mut errors = Vec::new();
    let ops = read::check_all(&read::cpp::chains(source, &mut errors), &mut errors);
    if errors.is_empty() { Ok(ops) } else { Err(errors.iter().map(ToString::to_string).collect()) }
}

/// The op `X` with these clauses, which are separated by `;` and written as `Attr n: int`.
pub fn op(clauses: &str) -> Result<OpDef, Vec<String>> {
    let clause = |clause: &str| {
        let (name, text) = clause.trim().split_once(' ').unwrap();
        format!(".{name}(R\"x({text})x\")")
    };
    let clauses: String = clauses.split(';').filter(|it| !it.is_empty()).map(clause).collect();
    ops(&format!("REGISTER_OP(\"X\"){clauses};")).map(|mut ops| ops.remove(0))
}
