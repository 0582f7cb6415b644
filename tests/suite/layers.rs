//! The shape of `src`: the order of its layers, no import circles, and one definition for each type name.
//!
//! A file imports the file that *defines* an item that it names, through any re-exports. So `mod` lines and pure
//! re-exports import nothing. Test code is left out.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Each top-level module, and those just under it. It may import from them, and from all that is under them.
const LAYERS: &[(&str, &[&str])] = &[
    ("sort", &[]),
    ("source", &["sort"]),
    ("error", &["source"]),
    ("budget", &["error"]),
    ("graph", &["budget"]),
    ("algebra", &["graph"]),
    ("matrix", &["algebra"]),
    ("region", &["algebra"]),
    ("document", &["algebra"]),
    ("render", &["document"]),
    ("syntax", &["document"]),
    ("model", &["syntax", "matrix", "region"]),
    ("equation", &["model"]),
    ("verify", &["equation"]),
    ("solve", &["verify"]),
    ("explain", &["solve"]),
    ("check", &["solve"]),
    ("teach", &["explain"]),
    ("api", &["teach", "check", "render"]),
    ("cli", &[]), // Part of the binary, so it sees only the public API.
];

static SOURCES: LazyLock<Sources> = LazyLock::new(Sources::read);

#[test]
fn each_layer_imports_only_from_those_under_it() {
    fn reaches(upper: &str, lower: &str) -> bool {
        let row = LAYERS.iter().find(|(layer, _)| *layer == upper);
        let (_, under) = row.unwrap_or_else(|| panic!("`{upper}` has no row in LAYERS"));
        upper == lower || under.iter().any(|next| reaches(next, lower))
    }
    let layer = |file: &Path| {
        file.with_extension("")
            .iter()
            .nth(1)
            .unwrap()
            .display()
            .to_string()
    };
    let mut faults = Vec::new();
    for (file, imports) in SOURCES.imports() {
        for (source, item) in imports {
            if !file.ends_with("main.rs") && !reaches(&layer(&file), &layer(&source)) {
                faults.push(format!(
                    "{} takes {item} from {}",
                    file.display(),
                    source.display()
                ));
            }
        }
    }
    assert_none("imports against the order of the layers", faults);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let imports = SOURCES.imports();
    let mut circles = BTreeSet::new();
    for mut circle in imports
        .keys()
        .filter_map(|file| shortest_circle(&imports, file))
    {
        let first = (0..circle.len()).min_by_key(|&i| circle[i]).unwrap();
        circle.rotate_left(first);
        let next = circle.iter().cycle().skip(1);
        let links = circle
            .iter()
            .zip(next)
            .map(|(&file, &next)| format!("{} -({})-> ", file.display(), imports[file][next]));
        circles.insert(links.collect::<String>() + "the start");
    }
    assert_none("import circles", Vec::from_iter(circles));
}

#[test]
fn no_type_name_is_defined_twice() {
    let mut homes: BTreeMap<&str, Vec<&Path>> = BTreeMap::new();
    for module in &SOURCES.modules {
        for name in &module.types {
            homes.entry(name).or_default().push(&module.file);
        }
    }
    homes.retain(|_, files| files.len() > 1);
    let faults = homes
        .iter()
        .map(|(name, files)| format!("{name}: {files:?}"));
    assert_none("type names with several definitions", faults.collect());
}

fn assert_none(what: &str, faults: Vec<String>) {
    assert!(
        faults.is_empty(),
        "{} {what}:\n{}",
        faults.len(),
        faults.join("\n")
    );
}

/// For each file, the files that it imports, each with one item that it takes from there.
type Imports = BTreeMap<PathBuf, BTreeMap<PathBuf, String>>;

/// The files on a shortest way from `start` back to itself, by breadth-first search.
fn shortest_circle<'a>(imports: &'a Imports, start: &'a PathBuf) -> Option<Vec<&'a PathBuf>> {
    let mut seen = BTreeSet::new();
    let mut ways = VecDeque::from([vec![start]]);
    while let Some(way) = ways.pop_front() {
        for next in imports[way[way.len() - 1]].keys() {
            if next == start {
                return Some(way);
            } else if seen.insert(next) {
                ways.push_back([&way[..], &[next]].concat());
            }
        }
    }
    None
}

