//! Says what a tool does to which files, from its name and those of its arguments.

use atrx_source::words::head;

use crate::access::{Access, FileUse};
use crate::arguments::{Argument, Meaning, plain_name};
use crate::call_reading::CallReading;
use crate::patch::PatchedFile;
use crate::paths;
use crate::shell::{self, Script, is_listed};
use crate::wildcard;

/// Words in the name of a tool that say what it does to its paths.
const WRITING_TOOLS: &str = "write edit create replace patch append insert save update put";
const READING_TOOLS: &str = "read get view search grep upload send";
const MOVING_TOOLS: &str = "move rename mv";
const COPYING_TOOLS: &str = "copy cp link symlink";
const DELETING_TOOLS: &str = "delete remove rm rmdir unlink trash";
const CONTENT_SEARCHES: &str = "grep rg ripgrep content";

/// The `pattern` of these is a glob, and not a text to search for.
const NAME_SEARCHES: &str = "glob find files";

/// Names of arguments, as [`plain_name`] gives them.
const GLOB_NAMES: &str = "glob include includepattern globpattern filepattern fileglob";
const FOLDER_NAMES: &str = "cwd workdir workingdir workingdirectory dirpath directory dir";
const SOURCE_NAMES: &str = "from location resource";
const TARGET_NAMES: &str = "to dst target output out newpath newname";
const PATCH_NAMES: &str = "patch diff input patchtext unifieddiff";

/// No longer key is among those names.
const MAX_KEY_CHARS: usize = 32;

/// How many bytes the brace lists of one glob may expand to, for each byte of it.
const MAX_BRACE_GROWTH: usize = 64;

impl CallReading<'_> {
    /// The folder in which the tool says that it runs its commands, or searches.
    pub(crate) fn own_folder(&self, names: &str) -> Option<&str> {
        let is_folder = |each: &&Argument| {
            let name = plain_name(&each.key);
            is_listed(FOLDER_NAMES, &name) || is_listed(names, &name)
        };
        let folder = self.arguments.iter().find(is_folder)?.strings.first()?;
        (!folder.is_empty()).then_some(folder)
    }

    /// The files of the patch in `text`, if `argument` holds a patch that is to be applied. The
    /// content of a file may be a patch too, and is only text.
    fn patched_files<'t>(&self, argument: &Argument, text: &'t str) -> Vec<PatchedFile<'t>> {
        let name = &plain_name(head(&argument.key, MAX_KEY_CHARS));
        let is_patch =
            name.is_empty() || is_listed(PATCH_NAMES, name) || self.tool_is_named("patch diff");
        if matches!(argument.meaning, Meaning::Path | Meaning::Destination) {
            Vec::new()
        } else if is_patch && !argument.is_command() {
            PatchedFile::in_patch(text)
        } else if argument.meaning == Meaning::NewText || name.starts_with("old") {
            Vec::new()
        } else {
            PatchedFile::in_envelope(text)
        }
    }

    /// Each string that is a patch, or a command that applies one, with the index of its argument
    /// and the files that the patch names.
    pub(crate) fn patches(&self) -> Vec<(usize, &str, Vec<String>)> {
        let mut patches = Vec::new();
        for (index, argument) in self.arguments.iter().enumerate() {
            for text in argument.strings.iter().filter(|text| text.contains('\n')) {
                let files = self.patched_files(argument, text);
                let mut paths: Vec<String> = files.iter().map(|file| file.path.into()).collect();
                if paths.is_empty()
                    && argument.is_command()
                    && !PatchedFile::in_patch(text).is_empty()
                {
                    for command in Script::read(text).commands {
                        paths.extend(command.patched_files().into_iter().map(|file| file.path));
                    }
                }
                if !paths.is_empty() {
                    patches.push((index, text.as_str(), paths));
                }
            }
        }
        patches
    }

    /// Gives `visit` each use of a file but those of commands, with the index of its argument.
    pub(crate) fn for_each_use(&self, mut visit: impl FnMut(usize, FileUse)) {
        let tool = Tool::of(self);
        for (index, argument) in self.arguments.iter().enumerate() {
            let name = plain_name(head(&argument.key, MAX_KEY_CHARS));
            if name.starts_with("exclude") || name.starts_with("ignore") {
                continue;
            }
            for text in &argument.strings {
                let mut uses = tool.uses(&name, argument.meaning, text);
                if text.contains('\n') {
                    for file in self.patched_files(argument, text) {
                        uses.push(FileUse::new(file.path, Access::of_patch(file)));
                    }
                }
                for file_use in uses {
                    visit(index, file_use);
                }
            }
        }
    }
}

