//! Which crate may use which, and that no modules import each other in a circle.
//!
//! It reads the source as text, and relies on rustfmt's layout.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

/// Each crate's folder, and the crates of this workspace that it may depend on.
const CRATES: &[(&str, &[&str])] = &[
    (
        "auth",
        &[
            "confine", "console", "flow", "model", "pamd", "protocol", "store", "system",
        ],
    ),
    ("common/command", &["model"]),
    ("common/confine", &[]),
    ("common/console", &["flow", "input", "model", "system"]),
    ("common/flow", &["model"]),
    ("common/input", &["model", "system"]),
    ("common/lab", &["model"]),
    ("common/model", &[]),
    ("common/pamd", &["system"]),
    ("common/protocol", &[]),
    ("common/store", &["flow", "model"]),
    ("common/system", &[]),
    ("enroll-tui", COMMON),
    ("pam_mousedyn", &["protocol"]),
    (
        "watch",
        &[
            "command", "input", "lab", "model", "store", "system", "watchd",
        ],
    ),
    (
        "watch/daemon",
        &["command", "confine", "input", "model", "store", "system"],
    ),
];
const COMMON: &[&str] = &[
    "command", "confine", "console", "flow", "input", "lab", "model", "pamd", "protocol", "store",
    "system",
];

/// The most outside crates that may be linked into `mousedyn-auth`, which runs as root at login.
const MOST_CRATES: usize = 70;

/// A path's segments. That of a module starts below the crate's root.
type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    /// The paths that its code names.
    uses: Vec<Segments>,
    /// The paths in its `pub use` lines.
    exports: Vec<Segments>,
    has_code: bool,
}

#[derive(Default)]
struct Crate(BTreeMap<Segments, Module>);

#[test]
fn each_crate_depends_only_on_those_below_it() {
    for (folder, allowed) in CRATES {
        let manifest = read(&format!("{folder}/Cargo.toml")).unwrap();
        let tables = manifest.split("\n[");
        let tables = tables.filter(|table| table.starts_with("dependencies]"));
        for line in tables.flat_map(str::lines) {
            if let Some(rest) = line.strip_prefix("mousedyn-") {
                let name = rest.split(['.', ' ']).next().unwrap();
                assert!(allowed.contains(&name), "{folder} depends on {name}");
            }
        }
    }
}

