//! Tells harmless variables from those that change what runs.

use super::reasons::{not_allowed, quote_word};
use super::words::{is_listed, is_variable_name};
use crate::policy::Refusal;

/// A variable can change what runs if it has one of these names, prefixes or suffixes.
const NAMES: &str = "ENV IFS HOME SHELL SHELLOPTS ZDOTDIR GLOBIGNORE EXECIGNORE POSIXLY_CORRECT \
    PS0 PS1 PS2 PS3 PS4 RANDOM SRANDOM SECONDS LINENO OPTIND HISTCMD HISTFILE MAILCHECK FCEDIT \
    NULLCMD READNULLCMD ARGV0 STTY INPUTRC TERMINFO TERMCAP HOSTALIASES VISUAL BROWSER \
    CC CXX CPP AR AS LD FC MAKE MAKEFILES VIMINIT VIMRUNTIME EXINIT MANOPT ZIPOPT UNZIP GZIP \
    GOENV GOROOT GOPROXY GOTOOLCHAIN GOCACHEPROG GOAUTH WGETRC PHPRC PATHEXT COMSPEC VIRTUAL_ENV";

const PREFIXES: &str = "LD_ DYLD_ _RLD LDR_ GLIBC_ MALLOC_ GCONV_ BASH ZSH_ GIT_ SSH_ SUDO_ XDG_ \
    PYTHON PYTEST_ PIP_ UV_ CONDA_ NODE_ NPM_ YARN_ PNPM_ COREPACK_ BUN_ DENO_ PERL RUBY GEM_ \
    BUNDLE_ PHP_ LUA_ TCL R_ JULIA_ JAVA_ _JAVA_ JDK_ DOTNET_ CORECLR_ COR_ CARGO_ RUSTC RUSTDOC \
    RUSTUP_ RUSTFMT CGO_ GCC_ CMAKE_ LESS OPENSSL_ GTK_ GIO_ QT_ RSYNC_ DOCKER_ HG";

const SUFFIXES: &str = "PATH HOME PAGER EDITOR ASKPASS SHELL COMMAND _CMD _RSH _SSH PRELOAD \
    OPTIONS OPTS FLAGS CONFIG CONFIG_FILE CONFIG_DIR _CONF WRAPPER _PLUGINS";

/// These match a prefix or a suffix above, but only set a mode or a label.
const HARMLESS: &str = "NODE_ENV NODE_NO_WARNINGS NODE_DISABLE_COLORS PYTHONUNBUFFERED \
    PYTHONDONTWRITEBYTECODE PYTHONHASHSEED PYTHONIOENCODING PYTHONUTF8 CARGO_TERM_COLOR \
    CARGO_INCREMENTAL CARGO_BUILD_JOBS CGO_ENABLED DOCKER_BUILDKIT GIT_TERMINAL_PROMPT \
    GIT_OPTIONAL_LOCKS GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_AUTHOR_DATE GIT_COMMITTER_NAME \
    GIT_COMMITTER_EMAIL GIT_COMMITTER_DATE";

/// Checks `NAME=value`, or a bare name that is to be unset or exported.
pub(super) fn check(assignment: &str) -> Result<(), Refusal> {
    let (name, value) = assignment.split_once('=').unwrap_or((assignment, ""));
    // Old versions of bash take a value that starts with `()` for a function.
    if is_variable_name(name) && !changes_what_runs(name) && !value.starts_with("()") {
        return Ok(());
    }
    let name = quote_word(name);
    let reason = format!("the variable {name} can change what runs; leave it as it is");
    Err(not_allowed(reason))
}

fn changes_what_runs(name: &str) -> bool {
    // zsh ties `path` to `PATH`, and npm reads `npm_config_*` in either case.
    let name = name.to_ascii_uppercase();
    if is_listed(HARMLESS, &name) {
        return false;
    }
    is_listed(NAMES, &name)
        || PREFIXES.split(' ').any(|prefix| name.starts_with(prefix))
        || SUFFIXES.split(' ').any(|suffix| name.ends_with(suffix))
}
