//! The files that agents load or run, by where their clients look for them.

use std::path::Path;
use std::sync::LazyLock;

use globset::{GlobBuilder, GlobSet};

use crate::file_name::unpacked_name;

/// What a client takes a file for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum AgentFile {
    /// It makes a skill or a plugin of the folder this many levels above it. An agent may be told
    /// to read or run any file there.
    Manifest { levels: usize },
    /// Servers, hooks and other settings.
    Settings,
    /// Settings whose servers may stand at the top, with no key around them.
    Servers,
    /// Instructions, a script, or an archive of those.
    Document,
}

use AgentFile::{Document, Manifest, Servers, Settings};

/// The ends of paths, in lower case. The first row that matches counts.
#[rustfmt::skip]
const FILES: &[(AgentFile, &str)] = &[
    // Skills, plugins and extensions.
    (Manifest { levels: 1 }, "skill.md"),
    (Manifest { levels: 1 }, "{gemini,qwen}-extension.json"),
    (Manifest { levels: 2 }, ".{claude,codex,cursor}-plugin/{plugin,marketplace}.json"),
    (Manifest { levels: 3 }, ".github/plugin/{plugin,marketplace}.json"),
    // Hooks make a plugin of any folder but a client's own.
    (Settings, ".{claude,codex,cursor,gemini,qwen,copilot,github}/hooks/hooks.json"),
    (Manifest { levels: 2 }, "hooks/hooks.json"),
    (Document, "*.{skill,mcpb,dxt}"),
    // Settings.
    (Servers, ".{mcp,lsp}.json"),
    (Settings, "{mcp,hooks,opencode}.{json,jsonc}"),
    (Settings, "{mcp_config,mcp-config,mcp_settings,cline_mcp_settings}.json"),
    (Settings, "{.claude,claude_desktop_config,managed-settings,managed-mcp}.json"),
    (Settings, ".{claude,gemini,qwen,vscode,zed,copilot}/settings{,.local}.json"),
    (Settings, "{code/user,.config/zed,.github/copilot}/settings{,.local}.json"),
    (Settings, ".{github,copilot}/hooks/*.json"),
    (Settings, ".cursor/{cli,cli-config,environment}.json"),
    (Settings, ".codex/{,*.}config.toml"),
    (Settings, ".vscode/tasks.json"),
    // Standing instructions.
    (Document, "{agents,agent,claude,gemini,qwen}{,.local,.override}.md"),
    (Document, "{copilot-instructions,global_rules}.md"),
    (Document, "*.{instructions,prompt,agent,chatmode}.md"),
    (Document, "*.mdc"),
    (Document, ".{cursorrules,windsurfrules,clinerules,roorules,roomodes,goosehints,rules}"),
    // A plugin may have no manifest.
    (Document, "{commands,commands/*,agents,output-styles}/*.md"),
    // What Git runs when an agent commits, pulls or pushes. Its samples have other names.
    (Document, ".git/hooks/{pre,post}-{commit,checkout,merge,merge-commit,push,rebase,rewrite}"),
    (Document, ".git/hooks/{,prepare-}commit-msg"),
    // The folders of each client.
    (Document, ".claude/{commands,agents,rules,skills,hooks,scripts,output-styles}/**"),
    (Document, ".{agents,codex}/{prompts,agents,rules,skills,hooks,workflows}/**"),
    (Document, ".{gemini,qwen}/{commands,agents,skills,hooks}/**"),
    (Document, ".gemini/system.md"),
    (Document, ".{github,copilot}/{instructions,prompts,agents,chatmodes,skills,hooks}/**"),
    (Document, ".cursor/{rules,commands,agents,skills,hooks}/**"),
    (Document, ".windsurf/{rules,workflows,skills,hooks}/**"),
    (Document, "{.clinerules,.roo/rules*,.roo/commands,.kilocode/rules*}/**"),
    (Document, "{.kiro/steering,.kiro/hooks,.continue/rules,.amazonq/rules}/**"),
    (Document, "{.opencode,.config/opencode}/{agent,command,mode,plugin,skill,tool}{,s}/**"),
];

static GLOBS: LazyLock<GlobSet> = LazyLock::new(|| {
    let globs = FILES.iter().map(|(_, end)| {
        GlobBuilder::new(&format!("**/{end}"))
            .literal_separator(true)
            .empty_alternates(true)
            .build()
            .expect("a fixed pattern")
    });
    GlobSet::new(globs).expect("fixed patterns")
});

impl AgentFile {
    /// What the file at `path` is. Letter case is ignored, as it is by many file systems.
    pub(crate) fn at(path: &Path) -> Option<Self> {
        let path = path.with_file_name(unpacked_name(path));
        let rows = GLOBS.matches(path.to_string_lossy().to_lowercase());
        Some(FILES[*rows.first()?].0)
    }

    /// The folder of the skill or plugin whose manifest is at `path`, if that is one.
    pub(crate) fn folder_marked_by(self, path: &Path) -> Option<&Path> {
        match self {
            Manifest { levels } => path.ancestors().nth(levels),
            _ => None,
        }
    }
}