/// What is known of the tool as a whole.
struct Tool<'a> {
    /// What it does to a path that is not named as a target.
    accesses: &'static [Access],
    /// It takes a path from one place to another.
    has_target: bool,
    searches_content: bool,
    searches_names: bool,
    runs_commands: bool,
    /// Where its globs start.
    folder: Option<&'a str>,
}

impl<'a> Tool<'a> {
    fn of(reading: &'a CallReading<'_>) -> Self {
        let has = |meaning| reading.arguments.iter().any(|each| each.meaning == meaning);
        // An editor may take what it is to do as its `command`.
        let is_viewing = reading.arguments.iter().any(|each| {
            each.is_command() && matches!(&each.strings[..], [only] if is_listed("view read", only))
        });
        let searches_content = reading.tool_is_named(CONTENT_SEARCHES);
        let is_given_text = has(Meaning::NewText) && !reading.tool_is_named(READING_TOOLS);
        let accesses: &[Access] = if reading.tool_is_named(DELETING_TOOLS) {
            &[Access::Delete]
        } else if reading.tool_is_named(MOVING_TOOLS) {
            &[Access::Read, Access::Write]
        } else if !is_viewing && (reading.tool_is_named(WRITING_TOOLS) || is_given_text) {
            &[Access::Write]
        } else {
            &[Access::Read]
        };
        Self {
            accesses,
            has_target: reading.tool_is_named(MOVING_TOOLS) || reading.tool_is_named(COPYING_TOOLS),
            searches_content,
            searches_names: !searches_content && reading.tool_is_named(NAME_SEARCHES),
            runs_commands: has(Meaning::Command),
            folder: reading.own_folder("path targetdirectory"),
        }
    }

    /// The uses that one string stands for, under an argument of this plain `name`.
    fn uses(&self, name: &str, meaning: Meaning, text: &str) -> Vec<FileUse> {
        if is_listed(GLOB_NAMES, name) || (name == "pattern" && self.searches_names) {
            return self.searched(text);
        }
        let is_target = self.has_target && is_listed(TARGET_NAMES, name);
        let accesses = match meaning {
            Meaning::Code => return shell::opened_files(text),
            _ if is_target => &[Access::Write],
            Meaning::Destination => &[Access::Write],
            // A command may run in any folder. What it does there is checked.
            Meaning::Path if self.runs_commands && is_listed(FOLDER_NAMES, name) => &[][..],
            Meaning::Path if name.contains("attachment") => &[Access::Read],
            Meaning::Path => self.accesses,
            Meaning::Url if paths::is_file_url(text.trim()) => self.accesses,
            Meaning::Other if is_listed(SOURCE_NAMES, name) || name == "target" => self.accesses,
            Meaning::Other if name.is_empty() && !text.contains(char::is_whitespace) => {
                self.accesses
            }
            _ => &[],
        };
        // Some tools trim or unquote a path.
        let path = text.trim().trim_matches(['"', '\'']);
        if path.is_empty() || (path.contains("://") && !paths::is_file_url(path)) {
            return Vec::new();
        }
        let to_use = |&access| FileUse {
            is_whole: self.searches_content || self.has_target || access == Access::Delete,
            ..FileUse::new(path, access)
        };
        let mut uses: Vec<FileUse> = accesses.iter().map(to_use).collect();
        if is_target || meaning == Meaning::Destination {
            for target in &mut uses {
                target.is_whole = false;
            }
        }
        uses
    }

    /// What a search reads. One string may have several globs, and `!` leaves files out.
    fn searched(&self, globs: &str) -> Vec<FileUse> {
        let mut budget = MAX_BRACE_GROWTH * globs.len();
        let expanded = wildcard::expand_braces(globs, |_| true, &mut budget);
        // Without the braces, each choice is still seen as a glob of its own.
        let expanded = expanded.unwrap_or_else(|| vec![globs.replace(['{', '}'], ",")]);
        let mut uses = Vec::new();
        for glob in expanded.iter().flat_map(|each| each.split([' ', ','])) {
            // A list of all hidden files shows no more than `ls -a` does.
            let lists_hidden = self.searches_names && (glob == ".*" || glob.ends_with("/.*"));
            if !glob.is_empty() && !glob.starts_with('!') && !lists_hidden {
                let folder = self
                    .folder
                    .filter(|folder| folder.len() <= paths::MAX_BYTES);
                let path = shell::resolve(folder.unwrap_or_default(), glob);
                uses.push(FileUse {
                    matches_hidden: true,
                    ..FileUse::new(path, Access::Read)
                });
            }
        }
        uses
    }
}
