//! Pi's session, and values that stay in JavaScript and are read key by key.

use std::borrow::Cow;

use napi::bindgen_prelude::{
    Array, FnArgs, FromNapiValue, Function, JsObjectValue, JsValuesTupleIntoVec, Object, Unknown,
};
use napi::{Result, ValueType};
use napi_derive::napi;

use crate::json::JsonView;
use crate::session::{Host, ToolSource};

/// It does not throw: a value that cannot be written as JSON gives `undefined`.
pub type Stringify<'a> = Function<'a, Unknown<'a>, Option<String>>;

#[napi(object, object_to_js = false)]
pub struct PiHost<'a> {
    /// Returns the reason if it fails.
    #[napi(ts_type = "(customType: string, data: string) => string | undefined")]
    pub append: Function<'a, FnArgs<(String, String)>, Option<String>>,
    /// Returns the entry before this one on the active branch or, given none, the newest.
    #[napi(ts_type = "(entry: { parentId: string | null } | null) => unknown")]
    pub entry_before: Function<'a, Option<Unknown<'a>>, Option<Unknown<'a>>>,
    #[napi(ts_type = "(value: unknown) => string | undefined")]
    pub stringify: Stringify<'a>,
    /// Returns Pi's word for where an active tool comes from.
    #[napi(ts_type = "(name: string) => string | undefined")]
    pub tool_source: Function<'a, String, Option<String>>,
}

/// Calls JavaScript, and leaves whatever cut it short for Node to deal with. `Function::call` would clear that, and a
/// worker that was told to end just then would run on for ever.
fn call_back<Args, Return>(function: &Function<Args, Return>, args: Args) -> Result<Return>
where
    Args: JsValuesTupleIntoVec,
    Return: FromNapiValue,
{
    function.apply((), args)
}

impl Host for PiHost<'_> {
    fn append(&self, custom_type: &str, data: &str) -> std::result::Result<(), String> {
        match call_back(&self.append, (custom_type.to_owned(), data.to_owned()).into()) {
            Ok(None) => Ok(()),
            Ok(Some(reason)) => Err(reason),
            Err(error) => Err(error.reason.clone()),
        }
    }

    fn tool(&self, name: &str) -> Option<ToolSource> {
        let source = call_back(&self.tool_source, name.to_owned()).ok()??;
        Some(if source == "builtin" { ToolSource::Pi } else { ToolSource::Extension })
    }

    fn branch(&self) -> impl Iterator<Item = impl JsonView> {
        let mut newer = None;
        std::iter::from_fn(move || {
            let value = call_back(&self.entry_before, newer).ok()??;
            newer = Some(value);
            Some(JsView { value, stringify: &self.stringify })
        })
    }
}

#[derive(Clone, Copy)]
pub struct JsView<'a, 'f> {
    pub value: Unknown<'a>,
    pub stringify: &'f Stringify<'a>,
}

impl JsView<'_, '_> {
    /// The value as a `T`, if it has the JavaScript type `kind`. Asking first spares the making of an error.
    fn read<T: FromNapiValue>(&self, kind: ValueType) -> Option<T> {
        if self.value.get_type().ok()? == kind { T::from_unknown(self.value).ok() } else { None }
    }
}

impl JsonView for JsView<'_, '_> {
    fn get(&self, key: &str) -> Option<Self> {
        let object: Object = self.read(ValueType::Object)?;
        let value: Option<Unknown> = object.get_named_property_unchecked(key).ok()?;
        Some(Self { value: value?, ..*self })
    }

    fn as_text(&self) -> Option<Cow<'_, str>> {
        self.read::<String>(ValueType::String).map(Cow::from)
    }

    fn as_number(&self) -> Option<f64> {
        self.read(ValueType::Number)
    }

    fn is_true(&self) -> bool {
        self.read(ValueType::Boolean) == Some(true)
    }

    fn items(&self) -> Vec<Self> {
        let Some(array) = self.read::<Array>(ValueType::Object) else { return Vec::new() };
        let item = |index: u32| -> Result<Option<Unknown>> { array.get(index) };
        (0..array.len()).filter_map(|index| Some(Self { value: item(index).ok()??, ..*self })).collect()
    }

    fn to_json(&self) -> String {
        call_back(self.stringify, self.value).ok().flatten().unwrap_or_default()
    }
}
