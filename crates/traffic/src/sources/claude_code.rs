//! Claude Code's transcripts and `stream-json` output: `tool_use` and `tool_result` blocks in
//! messages.

use atrx_engine::EventKind;

use super::search::{Search, Taken};
use super::transcript::{Transcript, calls, is_spoken, name_tool, response};
use super::unclaimed;
use crate::json::Value;
use crate::message::{Context, Part, RecordKind, Role};

/// Where a record keeps a tool's own output, of which the model may have seen only some.
const RAW_RESULT: &[&str] = &["toolUseResult", "tool_use_result"];

pub(super) fn read<'a>(
    object: Value<'a>,
    context: &Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    let kind = object.label(&["type"]).unwrap_or_default();
    let is_turn = is_turn(object, &kind);
    let is_block = match Block::of(object) {
        Block::Call => object.has(&["input"]) && object.has(&["name"]),
        Block::Result => object.has(&["tool_use_id"]) && object.has(&["content"]),
        Block::Speech => false,
    };
    if !is_turn && !is_block && !is_note(object, &kind) {
        return None;
    }
    // Progress records repeat a sub-agent's earlier messages.
    let is_echo = kind == "progress" || search.locator.path.contains(".data.");
    let record_kind = if is_echo {
        RecordKind::Echo
    } else if is_block {
        RecordKind::HISTORY
    } else {
        RecordKind::of("transcript")
    };
    let context = Context {
        record_kind: Some(record_kind),
        ..context.clone()
    };
    let blocks = if is_turn {
        blocks(object).collect()
    } else {
        Vec::new()
    };
    // Another agent's blocks in this envelope are left to the search.
    let is_foreign =
        |&block: &Value<'_>| Block::of(block) == Block::Speech && unclaimed::is_like_traffic(block);
    if blocks.iter().any(is_foreign) {
        return None;
    }
    Transcript::emit(object, search, |out| {
        if is_turn {
            read_turn(object, blocks, &context, out);
        } else if is_block {
            read_block(object, &context, None, out);
        } else {
            read_note(object, &context, out);
        }
    });
    Some(Taken::All)
}

fn is_turn(record: Value<'_>, kind: &str) -> bool {
    let is_of_speaker =
        matches!(kind, "user" | "assistant") || (kind.is_empty() && record.has(&["parentUuid"]));
    is_of_speaker
        && (record.has(RAW_RESULT)
            || record
                .all("message")
                .any(|message| message.get("content").is_some()))
}

#[derive(PartialEq)]
enum Block {
    Call,
    Result,
    Speech,
}

impl Block {
    /// The ending covers `mcp_tool_use`, `server_tool_use`, `web_search_tool_result` and their
    /// like.
    fn of(block: Value<'_>) -> Self {
        match block.label(&["type"]) {
            Some(kind) if kind.ends_with("tool_use") => Self::Call,
            Some(kind) if kind.ends_with("tool_result") => Self::Result,
            None if block.get("tool_use_id").is_some() => Self::Result,
            _ => Self::Speech,
        }
    }
}

fn blocks(turn: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let contents = turn
        .all("message")
        .flat_map(|message| message.all("content"));
    contents.flat_map(Value::items_or_self)
}

/// Reads what background tasks reported, which the client hands over as if the user had typed it.
/// Returns the other `texts`.
fn read_notifications<'a>(
    texts: Vec<Value<'a>>,
    is_marked: bool,
    outer: &Context<'a>,
    out: &mut Transcript<'a>,
) -> Vec<Value<'a>> {
    let (reports, own): (Vec<_>, _) = texts
        .into_iter()
        .partition(|&text| is_marked || raw_text(text).starts_with("<task-notification>"));
    for report in reports {
        out.claim([report]);
        let id = raw_text(report)
            .split_once("<tool-use-id>")
            .and_then(|(_, rest)| Some(rest.split_once('<')?.0));
        // It is written when it is queued, and again when it is delivered.
        let context = Context {
            call_id: id.map(Into::into),
            record_kind: Some(RecordKind::HISTORY),
            ..outer.clone()
        };
        out.add(
            Role::Response,
            &context,
            response([report]).into_iter().collect(),
        );
    }
    own
}

