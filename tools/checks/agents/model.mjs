// A scripted model on loopback. Each file in models/ gives one API's side of it:
// - `isTurn`: whether a request is a turn of the session, rather than a side question;
// - `events`: the server-sent events of a reply, which is a call or a text;
// - `conversation`: the messages of a request.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** Answers a turn with `callAt(turn)`, or ends. Keeps every request, and the messages of turns. */
export async function serveModel(api, callAt) {
  const requests = [];
  const turns = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    requests.push(body);
    if (request.method !== "POST") return response.writeHead(404).end();

    let reply = { text: "Done." };
    const parsed = JSON.parse(body);
    if (api.isTurn(request.url, parsed)) {
      reply = callAt(turns.length) ?? reply;
      turns.push(api.conversation(parsed));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api.events({ id: `reply_${requests.length}`, ...reply })) {
      if (event.type) response.write(`event: ${event.type}\n`);
      response.write(`data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, requests, turns, close: () => server.close() };
}
