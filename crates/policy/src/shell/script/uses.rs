//! Says what a script may do to which files, for a list of protected paths.
//!
//! `files` has what a command's own words name. This adds what follows from them: what `find`
//! hands on, where a copy lands, and the files of a patch or an inline script.

use std::collections::HashSet;

use super::expansion::OUTPUT;
use super::files::{file_name, resolve};
use super::{Command, Route, Script, opened};
use crate::access::{Access, FileUse};
use crate::patch::PatchedFile;
use crate::shell::words::is_listed;

/// These read all that is in a folder which they are given.
const FOLDER_READERS: &str = "zip 7z 7za 7zz rsync scp rclone rg ag ack cp mv ditto aws gsutil \
    copy-item compress-archive";
const COPIERS: &str = "cp mv install ln rsync copy move copy-item move-item";
const EDITORS: &str = "vi vim nvim nano ed ex emacs";

/// These show nothing of a file. They make it, put it to use, or hand it to another command.
const QUIET_PROGRAMS: &str = "npx bunx virtualenv dotenv dotenvx env-cmd direnv";

/// The subcommands of git that show or store the content of a file that they are given.
const GIT_READERS: &str = "show cat-file diff add blame annotate archive hash-object";

/// With one of these, git changes no file of the working tree.
const GIT_TEXT_OR_INDEX: &str = "--cached --staged -b -B commit";

/// With one of these, `find` takes only some of what is in a folder.
const FIND_FILTERS: &str = "-path -ipath -regex -iregex -empty -mtime -mmin -atime -ctime -newer \
    -size -user -perm -lname -xtype";

/// The most bytes of folders that are put before the names of one `find` or one copy. Past that,
/// the names are not told apart, which keeps the cost linear.
const MAX_JOINED_BYTES: usize = 64 << 10;

/// How many commands are given what one command prints, which keeps the cost linear.
const MAX_TAKERS: usize = 16;

impl Script {
    /// Gives `visit` each use of a file, as long as that returns `true`.
    pub(crate) fn for_each_use(&self, mut visit: impl FnMut(FileUse) -> bool) {
        let mut takers = vec![0; self.commands.len()];
        for command in &self.commands {
            let mut uses = command.own_uses();
            let mut supplied = Vec::new();
            let (takes_operands, applies_patch) =
                (command.takes_operands(), command.applies_patch());
            for input in &command.inputs {
                let Some(&index) = input.from.last() else {
                    continue;
                };
                let index = self.behind_read(index);
                let is_operand = input.route == Route::Substitution || takes_operands;
                if takers[index] < MAX_TAKERS && (is_operand || applies_patch) {
                    takers[index] += 1;
                    let source = &self.commands[index];
                    if applies_patch {
                        command.add_patch(&source.printed_text().unwrap_or_default(), &mut uses);
                    } else {
                        supplied.extend(source.printed_paths());
                    }
                }
            }
            if !supplied.is_empty() {
                uses.extend(command.with_operands(supplied).own_uses());
            }
            if !uses.into_iter().all(&mut visit) {
                return;
            }
        }
    }

    /// The command whose lines the one at `index` puts in a variable, if it is `read`, or else that.
    fn behind_read(&self, index: usize) -> usize {
        let command = &self.commands[index];
        let input = command.inputs.first().filter(|_| command.program == "read");
        input
            .and_then(|input| input.from.last().copied())
            .unwrap_or(index)
    }
}

impl Command {
    fn has(&self, words: &str) -> bool {
        self.arguments.iter().any(|word| is_listed(words, word))
    }

    fn has_letter(&self, letters: &[char]) -> bool {
        let is_cluster = |word: &&String| word.starts_with('-') && !word.starts_with("--");
        let mut clusters = self.arguments.iter().filter(is_cluster);
        clusters.any(|word| word.contains(letters))
    }

    /// The arguments that are no options.
    fn operands(&self) -> Vec<&str> {
        let words = self.arguments.iter().map(String::as_str);
        words.filter(|word| !word.starts_with('-')).collect()
    }

    /// The arguments that come after `marker`.
    fn words_after(&self, marker: &str) -> Vec<&str> {
        let words = self.arguments.iter().map(String::as_str);
        words.skip_while(|word| *word != marker).skip(1).collect()
    }

    /// The values of these options, where each is a word of its own.
    fn values_of(&self, options: &str) -> Vec<&str> {
        let pairs = self.arguments.windows(2);
        let named = pairs.filter(|pair| is_listed(options, &pair[0]));
        named.map(|pair| pair[1].as_str()).collect()
    }

