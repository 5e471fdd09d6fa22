//! The names that coding agents give one tool.
//!
//! | agent | the MCP tool `a.b-c` of the server `notes` | a long name |
//! |---|---|---|
//! | Claude Code | `mcp__notes__a_b-c` | |
//! | Codex | `mcp__notes__a_b_c` | is cut, and ends in a hash |
//! | Copilot CLI | `notes-a.b-c` or `notes-a-b-c` | |
//! | Gemini CLI | `mcp_notes_a.b-c` | has `...` for its middle |
//! | Cursor | `MCP:a.b-c` | |

/// Each row has the names of one tool that the agents have of their own. A patch both writes and
/// edits, so it is in two rows.
const OWN_TOOLS: [&str; 7] = [
    "Bash bash PowerShell powershell Shell shell shell_command exec_command local_shell \
        run_shell_command",
    "Read view read_file",
    "Write create write_file apply_patch",
    "Edit MultiEdit edit replace apply_patch",
    "Grep grep rg grep_search search_file_content",
    "Glob glob",
    "WebFetch web_fetch",
];

/// The lengths to which the models' APIs limit a name. One that is so long may have been cut.
const NAME_LIMITS: [usize; 2] = [64, 128];

/// Codex ends a name with `_` and so many hex digits if it is cut, or the same as another.
const HASH_DIGITS: usize = 12;

/// Of a long name, Gemini CLI keeps so many characters at each end.
const KEPT_AT_EACH_END: usize = 30;

/// One way to take a name for that of a tool.
#[derive(Clone, Copy)]
struct Reading<'a> {
    server: Server<'a>,
    tool: &'a str,
}

/// What a name says of its tool's server.
#[derive(Clone, Copy)]
enum Server<'a> {
    /// The name is the tool's own.
    Absent,
    /// There is one, but Cursor doesn't say which.
    Unnamed,
    Named(&'a str),
}

/// Whether a policy's `tools` that lists the name `listed` covers a call by the name `called`.
///
/// `tools` narrows a restriction, so a name that can be read in several ways is covered if any of
/// them is.
pub fn covers_tool(listed: &str, called: &str) -> bool {
    let has = |row: &str, name| row.split_ascii_whitespace().any(|item| item == name);
    if OWN_TOOLS
        .iter()
        .any(|row| has(row, listed) && has(row, called))
    {
        return true;
    }
    let may_be_cut = NAME_LIMITS.contains(&called.len());
    let kept_end = end_of_shortened(called);
    readings(listed).any(|wanted| {
        if kept_end.is_some_and(|end| may_end_in(wanted.tool, end)) {
            return true;
        }
        readings(called).any(|found| {
            covers_server(wanted.server, found.server)
                && is_same_tool(wanted.tool, found, may_be_cut)
        })
    })
}

/// The tool's own part of `name`, where the name leaves no doubt of it.
pub(crate) fn without_server(name: &str) -> &str {
    match name.strip_prefix("mcp__") {
        Some(rest) => rest.rsplit("__").next().unwrap_or(name),
        None => name.strip_prefix("MCP:").unwrap_or(name),
    }
}

/// How Claude Code and Codex would spell `name`, if it is `mcp__server__tool`. A `*` is kept.
///
/// These are for an allow-list, so a spelling that could move the end of the server's name is left
/// out.
pub(crate) fn sanitized_spellings(name: &str) -> Vec<String> {
    let parts = name.strip_prefix("mcp__");
    let Some((server, tool)) = parts.and_then(|rest| rest.split_once("__")) else {
        return Vec::new();
    };
    let mut spellings = Vec::new();
    for kept in ["*-", "*"] {
        let sanitize = |part: &str| -> String {
            let spell = |c| if kept.contains(c) { c } else { fold(c) };
            part.chars().map(spell).collect()
        };
        let new_server = sanitize(server);
        let is_blurred = new_server.contains('*') || format!("{new_server}_").contains("__");
        if new_server == server || !is_blurred {
            spellings.push(format!("mcp__{new_server}__{}", sanitize(tool)));
        }
    }
    spellings
}

/// The name as it stands, and split at each place where a server's name could end.
fn readings(name: &str) -> impl Iterator<Item = Reading<'_>> {
    let (rest, separator) = if let Some(rest) = name.strip_prefix("mcp__") {
        (rest, "__")
    } else if let Some(rest) = name.strip_prefix("mcp_") {
        (rest, "_")
    } else if name.starts_with("MCP:") {
        ("", "")
    } else {
        (name, "-")
    };
    let (server, tool) = match name.strip_prefix("MCP:") {
        Some(tool) => (Server::Unnamed, tool),
        None => (Server::Absent, name),
    };
    let splits = rest.char_indices().filter_map(move |(offset, _)| {
        let (server, after) = rest.split_at(offset);
        Some(Reading {
            server: Server::Named(server),
            tool: after.strip_prefix(separator)?,
        })
    });
    std::iter::once(Reading { server, tool }).chain(splits)
}

fn covers_server(wanted: Server, found: Server) -> bool {
    match (wanted, found) {
        (Server::Absent, _) => true,
        (_, Server::Absent) => false,
        (Server::Unnamed, _) | (_, Server::Unnamed) => true,
        (Server::Named(wanted), Server::Named(found)) => {
            is_alike(wanted, found) || is_alike(wanted, without_hash(found))
        }
    }
}

fn is_same_tool(wanted: &str, found: Reading, may_be_cut: bool) -> bool {
    if is_alike(wanted, found.tool) {
        return true;
    }
    // An agent changes a name only when it puts a server's in front.
    if matches!(found.server, Server::Absent) {
        return false;
    }
    let start = without_hash(found.tool);
    if may_be_cut {
        return folded(wanted).take(start.len()).eq(folded(start));
    }
    is_alike(wanted, start)
}

fn without_hash(name: &str) -> &str {
    let split = name.split_at_checked(name.len().saturating_sub(HASH_DIGITS));
    match split {
        Some((start, hash)) if hash.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
            start.strip_suffix('_').unwrap_or(name)
        }
        _ => name,
    }
}

/// What is left of the end of a name, if Gemini CLI has shortened it.
fn end_of_shortened(name: &str) -> Option<&str> {
    let end = name.get(KEPT_AT_EACH_END..)?.strip_prefix("...")?;
    (name.starts_with("mcp_") && end.len() == KEPT_AT_EACH_END).then_some(end)
}

/// Whether the name of `tool`, with any server's in front, could end in `end`.
fn may_end_in(tool: &str, end: &str) -> bool {
    let backwards = folded(tool).rev().chain(['_']);
    backwards.zip(folded(end).rev()).all(|(a, b)| a == b)
}

fn is_alike(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

fn folded(name: &str) -> impl DoubleEndedIterator<Item = char> {
    name.chars().map(fold)
}

/// Agents differ on which characters they replace, and with what, but all keep letters and digits.
fn fold(c: char) -> char {
    if c.is_ascii_alphanumeric() { c } else { '_' }
}
