//! JSON strings that have a type on both sides of the boundary. Each crosses exactly as a `String` does.

#![expect(unsafe_code, reason = "napi-rs declares its conversion traits with unsafe methods")]

use std::marker::PhantomData;

use napi::bindgen_prelude::{FromNapiValue, ToNapiValue, TypeName};
use napi::{Error, Result, ValueType, sys};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::json::{mend_surrogates, stringify};

/// A `T` on its way to JavaScript.
pub struct Json<T>(String, PhantomData<fn(T)>);

/// A `T` that JavaScript sent as JSON.
pub struct Parsed<T>(pub T);

impl<T: Serialize> Json<T> {
    pub fn of(value: &T) -> Self {
        Self::written(stringify(value))
    }

    /// For a `T` that the core has written already.
    pub fn written(json: String) -> Self {
        Self(json, PhantomData)
    }
}

impl<T> TypeName for Json<T> {
    fn type_name() -> &'static str {
        "String"
    }

    fn value_type() -> ValueType {
        ValueType::String
    }
}

impl<T> ToNapiValue for Json<T> {
    unsafe fn to_napi_value(env: sys::napi_env, json: Self) -> Result<sys::napi_value> {
        // SAFETY: the caller's promise about `env` is passed on.
        unsafe { String::to_napi_value(env, json.0) }
    }
}

impl<T: DeserializeOwned> FromNapiValue for Parsed<T> {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        // SAFETY: the caller's promises about `env` and `value` are passed on.
        let json = unsafe { String::from_napi_value(env, value) }?;
        serde_json::from_str(&mend_surrogates(&json))
            .map(Self)
            .map_err(|error| Error::from_reason(error.to_string()))
    }
}
