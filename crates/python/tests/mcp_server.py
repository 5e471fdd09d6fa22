"""An MCP server whose tools are shielded. They only echo."""

from __future__ import annotations

from mcp.server.mcpserver import Context, MCPServer
from pydantic import BaseModel

import atrx

server = MCPServer("shielded")


class Page(BaseModel):
    url: str


@server.tool()
@atrx.shield_tool(atrx.ShellCommandAllowList(["ls"], arguments=["command"]))
def run(command: str, folder: str = ".") -> str:
    """Runs a command."""
    return f"ran {command} in {folder}"


@server.tool()
@atrx.shield_tool(atrx.URLAllowList(["example.com"]), atrx.SensitiveDataFilter())
async def fetch(page: Page, context: Context) -> str:
    return f"fetched {page.url}"


server.run()
