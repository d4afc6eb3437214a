//! The order of the modules, as docs/architecture.md gives it. Tests may use anything, and do not count.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

type Names = Vec<String>;

/// What one file says.
#[derive(Default)]
struct Module {
    /// What each imported or re-exported name stands for.
    aliases: BTreeMap<String, Names>,
    /// Every path that it imports for itself, or writes out.
    paths: Vec<Names>,
}

struct Crate(BTreeMap<Names, Module>);

impl Visit<'_> for Module {
    fn visit_item_mod(&mut self, _: &ItemMod) {}

    fn visit_item_use(&mut self, item: &ItemUse) {
        for (name, path) in flattened(&item.tree, Vec::new()) {
            self.paths.extend(matches!(item.vis, Visibility::Inherited).then(|| path.clone()));
            self.aliases.insert(name, path);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }
}

fn flattened(tree: &UseTree, before: Names) -> Vec<(String, Names)> {
    let with = |name: &syn::Ident| before.iter().cloned().chain([name.to_string()]).collect();
    match tree {
        UseTree::Path(step) => flattened(&step.tree, with(&step.ident)),
        UseTree::Name(leaf) if leaf.ident == "self" => vec![(before[before.len() - 1].clone(), before)],
        UseTree::Name(leaf) => vec![(leaf.ident.to_string(), with(&leaf.ident))],
        UseTree::Rename(leaf) => vec![(leaf.rename.to_string(), with(&leaf.ident))],
        UseTree::Glob(_) => vec![("*".into(), [before, vec!["*".into()]].concat())],
        UseTree::Group(group) => {
            group.items.iter().flat_map(|item| flattened(item, before.clone())).collect()
        }
    }
}

impl Crate {
    fn read() -> Self {
        let (mut modules, mut waiting) =
            (BTreeMap::new(), vec![(Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Names::new())]);
        while let Some((folder, outer)) = waiting.pop() {
            for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
                let stem = path.file_stem().unwrap().to_str().unwrap().to_owned();
                let name =
                    outer.iter().cloned().chain(Some(stem.clone()).filter(|stem| stem != "mod")).collect();
                if ["lib", "main", "tests", "testing"].contains(&stem.as_str()) {
                    continue;
                } else if path.is_dir() {
                    waiting.push((path, name));
                } else {
                    let file = syn::parse_file(&std::fs::read_to_string(&path).unwrap());
                    let file = file.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
                    modules.entry(name).or_insert_with(Module::default).visit_file(&file);
                }
            }
        }
        Self(modules)
    }

    /// The file that defines the item which `path` names in `module`, if it is one of ours.
    fn home(&self, module: &[String], path: &[String]) -> Option<Names> {
        let (first, rest) = path.split_first()?;
        let child = [module, &path[..1]].concat();
        let alias = self.0.get(module).and_then(|own| own.aliases.get(first)).filter(|alias| alias.len() > 1);
        match (first.as_str(), alias) {
            ("crate", _) => self.home(&[], rest),
            ("self", _) => self.home(module, rest),
            ("super", _) => self.home(&module[..module.len() - 1], rest),
            _ if self.0.contains_key(&child) && !(rest.is_empty() && alias.is_some()) => {
                self.home(&child, rest)
            }
            (_, Some(alias)) => self.home(module, &[alias, rest].concat()),
            _ => Some(module.into()),
        }
    }

    /// Each file with every other that it uses.
    fn uses(&self) -> BTreeSet<(Names, Names)> {
        let all = self.0.iter().flat_map(|(name, module)| module.paths.iter().map(move |path| (name, path)));
        let pairs = all.filter_map(|(name, path)| Some((name.clone(), self.home(name, path)?)));
        pairs.filter(|(user, used)| user != used && !used.is_empty()).collect()
    }
}

#[test]
fn each_module_uses_only_those_above_it_in_the_manual() {
    let manual = include_str!("../../docs/architecture.md");
    let table =
        manual.split("| `src/` |").nth(1).unwrap().lines().skip(2).take_while(|row| row.starts_with('|'));
    let names = table.flat_map(|row| row.split('|').nth(1).unwrap().split(','));
    let order: Vec<&str> = names.map(|name| name.trim_matches([' ', '`', '/'])).collect();
    let place = |file: &Names| {
        order.iter().position(|name| *name == file[0]).unwrap_or_else(|| panic!("the manual lacks {file:?}"))
    };
    let uses = Crate::read().uses();
    assert!(uses.len() > 1000, "only {} uses were found", uses.len());
    let upwards: Vec<_> = uses.iter().filter(|(user, used)| place(used) > place(user)).collect();
    assert!(upwards.is_empty(), "{upwards:?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut uses = Crate::read().uses();
    // A file that uses nothing, or that nothing uses, is in no circle.
    loop {
        let (users, used): (BTreeSet<_>, BTreeSet<_>) = uses.iter().cloned().unzip();
        let count = uses.len();
        uses.retain(|(from, to)| used.contains(from) && users.contains(to));
        if uses.len() == count {
            break;
        }
    }
    let circles: Vec<_> =
        uses.iter().map(|(user, used)| format!("{} uses {}", user.join("/"), used.join("/"))).collect();
    assert!(circles.is_empty(), "{circles:#?}");
}