fn read_turn<'a>(
    record: Value<'a>,
    blocks: Vec<Value<'a>>,
    context: &Context<'a>,
    out: &mut Transcript<'a>,
) {
    let (speech, traffic): (Vec<_>, Vec<_>) = blocks
        .into_iter()
        .partition(|&block| Block::of(block) == Block::Speech);
    // Any other block, such as a document, is stray text.
    let speech: Vec<_> = speech
        .into_iter()
        .filter(|&block| is_spoken(block))
        .collect();
    let role = record
        .get("message")
        .and_then(|message| message.label(&["role"]));
    let is_model = role
        .or_else(|| record.label(&["type"]))
        .is_some_and(|role| role == "assistant");
    if is_model {
        out.add_speech(EventKind::LlmOutput, context, speech);
    } else {
        let mut own = read_notifications(speech, is_notification(record), context, out);
        if is_expansion(record, &own) {
            out.add_loaded(context, own.drain(..));
        }
        out.add_speech(EventKind::LlmInput, context, own);
    }
    // The raw output goes in one message with its block, so that a rule that matches both is
    // reported once.
    let structured = record
        .all("mcpMeta")
        .flat_map(|meta| meta.pick(&["structuredContent", "_meta"]));
    let raw: Vec<_> = record.pick(RAW_RESULT).chain(structured).collect();
    out.claim(raw.iter().copied());
    let mut raw = response(raw);
    let owner = raw.as_ref().and_then(|raw| owner_of(raw, &traffic));
    for (index, &block) in traffic.iter().enumerate() {
        let own_raw = if owner == Some(index) {
            raw.take()
        } else {
            None
        };
        read_block(block, context, own_raw, out);
    }
    out.add(Role::Response, context, raw.into_iter().collect());
}

/// Whether the `texts` of a user's turn are a skill or a command that the client expanded, and not
/// one of the client's own notices.
fn is_expansion(turn: Value<'_>, texts: &[Value<'_>]) -> bool {
    const NOTICES: [&str; 3] = ["<system-reminder>", "<local-command-caveat>", "Caveat: "];
    let is_notice = |&text: &Value<'_>| {
        NOTICES
            .iter()
            .any(|start| raw_text(text).starts_with(start))
    };
    let is_meta = turn.get("isMeta").is_some_and(|flag| flag.raw() == "true");
    is_meta && (turn.at("sourceToolUseID").is_some() || !texts.iter().any(is_notice))
}

/// A string or a block's text, as it is written.
fn raw_text(block: Value<'_>) -> &str {
    block.get("text").unwrap_or(block).raw()
}

/// Which result a record's raw output belongs to: the one that it repeats, or else the first.
fn owner_of(raw: &Part<'_>, blocks: &[Value<'_>]) -> Option<usize> {
    // Each comparison reads the whole raw output, so their number is bounded.
    const MAX_COMPARED: usize = 32;
    let results = || (0..blocks.len()).filter(|&index| Block::of(blocks[index]) == Block::Result);
    let is_repeated = |&index: &usize| {
        response(blocks[index].all("content"))
            .is_some_and(|shown| raw.text().contains(shown.text()))
    };
    results()
        .skip(1)
        .take(MAX_COMPARED)
        .find(is_repeated)
        .or_else(|| results().next())
}

fn read_block<'a>(
    block: Value<'a>,
    context: &Context<'a>,
    raw: Option<Part<'a>>,
    out: &mut Transcript<'a>,
) {
    let mut context = Context {
        call_id: block.label(&["tool_use_id", "id"]),
        ..context.clone()
    };
    context.server = block.label(&["server_name"]).or(context.server);
    let name = name_tool(block.get("name"), &mut context);
    if Block::of(block) == Block::Call {
        out.claim(block.all("input"));
        out.add(
            Role::Request,
            &context,
            calls(block, name, block.all("input"), Part::call),
        );
        return;
    }
    out.claim([block]);
    let payload = block.members().filter(|(key, _)| {
        !matches!(
            &**key,
            "type" | "tool_use_id" | "id" | "name" | "server_name" | "is_error" | "cache_control"
        )
    });
    let shown = response(payload.map(|(_, value)| value));
    let shown = shown.unwrap_or_else(|| Part::response(block, ""));
    out.add(
        Role::Response,
        &context,
        std::iter::once(shown).chain(raw).collect(),
    );
}