/// A path such as `super::poly::Poly`, as its segments.
type ItemPath = Vec<String>;

/// What one file declares and names. Modules refer to each other by their index in `Sources`.
#[derive(Default)]
struct Module {
    file: PathBuf,
    parent: Option<usize>,
    children: BTreeMap<String, usize>,
    items: BTreeSet<String>,
    types: Vec<String>,
    /// What `use` brings in, each with its name here, which is `*` for a glob.
    uses: Vec<(String, ItemPath)>,
    /// Every path in the code, and in a `use` that is not a re-export.
    named: BTreeSet<ItemPath>,
}

#[derive(Default)]
struct Sources {
    modules: Vec<Module>,
}

impl Sources {
    fn read() -> Sources {
        let mut sources = Sources::default();
        sources.load("src/lib.rs".into(), "src".as_ref(), None);
        sources.load("src/main.rs".into(), "src".as_ref(), None);
        sources
    }

    /// Reads a file, and then its children from `folder`.
    fn load(&mut self, file: PathBuf, folder: &Path, parent: Option<usize>) -> usize {
        let text = std::fs::read_to_string(&file).unwrap();
        let mut module = Module {
            file,
            parent,
            ..Module::default()
        };
        let children = module.scan(&tokens(&text));
        let index = self.modules.len();
        self.modules.push(module);
        for name in children {
            let folder = folder.join(&name);
            let files = [folder.with_extension("rs"), folder.join("mod.rs")];
            let file = files.into_iter().find(|file| file.exists()).unwrap();
            let child = self.load(file, &folder, Some(index));
            self.modules[index].children.insert(name, child);
        }
        index
    }

    fn imports(&self) -> Imports {
        let of = |(index, module): (usize, &Module)| {
            let sources = module.named.iter().filter_map(|path| {
                let home = self.home(index, path).filter(|&home| home != index)?;
                Some((self.modules[home].file.clone(), path.join("::")))
            });
            (module.file.clone(), sources.collect())
        };
        self.modules.iter().enumerate().map(of).collect()
    }

    /// The module that defines the item at `path`, as seen from the module `from`.
    fn home(&self, from: usize, path: &[String]) -> Option<usize> {
        let (name, rest) = path.split_first()?;
        if let Some(inner) = self.module(from, name).filter(|_| !rest.is_empty()) {
            return self.home(inner, rest);
        }
        let module = &self.modules[from];
        if name == "*" || module.items.contains(name) {
            return Some(from);
        }
        module
            .uses
            .iter()
            .find_map(|(alias, path)| match alias.as_str() {
                "*" => {
                    let glob = self.follow(from, &path[..path.len() - 1])?;
                    self.modules[glob].items.contains(name).then_some(glob)
                }
                _ if alias == name && path[0] != *name => self.home(from, path),
                // `use solve::solve`: the first segment is a child, or else another crate.
                _ if alias == name => self.home(*module.children.get(name)?, &path[1..]),
                _ => None,
            })
    }

    /// The module that `name` stands for in the module `from`.
    fn module(&self, from: usize, name: &str) -> Option<usize> {
        let module = &self.modules[from];
        match name {
            "self" => Some(from),
            "super" => module.parent,
            "crate" => module
                .parent
                .map_or(Some(from), |parent| self.module(parent, name)),
            _ => module.children.get(name).copied().or_else(|| {
                let mut uses = module.uses.iter();
                let (_, path) = uses.find(|(alias, path)| alias == name && path[0] != name)?;
                self.follow(from, path)
            }),
        }
    }

    fn follow(&self, from: usize, path: &[String]) -> Option<usize> {
        path.iter().try_fold(from, |at, name| self.module(at, name))
    }
}