#[test]
fn the_root_process_links_no_more_outside_crates_than_are_allowed() {
    let output = Command::new(env!("CARGO"))
        .args(["tree", "--frozen", "--edges=normal,no-proc-macro"])
        .args(["--prefix=none", "--package=mousedyn-auth"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let tree = String::from_utf8(output.stdout).unwrap();
    let outside = tree.lines().filter(|line| !line.starts_with("mousedyn"));
    let crates: BTreeSet<_> = outside.map(|line| line.trim_end_matches(" (*)")).collect();
    assert!(crates.len() <= MOST_CRATES, "{}: {crates:?}", crates.len());
}

/// The libraries wipe no trace or template themselves.
#[test]
fn every_program_wipes_the_memory_that_it_frees() {
    let allocator = "#[global_allocator]\nstatic ALLOCATOR: ZeroAlloc<System>";
    for (folder, _) in CRATES {
        let main = read(&format!("{folder}/src/main.rs"));
        assert!(main.is_none_or(|main| main.contains(allocator)), "{folder}");
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let circles = |(folder, _): &(&str, _)| {
        let circles = Crate::of(&|file| read(&format!("{folder}/src/{file}"))).circles();
        let named = circles.iter().map(|circle| format!("{folder}: {circle}"));
        named.collect::<Vec<_>>()
    };
    let circles: Vec<_> = CRATES.iter().flat_map(circles).collect();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn circles_are_found_between_siblings_and_through_a_parent_but_not_through_a_reexport() {
    let circles = |parent: &str, one: &str, two: &str| {
        let files = BTreeMap::from([
            ("lib.rs", "mod a;\nmod b;".to_owned()),
            ("a.rs", format!("mod one;\nmod two;\n{parent}")),
            ("a/one.rs", one.to_owned()),
            ("a/two.rs", two.to_owned()),
            ("b.rs", "use crate::a::one::One;".to_owned()),
        ]);
        Crate::of(&|file| files.get(file).cloned()).circles()
    };
    let exports = "pub use self::{one::One, two::Two};";
    assert!(circles(exports, "use super::Two;", "").is_empty());
    assert_eq!(
        circles(exports, "use super::Two;", "use crate::a::{self, One};"),
        ["a::one -> a::two", "a::two -> a::one"]
    );
    assert_eq!(
        circles("struct A(one::One);", "use super::A;", ""),
        ["a -> a::one", "a::one -> a"]
    );
    assert_eq!(
        circles("", "", "fn two() { crate::b::run() }"),
        ["a::two -> b", "b -> a::one"]
    );
}

impl Crate {
    /// `source` takes a file's path below `src`.
    fn of(source: &dyn Fn(&str) -> Option<String>) -> Self {
        let mut found = Self::default();
        let root = source("lib.rs").or_else(|| source("main.rs"));
        let mut waiting = vec![(Segments::new(), root.unwrap())];
        while let Some((name, text)) = waiting.pop() {
            let (module, children) = Module::parse(&text);
            for child in children {
                let child = [&name[..], &[child]].concat();
                let text = source(&(child.join("/") + ".rs")).unwrap();
                waiting.push((child, text));
            }
            found.0.insert(name, module);
        }
        found
    }

    /// The module that defines what a path names. `None` for a path into another crate.
    fn resolve(&self, from: &Segments, path: &[String]) -> Option<Segments> {
        let mut module = from.clone();
        for (index, segment) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(segment)].concat();
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ if index == 0 => return None,
                _ => {
                    let mut exports = self.0[&module].exports.iter();
                    let export = exports.find(|export| export.last() == Some(segment));
                    return export.map_or(Some(module.clone()), |to| self.resolve(&module, to));
                }
            }
        }
        Some(module)
    }

    /// The imports that lie on a circle, or between two.
    fn circles(&self) -> Vec<String> {
        let mut edges = BTreeSet::new();
        for (from, module) in &self.0 {
            let exports = module.exports.iter().filter(|_| module.has_code);
            let paths = module.uses.iter().chain(exports);
            for to in paths.filter_map(|path| self.resolve(from, path)) {
                if to == *from {
                    continue;
                }
                // Seen from the module that holds both, a child counts with all that is below it.
                let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
                let end = |name: &Segments| (name[..shared].to_vec(), name.get(shared).cloned());
                let told = format!("{} -> {}", from.join("::"), to.join("::"));
                edges.insert((end(from), end(&to), told));
            }
        }
        loop {
            let before = edges.clone();
            edges.retain(|(from, to, _)| {
                before.iter().any(|edge| edge.1 == *from) && before.iter().any(|edge| edge.0 == *to)
            });
            if edges.len() == before.len() {
                return edges.into_iter().map(|(.., told)| told).collect();
            }
        }
    }
}

impl Module {
    /// Also returns the children that have files of their own. Unit tests are left out.
    fn parse(text: &str) -> (Self, Vec<String>) {
        let text = text.split("#[cfg(test)]\nmod tests").next().unwrap();
        let is_code = |line: &&str| !line.trim_start().starts_with(['/', '#']);
        let code = Vec::from_iter(text.lines().filter(is_code)).join("\n");
        // An indented `super` is taken for that of an inline module, and so names this file.
        let code = code.replace("    use super::", "use self::");
        let (mut module, mut children) = (Self::default(), Vec::new());
        for statement in code
            .replace("pub(crate)", "pub")
            .replace("pub(super)", "pub")
            .split(';')
        {
            let tokens = tokens(statement);
            match tokens[..] {
                [] => {}
                ["mod", name] | ["pub", "mod", name] => children.push(name.to_owned()),
                ["pub", "use", ..] => module.exports.extend(paths(&tokens)),
                _ => {
                    module.has_code = true;
                    module.uses.extend(paths(&tokens));
                }
            }
        }
        (module, children)
    }
}

/// Words, `::`, and other signs one by one.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let word = text.len() - text.trim_start_matches(is_in_word).len();
        let sign = if text.starts_with("::") {
            2
        } else {
            first.len_utf8()
        };
        let (token, rest) = text.split_at(word.max(sign));
        tokens.extend((!first.is_whitespace()).then_some(token));
        text = rest;
    }
    tokens
}

/// Every path of two or more segments, with the braces of a `use` multiplied out.
fn paths(tokens: &[&str]) -> Vec<Segments> {
    let (mut paths, mut path, mut prefixes) = (Vec::new(), Segments::new(), Vec::new());
    for (index, &token) in tokens.iter().enumerate() {
        let is_continued = index > 0 && tokens[index - 1] == "::";
        match token {
            "{" if is_continued => prefixes.push(path.clone()),
            "}" => drop(prefixes.pop()),
            _ if token.starts_with(is_in_word) || token == "*" => {
                if !is_continued {
                    path = prefixes.last().cloned().unwrap_or_default();
                }
                path.push(token.to_owned());
                if path.len() > 1 && tokens.get(index + 1) != Some(&"::") {
                    paths.push(path.clone());
                }
            }
            _ => {}
        }
    }
    paths
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn read(file: &str) -> Option<String> {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(file)).ok()
}
