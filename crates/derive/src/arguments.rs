//! `#[derive(FromArguments)]`, which reads a command's options by the same attributes that declare them to clap.

use proc_macro2::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{Data, DeriveInput, Error, Expr, Field, GenericArgument, Meta, PathArguments, Result, Token, Type};

/// The keys of `#[arg(...)]` that say nothing about reading, or that `Arguments` finds in clap's declaration.
const DECLARED: [&str; 14] = [
    "alias",
    "allow_hyphen_values",
    "allow_negative_numbers",
    "default_value",
    "default_value_t",
    "help",
    "help_heading",
    "hide",
    "ignore_case",
    "long",
    "required",
    "short",
    "value_delimiter",
    "value_name",
];

pub(crate) fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(Error::new_spanned(&input.ident, "options are a struct"));
    };
    let fields = data.fields.iter().map(read_field).collect::<Result<Vec<_>>>()?;
    let name = &input.ident;
    Ok(quote! {
        impl crate::runner::FromArguments for #name {
            fn from_arguments(arguments: &crate::runner::Arguments) -> crate::Result<Self> {
                Ok(Self { #(#fields),* })
            }
        }
    })
}

fn read_field(field: &Field) -> Result<TokenStream> {
    let Some(name) = &field.ident else { return Err(Error::new_spanned(field, "an option needs a name")) };
    // The only `#[command(...)]` on a field of options is `flatten`.
    if field.attrs.iter().any(|attribute| attribute.path().is_ident("command")) {
        return Ok(quote!(#name: crate::runner::FromArguments::from_arguments(arguments)?));
    }
    let id = name.to_string();
    let (method, value_type) = if let Some(inner) = argument_of(&field.ty, "Vec") {
        (quote!(list), inner)
    } else if let Some(inner) = argument_of(&field.ty, "Option") {
        (quote!(optional), inner)
    } else {
        (quote!(one), &field.ty)
    };
    let mut parser = if is_named(value_type, "PathBuf") {
        quote!(clap::builder::PathBufValueParser::new())
    } else {
        quote!(<#value_type as std::str::FromStr>::from_str)
    };
    let mut checks = Vec::new();
    for (key, value) in arg_keys(field)? {
        match key.to_string().as_str() {
            "value_parser" => parser = quote!(#value),
            "requires" => checks.push(quote!(arguments.check_requires(#id, #value)?;)),
            "conflicts_with" => checks.push(quote!(arguments.check_conflicts(#id, &[#value])?;)),
            "conflicts_with_all" => checks.push(quote!(arguments.check_conflicts(#id, &#value)?;)),
            other if DECLARED.contains(&other) => {}
            _ => return Err(Error::new_spanned(key, "only the command line would obey this; teach it to the derive")),
        }
    }
    Ok(quote!(#name: { #(#checks)* arguments.#method(#id, #parser)? }))
}

/// The keys of a field's `#[arg(...)]` attributes, each with its value if it has one.
fn arg_keys(field: &Field) -> Result<Vec<(syn::Ident, Option<Expr>)>> {
    let mut keys = Vec::new();
    for attribute in field.attrs.iter().filter(|attribute| attribute.path().is_ident("arg")) {
        for meta in attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)? {
            let key = meta.path().require_ident()?.clone();
            match meta {
                Meta::NameValue(pair) => keys.push((key, Some(pair.value))),
                _ => keys.push((key, None)),
            }
        }
    }
    Ok(keys)
}

fn is_named(ty: &Type, name: &str) -> bool {
    matches!(ty, Type::Path(path) if path.path.is_ident(name))
}

/// The `T` of `wrapper<T>`. As in clap, a wrapper that is written with its path is an ordinary value.
fn argument_of<'a>(ty: &'a Type, wrapper: &str) -> Option<&'a Type> {
    let Type::Path(path) = ty else { return None };
    let first = path.path.segments.first()?;
    if first.ident != wrapper {
        return None;
    }
    let PathArguments::AngleBracketed(arguments) = &first.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(inner) => Some(inner),
        _ => None,
    }
}
