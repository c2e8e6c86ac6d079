//! The `Params` implementation for a struct.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Fields, Result};

use crate::field::{Param, first_paragraph};

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let name = &input.ident;
    let fields = match &input.data {
        Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_)) => &data.fields,
        _ => return Err(Error::new_spanned(name, "`Params` needs a struct with named fields")),
    };
    let mut specs = Vec::new();
    let mut checks = Vec::new();
    let mut initialisers = Vec::new();
    for field in fields {
        let ident = &field.ident;
        let value = match Param::parse(field)? {
            Some(param) => {
                let index = specs.len();
                specs.push(param.spec());
                checks.push(param.compile_time_checks());
                param.value(&quote!(numbers[#index]))
            }
            None => quote!(::core::default::Default::default()),
        };
        initialisers.push(quote!(#ident: #value));
    }
    let about = first_paragraph(&input.attrs);
    let (impl_generics, type_generics, where_clause) = input.generics.split_for_impl();
    Ok(quote! {
        #(#checks)*

        #[automatically_derived]
        impl #impl_generics ::pcgkit::Params for #name #type_generics #where_clause {
            fn about() -> &'static str {
                #about
            }

            fn specs() -> ::std::vec::Vec<::pcgkit::ParamSpec> {
                ::std::vec![#(#specs),*]
            }

            fn from_numbers(numbers: &[f64]) -> Self {
                Self { #(#initialisers),* }
            }
        }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn mistakes_are_named() {
        let cases = [
            ("struct A(f64);", "named fields"),
            ("struct A { a: f64 }", "param(default"),
            ("struct A { #[param(default = 1.0, min = 0.0)] a: f64 }", "`min` and `max`"),
            ("struct A { #[param(maximum = 1)] a: u8 }", "expected `min`"),
            ("struct A { #[param(default = true, min = 0)] a: bool }", "takes no"),
            ("struct A { #[param(min = 1, max = 9, default = 1, log)] a: u8 }", "`log`"),
        ];
        for (input, expected) in cases {
            let message = super::expand(&syn::parse_str(input).unwrap()).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
