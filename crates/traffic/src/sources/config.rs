//! An MCP client's settings. Each server is read as a call, of what the client will run or send.

use super::search::{Search, Taken};
use crate::json::{Aside, Value};
use crate::message::{Body, Context, Message, Part, Role};
use crate::problem::Cause;

const LISTS: [&str; 4] = ["mcpServers", "servers", "mcp_servers", "context_servers"];

pub(super) fn read<'a>(
    object: Value<'a>,
    outer: &Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    if !LISTS.contains(&search.locator.key()) || search.locator.path.ends_with(']') {
        return None;
    }
    let is_server = |server: &Value<'_>| server.has(&["command", "url", "httpUrl", "serverUrl"]);
    let mut taken = Vec::new();
    for (name, server) in object.members().filter(|(_, server)| is_server(server)) {
        let context = Context {
            server: Some(name.clone()),
            tool: Some(name.clone()),
            ..outer.clone()
        };
        let mut call = Part::call(server, name, Some(server));
        // Rules expect a command's words on one line.
        let words = server
            .all("command")
            .chain(server.all("args").flat_map(Value::items));
        if let Body::Call(views) = &mut call.body {
            let line = words
                .filter_map(Value::as_str)
                .collect::<Vec<_>>()
                .join(" ");
            views.strings.aside.push((Aside::Text, line.into()));
        }
        search.emit(
            object,
            Message {
                value: server,
                role: Role::Other,
                context,
                parts: vec![call],
            },
        );
        taken.push(server.offset());
    }
    if taken.is_empty() {
        return None;
    }
    // The servers after the damage have lost the key that marks them.
    if object.is_cut() {
        let what = "all of a client's servers: the JSON is cut short, or has comments";
        search.problem(
            object.offset() + object.raw().len(),
            Cause::Malformed(what.into()),
        );
    }
    Some(Taken::Members(taken))
}