    /// Whether what is piped to it becomes its operands.
    fn takes_operands(&self) -> bool {
        self.is_under_xargs() || self.has("{}")
    }

    /// The command with `paths` in the place of the first word that is filled in later.
    fn with_operands(&self, mut paths: Vec<String>) -> Self {
        let mut arguments = Vec::new();
        for word in &self.arguments {
            if word == "{}" || word == OUTPUT {
                arguments.append(&mut paths);
            } else {
                arguments.push(word.clone());
            }
        }
        if self.is_under_xargs() {
            arguments.append(&mut paths);
        }
        Self {
            program: self.program.clone(),
            arguments,
            folder: self.folder.clone(),
            ..Self::default()
        }
    }

    /// The paths that it prints, as paths or globs.
    fn printed_paths(&self) -> Vec<String> {
        match self.program.as_str() {
            "find" | "gfind" => self.found_paths(),
            "pwd" => vec![".".into()],
            "dirname" => self
                .operands()
                .iter()
                .map(|path| format!("{path}/.."))
                .collect(),
            "echo" | "realpath" | "readlink" => self.arguments.clone(),
            "ls" => {
                let mut operands = self.operands();
                if operands.is_empty() {
                    operands.push(".");
                }
                let listed = |word: &str| {
                    if word.contains('*') {
                        word.into()
                    } else {
                        format!("{word}/*")
                    }
                };
                operands.into_iter().map(listed).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Globs for what this `find` finds.
    fn found_paths(&self) -> Vec<String> {
        let words = self.arguments.iter().map(String::as_str);
        let mut folders: Vec<&str> = words
            .skip_while(|word| is_listed("-H -L -P", word))
            .take_while(|word| !word.starts_with(['-', '(', '!']))
            .collect();
        if folders.is_empty() {
            folders.push(".");
        }
        let mut names = Vec::new();
        for (index, pair) in self.arguments.windows(2).enumerate() {
            let is_negated = index > 0 && is_listed("! -not", &self.arguments[index - 1]);
            let is_pruned = self
                .arguments
                .get(index + 2)
                .is_some_and(|next| next == "-prune");
            if is_listed("-name -iname", &pair[0]) && !is_negated && !is_pruned {
                names.push(pair[1].as_str());
            }
        }
        let is_filtered = self.has(FIND_FILTERS) || self.has("-name -iname");
        let folder_bytes: usize = folders.iter().map(|folder| folder.len() + 1).sum();
        if (names.is_empty() && is_filtered) || folder_bytes * names.len() > MAX_JOINED_BYTES {
            names = vec!["?*"];
        }
        let mut paths = Vec::new();
        for folder in folders {
            if names.is_empty() {
                paths.push(folder.into());
            }
            paths.extend(names.iter().map(|name| format!("{folder}/**/{name}")));
        }
        paths
    }

    fn own_uses(&self) -> Vec<FileUse> {
        let mut uses = Vec::new();
        let files = self.files();
        let is_whole = self.reads_folders();
        let mut add = |path: &str, access, is_whole| {
            for path in alternatives(path) {
                uses.push(FileUse {
                    is_whole,
                    ..FileUse::new(resolve(&self.folder, path), access)
                });
            }
        };
        let changes_what_it_reads = is_listed(EDITORS, &self.program)
            || is_listed("mv move move-item", &self.program)
            || (is_listed("awk gawk", &self.program) && self.has("inplace"));
        for path in self.shown_files(&files.read) {
            add(path, Access::Read, is_whole);
            if changes_what_it_reads {
                add(path, Access::Write, is_whole);
            }
        }
        for path in &files.written {
            add(path, Access::Write, false);
        }
        for path in &files.deleted {
            add(path, Access::Delete, true);
        }
        match self.program.as_str() {
            "find" | "gfind" if self.has("-delete") => {
                for path in self.found_paths() {
                    add(&path, Access::Delete, true);
                }
            }
            "rg" => {
                let globs = self.values_of("-g --glob --iglob");
                for glob in globs.iter().filter(|glob| !glob.starts_with('!')) {
                    add(glob, Access::Read, false);
                }
            }
            "tar" | "unzip" if !is_whole => {
                for folder in self.values_of("-C --directory -d") {
                    add(folder, Access::Write, false);
                }
            }
            "rsync" if self.arguments.iter().any(|word| word.starts_with("--del")) => {
                for folder in &files.written {
                    add(&format!("{folder}/?*"), Access::Delete, false);
                }
            }
            "trash" | "trash-put" | "rimraf" => {
                for path in self.operands() {
                    add(path, Access::Delete, true);
                }
            }
            "truncate" => {
                for path in &files.written {
                    add(path, Access::Delete, false);
                }
            }
            "git" if self.has("rm mv checkout restore") && !self.has(GIT_TEXT_OR_INDEX) => {
                for path in &files.read {
                    add(path, Access::Write, false);
                }
            }
            _ => {}
        }
        if is_listed(COPIERS, &self.program)
            && let Some(target) = files.written.first()
            && target.len() * files.read.len() <= MAX_JOINED_BYTES
        {
            // The target may be a folder, in which each copy keeps its name.
            for source in &files.read {
                let name = file_name(source.trim_end_matches('/'));
                add(&format!("{target}/{name}"), Access::Write, name != ".");
            }
            if let ([source], "cp") = (&files.read[..], self.program.as_str()) {
                for copy in uses.iter_mut().filter(|each| each.access == Access::Write) {
                    copy.copy_of = Some(resolve(&self.folder, source));
                }
            }
        }
        for mut opened in opened::files(self.code.as_deref().unwrap_or_default()) {
            opened.path = resolve(&self.folder, &opened.path);
            uses.push(opened);
        }
        uses.extend(self.patched_files());
        uses
    }

    /// Those of the files that it may `read` whose content it would show or pass on.
    fn shown_files<'a>(&'a self, read: &[&'a str]) -> Vec<&'a str> {
        if self.program == "git" {
            if self.has("grep") {
                return self.words_after("--");
            }
            if self.has("log") && self.has("-p --patch") {
                return self.operands();
            }
            // A file of a commit is written `HEAD:path`.
            let paths = read.iter().filter_map(|word| word.rsplit(':').next());
            let shows = self.has(GIT_READERS) && !self.has("--stat --name-only --name-status");
            return paths.filter(|_| shows).collect();
        }
        let makes_environment = !self.is_known() && self.has("venv virtualenv");
        let shows_certificate = self.program == "openssl" && self.has("x509 verify");
        if makes_environment || shows_certificate || is_listed(QUIET_PROGRAMS, &self.program) {
            return Vec::new();
        }
        let mut shown = read.to_vec();
        if self.program == "zip" {
            let excluded: HashSet<&str> = self.words_after("-x").into_iter().collect();
            shown.retain(|path| !excluded.contains(path));
        }
        // After these, the filter is not the first operand.
        if is_listed("jq yq", &self.program)
            && self.has("--arg --argjson e eval eval-all")
            && let Some(filter) = shown.iter().position(|word| word.starts_with('.'))
        {
            shown.remove(filter);
        }
        shown
    }

    fn reads_folders(&self) -> bool {
        match self.program.as_str() {
            "grep" | "egrep" | "fgrep" => self.has_letter(&['r', 'R']) || self.has("--recursive"),
            "tar" => {
                let first = self.arguments.first().filter(|word| !word.starts_with('-'));
                first.is_some_and(|letters| letters.contains('c'))
                    || self.has_letter(&['c'])
                    || self.has("--create")
            }
            program => is_listed(FOLDER_READERS, program),
        }
    }

    fn applies_patch(&self) -> bool {
        is_listed("apply_patch applypatch patch", &self.program)
            || (self.program == "git" && self.has("apply am"))
    }

    /// The files of a patch that it is given, and applies.
    pub(crate) fn patched_files(&self) -> Vec<FileUse> {
        let mut uses = Vec::new();
        if self.applies_patch() {
            for text in self
                .arguments
                .iter()
                .map(String::as_str)
                .chain(self.given_text())
            {
                self.add_patch(text, &mut uses);
            }
        }
        uses
    }

    fn add_patch(&self, text: &str, uses: &mut Vec<FileUse>) {
        for file in PatchedFile::in_patch(text) {
            let path = resolve(&self.folder, file.path);
            uses.push(FileUse::new(path, Access::of_patch(file)));
        }
    }
}

/// The paths that a word may stand for. A loop's variable has all of its values, with spaces
/// between them.
fn alternatives(word: &str) -> Vec<&str> {
    if matches!(word, "" | "-") {
        return Vec::new();
    }
    let mut paths = vec![word];
    if word.contains(' ') && word.split(' ').all(|part| part.contains(['/', '.', '~'])) {
        paths.extend(word.split(' '));
    }
    paths
}
