//! Generated code compiles, without a warning, whatever names are around it or in it.

#![deny(warnings, unused, clippy::pedantic)]
#![forbid(unsafe_code)]

#[expect(dead_code)]
mod hostile {
    type Result<T> = std::result::Result<T, ()>;
    struct Option;
    struct Some;
    struct None;
    struct Ok;
    struct Vec;
    mod core {}
    mod rt {}

    opwright::register_op!(
        /// Quotes ", """, a backslash \, */ and [no link] stay text.
        ///
        /// ```
        /// this is not Rust
        /// ```
        REGISTER_OP("If")
            .Input("in: T")
            .Input("t: T")
            .Input("rt: float")
            .Output("fn: T")
            .Output("count: int32")
            .Attr("T: {float, bool}")
            .Attr("lambda: float = 1")
            .Attr("type: int >= 1")
            .Attr("self: bool = true")
            .Attr("name: string = ''")
            .Attr("build: int = 0")
            .Attr("builder: {'Self', '', '{}'} = ''")
            .Attr("option: {'some', 'none'} = 'none'")
            .Attr("Ok: int = 0")
    );

    pub mod prelude_names {
        opwright::register_op! {
            REGISTER_OP("Result").Attr("result: {'ok'}");
            REGISTER_OP("Some").Attr("n: int >= 1 = 1");
            REGISTER_OP("Builder").Input("x: K").Output("y: K").Attr("K: {int32}");
            REGISTER_OP("Clone");
            REGISTER_OP("Core");
            REGISTER_OP("Self");
            REGISTER_OP("Ns>Op");
            REGISTER_OP("NsOp");
            REGISTER_OP("_");
            REGISTER_OP("_odd {name}").Attr("n: int");
        }
    }
}

#[test]
fn reserved_names_gain_an_underscore() -> opwright::Result<()> {
    use hostile::prelude_names::{NsOp, NsOp_, Self_};
    use opwright::{Op, op};

    let op = op!(hostile::If { type: 2, self: false, build_: 3, lambda: 0.5 })?;
    assert_eq!((op.type_(), op.self_(), op.build_()), (2, false, 3));
    assert_eq!(op.builder_(), hostile::if_::Builder_::Empty);
    assert_eq!(
        [NsOp::INFO, NsOp_::INFO, Self_::INFO].map(|op| &*op.def.name),
        ["Ns>Op", "NsOp", "Self"]
    );
    Ok(())
}

#[test]
fn a_block_can_stand_in_a_function_or_come_from_a_macro() -> opwright::Result<()> {
    macro_rules! declare {
        ($name:literal, $attr:literal) => {
            opwright::register_op!(REGISTER_OP($name).Attr($attr).Attr("wide: " "int = 2"));
        };
    }
    const TAPS: i64 = 3;
    declare!("Local", "taps: int >= 3");
    assert_eq!(opwright::op!(Local { taps: const { TAPS + 1 }, wide: const { 1 + 2 } })?.taps(), 4);
    Ok(())
}
