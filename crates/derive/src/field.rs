//! One field with its `#[param(...)]` attribute.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ExprLit, Field, Lit, Result, Type};

const INTEGERS: [&str; 10] = ["u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize"];

enum Kind {
    Float { min: Expr, max: Expr, log: bool },
    Int { min: Expr, max: Expr },
    Bool,
    Choice,
}

pub struct Param<'a> {
    name: String,
    doc: String,
    ty: &'a Type,
    kind: Kind,
    default: Expr,
    fixed: bool,
}

impl<'a> Param<'a> {
    /// The field as a parameter, or `None` if it is marked `skip`.
    pub fn parse(field: &'a Field) -> Result<Option<Self>> {
        let mut min = None;
        let mut max = None;
        let mut default = None;
        let mut log = false;
        let mut fixed = false;
        let mut skip = false;
        for attribute in field.attrs.iter().filter(|attribute| attribute.path().is_ident("param")) {
            attribute.parse_nested_meta(|meta| {
                match meta.path.to_token_stream().to_string().as_str() {
                    "min" => min = Some(meta.value()?.parse()?),
                    "max" => max = Some(meta.value()?.parse()?),
                    "default" => default = Some(meta.value()?.parse()?),
                    "log" => log = true,
                    "fixed" => fixed = true,
                    "skip" => skip = true,
                    _ => return Err(meta.error("expected `min`, `max`, `default`, `log`, `fixed` or `skip`")),
                }
                Ok(())
            })?;
        }
        if skip {
            return Ok(None);
        }
        let mistake = |message| Error::new_spanned(&field.ident, message);
        let default = default.ok_or_else(|| mistake("add `#[param(default = ...)]`, or `#[param(skip)]`"))?;
        let type_name = field.ty.to_token_stream().to_string();
        let is_float = type_name == "f64" || type_name == "f32";
        let is_number = is_float || INTEGERS.contains(&type_name.as_str());
        if log && !is_float {
            return Err(mistake("`log` is for `f32` and `f64`"));
        }
        if is_number && (min.is_none() || max.is_none()) {
            return Err(mistake("a number needs both `min` and `max`"));
        }
        let kind = match (min, max) {
            (Some(min), Some(max)) if is_float => Kind::Float { min, max, log },
            (Some(min), Some(max)) if is_number => Kind::Int { min, max },
            (None, None) if type_name == "bool" => Kind::Bool,
            (None, None) => Kind::Choice,
            _ => return Err(mistake("this type takes no `min` or `max`; write a number's type as `f64`, `u32`, ...")),
        };
        let name = field.ident.as_ref().map(|ident| ident.unraw().to_string()).unwrap_or_default();
        Ok(Some(Self { name, doc: first_paragraph(&field.attrs), ty: &field.ty, kind, default, fixed }))
    }

    /// The expression for its `ParamSpec`.
    pub fn spec(&self) -> TokenStream {
        let Self { name, doc, ty, default, .. } = self;
        let constructor = match &self.kind {
            Kind::Float { min, max, log: false } => {
                quote!(float(#name, (#min) as f64, (#max) as f64, (#default) as f64))
            }
            Kind::Float { min, max, .. } => quote!(log_float(#name, (#min) as f64, (#max) as f64, (#default) as f64)),
            Kind::Int { min, max } => {
                let [min, max, default] = [min, max, default].map(|bound| quote!({ let n: #ty = #bound; n as i64 }));
                quote!(int(#name, #min, #max, #default))
            }
            Kind::Bool => quote!(bool(#name, #default)),
            Kind::Choice => {
                quote!(choice(#name, <#ty as ::pcgkit::Choice>::NAMES, { let choice: #ty = #default; choice as usize }))
            }
        };
        let fixed = if self.fixed { quote!(.fixed()) } else { quote!() };
        quote!(::pcgkit::ParamSpec::#constructor.with_doc(#doc)#fixed)
    }

    /// Assertions on the range, which the compiler evaluates, so bounds may be any constants.
    pub fn compile_time_checks(&self) -> TokenStream {
        let (Kind::Float { min, max, .. } | Kind::Int { min, max }) = &self.kind else {
            return TokenStream::new();
        };
        let Self { name, ty, default, .. } = self;
        let log = matches!(self.kind, Kind::Float { log: true, .. });
        let outside = format!("the default of `{name}` is outside its range");
        let not_positive = format!("`{name}` is on a log scale, so its `min` must be above 0");
        let numbers = match self.kind {
            Kind::Int { .. } => {
                quote!({ let n: [#ty; 3] = [#min, #max, #default]; [n[0] as f64, n[1] as f64, n[2] as f64] })
            }
            _ => quote!([(#min) as f64, (#max) as f64, (#default) as f64]),
        };
        let assertions = quote_spanned! {default.span()=>
            let [min, max, default] = #numbers;
            ::core::assert!(min <= default && default <= max, #outside);
            ::core::assert!(!#log || min > 0.0, #not_positive);
        };
        quote! {
            #[allow(clippy::all)]
            const _: () = { #assertions };
        }
    }

    /// The expression that turns `number` into the field's type.
    pub fn value(&self, number: &TokenStream) -> TokenStream {
        let ty = self.ty;
        match self.kind {
            Kind::Float { .. } | Kind::Int { .. } => quote!(#number as #ty),
            Kind::Bool => quote!(#number != 0.0),
            Kind::Choice => quote!(<#ty as ::pcgkit::Choice>::from_index(#number as usize)),
        }
    }
}

/// The first paragraph of a doc comment, on one line.
pub fn first_paragraph(attributes: &[Attribute]) -> String {
    let docs = attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let comments = docs.filter_map(|doc| match &doc.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    });
    let text = comments.collect::<Vec<_>>().join("\n");
    text.trim().lines().map(str::trim).take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}
