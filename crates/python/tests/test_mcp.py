import asyncio
import pickle
import sys
from pathlib import Path

import pytest
from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp.server.mcpserver.exceptions import ToolError

import atrx

SERVER = StdioServerParameters(command=sys.executable, args=[str(Path(__file__).with_name("mcp_server.py"))])


def test_a_real_client_and_server_over_stdio():
    async def talk():
        async with stdio_client(SERVER) as streams, ClientSession(*streams) as session:
            await session.initialize()
            run, fetch = (await session.list_tools()).tools
            assert (run.description, run.input_schema["required"]) == ("Runs a command.", ["command"])
            assert list(fetch.input_schema["properties"]) == ["page"]
            for name, arguments, is_error, text in [
                ("run", {"command": "ls; id"}, True, "blocked by shell_allow_list (metacharacter)"),
                ("run", {"command": "ls"}, False, "ran ls in ."),
                ("fetch", {"page": {"url": "https://a.test"}}, True, "(not_allowlisted)"),
                ("fetch", {"page": {"url": "https://example.com"}}, False, "fetched https://example.com"),
            ]:
                result = await session.call_tool(name, arguments)
                assert result.is_error == is_error and text in result.content[0].text

    asyncio.run(asyncio.wait_for(talk(), 120))


def test_the_error_that_the_sdk_shows_can_be_pickled():
    with pytest.raises(ToolError) as raised:
        atrx.shield_tool(lambda call: "no")(lambda: None)()
    copy = pickle.loads(pickle.dumps(raised.value))
    assert isinstance(copy, atrx.BlockError) and copy.reason == "no"