/// Whether this is one of the records between turns. One that wraps a sub-agent's turn is left to
/// the search.
fn is_note(record: Value<'_>, kind: &str) -> bool {
    match kind {
        "summary" => record.has(&["leafUuid"]),
        "file-history-snapshot" => record.has(&["snapshot"]),
        "attachment" => record.has(&["attachment"]) && record.has(&["sessionId", "uuid"]),
        "progress" => {
            let wraps_turn = |data: Value<'_>| {
                data.pick(&["message", "normalizedMessages"])
                    .any(|message| !message.is_string())
            };
            record.has(&["toolUseID", "parentToolUseID"]) && !record.all("data").any(wraps_turn)
        }
        "system" => {
            record.has(&["subtype", "parentUuid"]) && record.has(&["sessionId", "session_id"])
        }
        "result" => record.has(&["agentId", "num_turns"]),
        "started" => record.has(&["agentId"]),
        "queue-operation" | "permission-mode" | "mode" | "agent-name" | "custom-title"
        | "ai-title" | "last-prompt" | "pr-link" | "frame-link" | "relocated"
        | "worktree-state" | "bridge-session" => record.has(&["sessionId"]),
        _ => false,
    }
}

fn read_note<'a>(record: Value<'a>, context: &Context<'a>, out: &mut Transcript<'a>) {
    let (outside, own): (Vec<_>, Vec<_>) = record
        .all("attachment")
        .partition(|&attachment| is_from_outside(attachment));
    let progress = record
        .all("data")
        .flat_map(|data| data.pick(&["fullOutput", "output", "message"]));
    let answer = record.get("agentId").and(record.get("result"));
    let call_id = record.label(&["parentToolUseID"]);
    let outside: Vec<_> = outside.into_iter().chain(progress).chain(answer).collect();
    out.claim(outside.iter().copied());
    let parts = response(outside);
    out.add(
        Role::Response,
        &Context {
            call_id,
            ..context.clone()
        },
        parts.into_iter().collect(),
    );
    let own: Vec<_> = own
        .into_iter()
        .filter(|&attachment| is_prompt(attachment))
        .collect();
    let is_marked = own.iter().any(|&attachment| is_notification(attachment));
    let prompts = own
        .into_iter()
        .map(|attachment| attachment.get("prompt").unwrap_or(attachment));
    let own = read_notifications(
        prompts.chain(record.all("content")).collect(),
        is_marked,
        context,
        out,
    );
    out.add_speech(EventKind::LlmInput, context, own);
    // This is the attachment again, in the client's own words.
    out.claim(record.all("rendered"));
    let last_answer = record.all("result").filter(|_| answer.is_none());
    out.add_speech(
        EventKind::LlmOutput,
        context,
        record.all("summary").chain(last_answer),
    );
}

fn is_notification(record: Value<'_>) -> bool {
    record
        .label_at(&["origin.kind", "commandMode"])
        .is_some_and(|kind| kind == "task-notification")
}

/// Whether an attachment holds the user's words or the client's. Any other, such as a `CLAUDE.md`
/// or a list of skills, is stray text, and so is scanned.
fn is_prompt(attachment: Value<'_>) -> bool {
    attachment.label(&["type"]).is_some_and(|kind| {
        kind.contains("_reminder") || matches!(&*kind, "queued_command" | "prompt_snapshot")
    })
}

/// Whether an attachment holds what a server, a hook or a file said, and not the user or the
/// client.
fn is_from_outside(attachment: Value<'_>) -> bool {
    attachment.label(&["type"]).is_some_and(|kind| {
        kind.starts_with("mcp_")
            || kind.contains("hook_")
            || matches!(
                &*kind,
                "file" | "edited_text_file" | "diagnostics" | "deferred_tools_delta"
            )
    })
}
