//! What is kept of an op for all its calls.

use std::sync::Arc;

use foldhash::HashMap;
use once_cell::race::OnceBox;
use op_model::torch::{Arg, Form};

use super::call::{Pace, Surround, surrounded};
use crate::hosts::prepared::Prepared;
use crate::hosts::shared::Shared;
use crate::{Draft, OpInfo, Result, registry};

/// One op.
pub(crate) struct TorchOp {
    pub info: &'static OpInfo,
    /// The args of each [`Form`] that it has.
    forms: [Option<Vec<Arg>>; Form::ALL.len()],
    /// The kernels of its function.
    shared: Shared<Prepared>,
}

impl TorchOp {
    #[inline]
    pub fn of(info: &'static OpInfo) -> &'static Self {
        static OPS: OnceBox<HashMap<usize, OnceBox<TorchOp>>> = OnceBox::new();
        let key = |op: &OpInfo| std::ptr::from_ref(op.def).addr();
        let all = || Box::new(registry::all().map(|op| (key(op), OnceBox::new())).collect());
        OPS.get_or_init(all)[&key(info)].get_or_init(|| {
            let forms = Form::ALL.map(|form| form.args(info.def));
            Box::new(Self { info, forms, shared: Shared::default() })
        })
    }

    #[inline]
    pub fn args(&self, form: Form) -> Option<&[Arg]> {
        self.forms[form as usize].as_deref()
    }

    /// The one kernel for these attrs and this name, and whether it has read files.
    pub fn shared(
        &self,
        attrs: Draft,
        name: Option<String>,
        surround: Surround<'_>,
    ) -> Result<(Arc<Prepared>, bool)> {
        let make = |attrs| surrounded(surround, Pace::Long, || Prepared::new(attrs));
        self.shared.kernel(attrs, name, make, |kernel, stream| Ok(kernel.with_stream(stream)))
    }
}
