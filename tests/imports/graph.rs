//! Reads a crate's source, and works out which file imports from which.
//!
//! An import counts against the file that defines the item, however often it is re-exported on the
//! way. Test code is left out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};

/// The names of the modules from the crate's root down to one file. Empty for `main.rs`.
pub type ModulePath = Vec<String>;

pub struct Crate {
    pub modules: BTreeMap<ModulePath, Module>,
}

/// What one file declares and mentions.
#[derive(Default)]
pub struct Module {
    pub defined: BTreeSet<String>,
    /// The types that have an `impl` block here, other than of a trait.
    pub implemented: BTreeSet<String>,
    /// The macros that it calls.
    pub macros: BTreeSet<String>,
    children: Vec<String>,
    /// The names that `use` brings in, each with the path that it stands for.
    aliases: BTreeMap<String, Vec<String>>,
    /// The paths before `::*`.
    globs: Vec<Vec<String>>,
    /// Every path in the file, as it is written.
    paths: Vec<Vec<String>>,
}

/// What a path names.
enum Target {
    Module(ModulePath),
    /// An item that this module defines.
    Item(ModulePath),
}

impl Crate {
    pub fn read(folder: impl AsRef<Path>) -> Self {
        let mut modules = BTreeMap::new();
        let mut pending = vec![ModulePath::new()];
        while let Some(path) = pending.pop() {
            let stem = folder.as_ref().join(path.join("/"));
            let files = [
                stem.with_extension("rs"),
                stem.join("mod.rs"),
                stem.join("main.rs"),
            ];
            let file = files.iter().find(|file| file.is_file()).unwrap();
            let mut module = Module::default();
            module.visit_file(&syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap());
            pending.extend(module.children.iter().map(|child| joined(&path, child)));
            modules.insert(path, module);
        }
        Self { modules }
    }

    /// For each file, the other files whose items it names.
    pub fn imports(&self) -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
        let mut imports = BTreeMap::new();
        for (from, module) in &self.modules {
            let targets: &mut BTreeSet<_> = imports.entry(from.clone()).or_default();
            for path in &module.paths {
                if let Some(Target::Item(to)) = self.resolve(from, path) {
                    targets.insert(to);
                }
            }
            targets.remove(from);
        }
        imports
    }

    /// `None` for a path that leads out of the crate.
    fn resolve(&self, from: &ModulePath, path: &[String]) -> Option<Target> {
        let mut current = from.clone();
        for (index, name) in path.iter().enumerate() {
            match name.as_str() {
                "crate" => current.clear(),
                "super" => drop(current.pop()),
                "self" => {}
                _ => match self.look_up(&current, name, index + 1 == path.len())? {
                    Target::Module(inner) => current = inner,
                    item => return Some(item),
                },
            }
        }
        Some(Target::Module(current))
    }

    /// A function may share its name with a module, which is meant unless the path ends here.
    fn look_up(&self, at: &ModulePath, name: &str, is_last: bool) -> Option<Target> {
        let module = &self.modules[at];
        let is_child = module.children.iter().any(|child| child == name);
        if is_child && !is_last {
            return Some(Target::Module(joined(at, name)));
        }
        if module.defined.contains(name) {
            return Some(Target::Item(at.clone()));
        }
        // `use anyhow::anyhow` starts with the name that it brings in.
        let alias = module
            .aliases
            .get(name)
            .filter(|path| is_child || path[0] != name);
        if let Some(path) = alias {
            return self.resolve(at, path);
        }
        if is_child {
            return Some(Target::Module(joined(at, name)));
        }
        let mut globs = module.globs.iter().filter(|glob| glob[0] != name);
        globs.find_map(|glob| match self.resolve_glob(at, glob)? {
            source if self.modules[&source].defined.contains(name) => Some(Target::Item(source)),
            _ => None,
        })
    }

    /// The module that `use glob::*` takes from, if it is one of this crate's.
    fn resolve_glob(&self, at: &ModulePath, glob: &[String]) -> Option<ModulePath> {
        let mut current = at.clone();
        for name in glob {
            match name.as_str() {
                "crate" => current.clear(),
                "super" => drop(current.pop()),
                _ => current.push(name.clone()),
            }
        }
        self.modules.contains_key(&current).then_some(current)
    }
}

impl Module {
    fn add_use(&mut self, prefix: &[String], tree: &syn::UseTree) {
        let (name, alias) = match tree {
            syn::UseTree::Path(path) => {
                return self.add_use(&joined(prefix, &path.ident), &path.tree);
            }
            syn::UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|item| self.add_use(prefix, item));
            }
            syn::UseTree::Glob(_) => return self.globs.push(prefix.into()),
            syn::UseTree::Name(name) => (&name.ident, &name.ident),
            syn::UseTree::Rename(rename) => (&rename.ident, &rename.rename),
        };
        let alias = match prefix.last() {
            Some(module) if alias == "self" => module.clone(),
            _ => alias.to_string(),
        };
        self.aliases.insert(alias, joined(prefix, name));
        self.paths.push(joined(prefix, name));
    }

    /// A macro's arguments are not parsed, so its paths are read from the tokens.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let mut colons = 0;
        for token in tokens {
            match (&token, self.paths.last_mut()) {
                (TokenTree::Ident(name), Some(path)) if colons == 2 => path.push(name.to_string()),
                (TokenTree::Ident(name), _) => self.paths.push(vec![name.to_string()]),
                (TokenTree::Group(group), _) => self.add_tokens(group.stream()),
                _ => {}
            }
            let is_colon = matches!(token, TokenTree::Punct(mark) if mark.as_char() == ':');
            colons = if is_colon { colons + 1 } else { 0 };
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &syn::Item) {
        let name = match item {
            syn::Item::Mod(module) if module.attrs.iter().any(is_test_only) => return,
            syn::Item::Mod(module) if module.content.is_none() => {
                return self.children.push(module.ident.to_string());
            }
            syn::Item::Use(item) => return self.add_use(&[], &item.tree),
            syn::Item::Const(item) => Some(&item.ident),
            syn::Item::Enum(item) => Some(&item.ident),
            syn::Item::Fn(item) => Some(&item.sig.ident),
            syn::Item::Static(item) => Some(&item.ident),
            syn::Item::Struct(item) => Some(&item.ident),
            syn::Item::Trait(item) => Some(&item.ident),
            syn::Item::Type(item) => Some(&item.ident),
            _ => None,
        };
        self.defined.extend(name.map(ToString::to_string));
        visit::visit_item(self, item);
    }

    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        if let (None, syn::Type::Path(own)) = (&block.trait_, &*block.self_ty) {
            self.implemented.extend(last_name(&own.path));
        }
        visit::visit_item_impl(self, block);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names = path.segments.iter().map(|part| part.ident.to_string());
        self.paths.push(names.collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.macros.extend(last_name(&call.path));
        self.add_tokens(call.tokens.clone());
    }

    /// `pub(super)` and `pub(in path)` name a module but import nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn is_test_only(attribute: &syn::Attribute) -> bool {
    let syn::Meta::List(condition) = &attribute.meta else {
        return false;
    };
    let condition = condition.tokens.to_string().replace(' ', "");
    ["test", "any(test,fuzzing)"].contains(&&*condition)
}

fn last_name(path: &syn::Path) -> Option<String> {
    Some(path.segments.last()?.ident.to_string())
}

fn joined(path: &[String], name: impl ToString) -> Vec<String> {
    [path, &[name.to_string()]].concat()
}
