//! The interpreters that are known, and their options. Lists are separated by spaces.

use super::listed;
use super::options::Grammar;

pub(super) struct Language {
    names: &'static str,
    pub grammar: Grammar,
    /// Options that carry a script.
    pub inline: &'static str,
    /// Options with which it needs no script: `--version`, or one that names the file.
    pub complete: &'static str,
    pub operand: Operand,
}

/// What the first operand is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operand {
    File,
    /// A file, unless it is an option that starts with `+`.
    ShellFile,
    /// A file, unless it is that of a module which runs its arguments.
    PythonFile,
    /// A script, unless an option has named a file.
    Script,
    /// A subcommand, with options of its own.
    Subcommand,
}

const fn language(
    names: &'static str,
    operand: Operand,
    [inline, complete, flags, valued]: [&'static str; 4],
) -> Language {
    Language {
        names,
        grammar: Grammar { flags, valued },
        inline,
        complete,
        operand,
    }
}

/// Each row has the inline, complete, plain and valued options, in that order.
const LANGUAGES: &[Language] = &[
    language(
        "sh bash rbash dash ash hush zsh ksh mksh pdksh oksh yash posh",
        Operand::ShellFile,
        [
            "-c",
            "--version --help",
            "-a -e -f -l -n -u -v -x -C -E --login --noprofile --norc --posix --version --help",
            "-o",
        ],
    ),
    language(
        "fish csh tcsh nu elvish xonsh",
        Operand::File,
        [
            "-c -C --command --commands --init-command",
            "--version --help",
            "--version --help",
            "",
        ],
    ),
    language(
        "python pythonw pypy jython micropython ipython py",
        Operand::PythonFile,
        [
            "-c",
            "-V --version -h --help",
            "-b -B -d -E -I -O -P -q -s -S -u -v -V --version -h --help",
            "-m -W -X",
        ],
    ),
    language(
        "node nodejs tsx ts-node",
        Operand::File,
        [
            "-e -p --eval --print",
            "-v --version -h --help --test --run",
            "-v --version -h --help -c --check --test --watch --no-warnings --no-deprecation \
         --trace-warnings --enable-source-maps --expose-gc --experimental-vm-modules \
         --experimental-strip-types",
            "-r --require --import --run --max-old-space-size --test-name-pattern",
        ],
    ),
    language(
        "deno bun",
        Operand::Subcommand,
        [
            "-e -p --eval --print eval repl exec",
            "-v -V --version -h --help",
            "-v -V --version -h --help",
            "",
        ],
    ),
    language(
        "perl",
        Operand::File,
        ["-e -E", "-v --version", "-c -l -T -w -W -v --version", "-I"],
    ),
    language(
        "ruby jruby",
        Operand::File,
        ["-e", "-v --version", "-c -w -v --version", "-I -r"],
    ),
    language(
        "php",
        Operand::File,
        [
            "-r -B -R -E --run",
            "-v --version -m -f",
            "-l -n -m -v --version",
            "-f",
        ],
    ),
    language("lua luajit", Operand::File, ["-e", "-v", "-v -E -W", ""]),
    language(
        "awk gawk mawk nawk",
        Operand::Script,
        [
            "-e --source",
            "-f --file --version",
            "--version",
            "-f --file -F -v",
        ],
    ),
    language(
        "pwsh powershell",
        Operand::Script,
        [
            "-c -C -e",
            "-File --version",
            "-NoProfile -NoLogo -NonInteractive --version",
            "-File",
        ],
    ),
    language(
        "cmd irb",
        Operand::Script,
        ["", "--version", "--version", ""],
    ),
    language(
        "rscript r julia osascript tclsh wish expect groovy scala elixir erl guile racket qjs",
        Operand::File,
        ["-e -E -c --eval", "--version", "--version --vanilla", ""],
    ),
];

/// Finds a language by a program's name, with or without a version (`python3.13t`, `ksh93`).
pub(super) fn find(kind: &str) -> Option<&'static Language> {
    let stem = kind.split(|c: char| c.is_ascii_digit()).next()?;
    let stem = stem.trim_end_matches(['-', '.']);
    let stem = stem.strip_suffix("-static").unwrap_or(stem);
    let language = LANGUAGES
        .iter()
        .find(|language| listed(language.names, stem));
    language.filter(|_| !kind.ends_with("-config"))
}