impl Module {
    /// Records what the tokens declare and name, and returns the names of the child modules.
    fn scan(&mut self, tokens: &[&str]) -> Vec<String> {
        let (mut children, mut depth, mut at) = (Vec::new(), 0, 0);
        while at < tokens.len() {
            let (before, rest) = tokens.split_at(at);
            at += match *rest {
                ["#", "[", "cfg", "(", "test", ")", "]", ..] => item_length(rest),
                ["mod", name, ";", ..] => {
                    children.push(name.to_owned());
                    3
                }
                ["use", next, ..] if next != "<" => {
                    let length = rest.iter().position(|&token| token == ";").unwrap();
                    self.read_use(&rest[1..=length], matches!(before, [.., "pub" | ")"]));
                    length
                }
                [keyword @ ("struct" | "enum" | "trait" | "type"), name, ..] if is_word(name) => {
                    // An inner `type` belongs to a trait, which gives it its name.
                    if keyword != "type" || depth == 0 {
                        self.types.push(name.to_owned());
                        self.items.insert(name.to_owned());
                    }
                    2
                }
                ["const", "fn", ..] => 1,
                ["fn" | "const" | "static", name, ..] | ["macro_rules", "!", name, ..]
                    if is_word(name) =>
                {
                    self.items.extend((depth == 0).then(|| name.to_owned()));
                    2
                }
                [word, ..] if is_word(word) && !matches!(before, [.., "."]) => {
                    let links = rest[1..].chunks_exact(2);
                    let links = links.take_while(|link| link[0] == "::" && is_word(link[1]));
                    let path = Vec::from_iter([word].into_iter().chain(links.map(|link| link[1])));
                    // A lone word in lower case is a local variable, unless it is called.
                    let is_called = matches!(rest[1], "(" | "!");
                    if path.len() > 1 || is_called || word.starts_with(char::is_uppercase) {
                        self.named
                            .insert(path.iter().map(|&segment| segment.to_owned()).collect());
                    }
                    2 * path.len() - 1
                }
                _ => {
                    depth += i32::from(rest[0] == "{") - i32::from(rest[0] == "}");
                    1
                }
            };
        }
        children
    }

    /// Flattens a tree such as `a::{self, b::C as D};`.
    fn read_use(&mut self, tree: &[&str], is_reexport: bool) {
        let (mut path, mut prefixes, mut alias) = (ItemPath::new(), vec![0], None);
        for (at, &token) in tree.iter().enumerate() {
            match token {
                "{" => prefixes.push(path.len()),
                "," | "}" | ";" => {
                    if !matches!(tree[at - 1], "," | "}") {
                        let name = alias.take().unwrap_or_else(|| path[path.len() - 1].clone());
                        self.uses.push((name, path.clone()));
                        self.named.extend((!is_reexport).then(|| path.clone()));
                    }
                    prefixes.truncate(prefixes.len() - usize::from(token == "}"));
                    path.truncate(prefixes[prefixes.len() - 1]);
                }
                "::" | "as" | "self" => {}
                _ if at > 0 && tree[at - 1] == "as" => alias = Some(token.to_owned()),
                _ => path.push(token.to_owned()),
            }
        }
    }
}

/// The number of tokens up to the end of the first item.
fn item_length(tokens: &[&str]) -> usize {
    let mut depth = 0;
    let last = tokens.iter().position(|&token| {
        depth += i32::from("{[(".contains(token)) - i32::from("}])".contains(token));
        depth <= 0 && matches!(token, ";" | "}")
    });
    last.unwrap() + 1
}

fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphanumeric() || c == '_')
}

/// Words and punctuation, without comments, strings and characters.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let past = |start: usize, end: &str| start + text[start..].find(end).unwrap() + end.len();
        let (length, is_kept) = match text.as_bytes() {
            [b'/', b'/', ..] => (past(2, "\n"), false),
            [b'/', b'*', ..] => (past(2, "*/"), false),
            [b'r', b'"', ..] => (past(2, "\""), false),
            [b'r', b'#', b'"', ..] => (past(3, "\"#"), false),
            [b'r', b'#', b'#', ..] => (past(4, "\"##"), false),
            [b'"', ..] => {
                let mut end = 1;
                while text.as_bytes()[end] != b'"' {
                    end += 1 + usize::from(text.as_bytes()[end] == b'\\');
                }
                (end + 1, false)
            }
            [b'\'', b'\\', ..] => (past(3, "'"), false),
            [b'\'', ..] if text.chars().nth(2) == Some('\'') => (past(1, "'"), false),
            [b':', b':', ..] | [b'.', b'.', ..] => (2, true),
            _ if is_word(text) => (
                text.find(|c: char| !c.is_alphanumeric() && c != '_')
                    .unwrap(),
                true,
            ),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        tokens.extend(is_kept.then(|| &text[..length]));
        text = &text[length..];
    }
    tokens
}
