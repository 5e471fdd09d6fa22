import asyncio
import collections
import dataclasses
import enum
import inspect
import pickle
import types
import typing
from pathlib import Path

import pydantic
import pytest

import atrx

KEY = "ghp_" + "aB3dE6gH9" * 4
ONLY_LS = atrx.ShellCommandAllowList(["ls"])


def block(function, *args, **kwargs):
    with pytest.raises(atrx.BlockError) as raised:
        function(*args, **kwargs)
    return raised.value


def tool(*policies):
    return atrx.shield_tool(*policies)(lambda value: "ran")


@dataclasses.dataclass(slots=True, frozen=True)
class Record:
    value: object


class Model(pydantic.BaseModel, extra="allow"):
    value: object = None


@pytest.mark.parametrize(
    ("policy", "good", "bad", "category"),
    [
        (ONLY_LS, "ls -la", "git push", "not_allowlisted"),
        (ONLY_LS, ["ls", "-la"], "ls; id", "metacharacter"),
        (ONLY_LS, {"ls", "ls -l"}, {"ls", "id"}, "not_allowlisted"),
        (atrx.ShellCommandAllowList(["ls"], compound=True), "ls 2>&1 | ls", "ls; id", "not_allowlisted"),
        (atrx.ShellCommandAllowList(["ls"], refuse=["-R*"]), "ls -l", "ls -Rl", "not_allowlisted"),
        (atrx.PathAllowList([Path("/srv")]), Path("/srv/a"), "/srv/../etc/a", "not_allowlisted"),
        (atrx.PathAllowList(["/srv"], refuse=[".env"]), "/srv/env", "/srv/a/.env", "not_allowlisted"),
        (atrx.NoDangerousShellPatterns, "echo \ud800", "rm -rf x", "destructive_command"),
        (atrx.URLAllowList(["example.com"]), "https://example.com", "https://a.test", "not_allowlisted"),
        (
            atrx.URLAllowList(["a.test"], schemes=["ftp"]),
            "ftp://a.test",
            "http://a.test",
            "scheme_not_allowed",
        ),
        (atrx.URLAllowList(["example.com"]), 5, pydantic.AnyUrl("https://a.test"), "not_allowlisted"),
        (atrx.SensitiveDataFilter(), "walrus", {"apiKey": 1}, "sensitive_keyword"),
        (atrx.SensitiveDataFilter(["walrus"]), "password", "walrus", "sensitive_keyword"),
        (atrx.CredentialFilter(), "hello", KEY, "credential"),
    ],
)
def test_built_in_policies(policy, good, bad, category):
    shielded = tool(pickle.loads(pickle.dumps(policy)))
    assert shielded(good) == "ran"
    assert block(shielded, bad).category == category


@pytest.mark.parametrize(
    "wrap",
    [
        lambda text: {"a": [({text},)]},
        lambda text: {text: 1},
        lambda text: {(1, text.encode()): 1},
        lambda text: b"\xff " + text.encode(),
        lambda text: memoryview(text.encode()),
        lambda text: enum.Enum("Choice", {"ONE": text}).ONE,
        lambda text: collections.deque([Record(Model(value=text))]),
        lambda text: collections.namedtuple("Pair", "a b")(1, text),
        lambda text: types.SimpleNamespace(a=text),
        lambda text: Model(extra=text),
        collections.UserString,
        pydantic.SecretStr,
        Path,
    ],
)
def test_every_container_is_walked(wrap):
    shielded = tool(atrx.CredentialFilter())
    assert shielded(wrap("hello")) == "ran"
    error = block(shielded, wrap(KEY))
    assert error.category == "credential" and KEY not in str(error) + repr(error.violations)


@pytest.mark.parametrize(("grow", "times"), [(lambda it: [it], 50_000), (lambda it: [it, {"a": it}], 200)])
def test_deep_shared_and_circular_values(grow, times):
    value = bottom = []
    for _ in range(times):
        value = grow(value)
    bottom.append(value)
    shielded = tool(atrx.CredentialFilter())
    assert shielded(value) == "ran"
    bottom.append(KEY)
    assert block(shielded, value).category == "credential"


def test_a_shared_value_is_read_under_each_name():
    shielded, shared = tool(atrx.ShellCommandAllowList(["ls"], arguments=["run"])), ["id"]
    assert shielded({"note": shared}) == "ran"
    assert block(shielded, {"note": shared, "run": shared}).argument == "value.run"


@pytest.mark.parametrize("value", [iter(["x"]), range(10**12), ["x" * 2**20] * 300], ids=type)
def test_what_cannot_be_read_is_blocked(value):
    assert block(tool(atrx.CredentialFilter()), value).category == "unparseable"


def test_arguments_are_checked_by_name():
    @atrx.shield_tool(atrx.ShellCommandAllowList(["ls"], arguments=["command", "more"]))
    def run(note, command="id", /, *more, **options):
        return note

    assert run("any words", "ls") == "any words"
    for args, kwargs in [((), {}), (("ls", "ls", "id"), {}), (("id",), {"command": "ls"})]:
        assert block(run, "", *args, **kwargs).category == "not_allowlisted"
    assert block(run, "", "ls", command="id").category == "not_allowlisted"


def test_tools_narrows_a_policy():
    policy = atrx.ShellCommandAllowList(["ls"], tools=["Bash"])
    assert tool(policy)("id") == "ran"
    for name in "Bash", "mcp__my__srv__Bash", "srv-Bash", "run_shell_command":
        assert block(atrx.shield_tool(policy, name=name)(lambda value: 1), "id").policy == "shell_allow_list"


def test_deny_lists_block_whether_they_deny_or_ask():
    commands = atrx.ShellCommandDenyList([{"commands": ["git push -f"], "action": "ask", "reason": "no"}])
    paths = atrx.ProtectedPaths([{"paths": [".env"], "refuse": ["read"], "reason": "no"}])
    run = atrx.shield_tool(commands, pickle.loads(pickle.dumps(paths)), name="Bash")(lambda command: "ran")
    assert run("git push") == "ran"
    assert block(run, "git push -f").category == "denied_command"
    assert block(run, "cat .env").category == "protected_path"


def test_only_listed_tools_run_whatever_their_arguments():
    policy = pickle.loads(pickle.dumps(atrx.ToolAllowList(["read_*"])))
    assert atrx.shield_tool(policy, name="read_file")(lambda value: "ran")(iter([])) == "ran"
    assert block(tool(policy), 1).category == "not_allowlisted"


def test_a_policy_opens_from_its_first_pickled_state():
    policy = atrx.ShellCommandAllowList.__new__(atrx.ShellCommandAllowList)
    policy.__setstate__(("shell_allow_list", ["ls"], None, ["<lambda>"], ["value"]))
    assert tool(policy)("ls") == "ran" and block(tool(policy), "id").category == "not_allowlisted"


def test_methods_are_checked_but_not_their_receiver():
    @dataclasses.dataclass
    class Shell:
        label: str = "not a command"

        @atrx.shield_tool(ONLY_LS)
        def run(self, command):
            return command

        @atrx.shield_tool(ONLY_LS)
        @classmethod
        def once(cls, command):
            return command

    for method in Shell().run, Shell.once:
        assert method("ls") == "ls" and block(method, "id").argument == "command"


def test_each_sort_of_function_keeps_its_sort_and_signature():
    async def coroutine(command: "Path", *, count: int = 1) -> str:
        """Runs it."""
        return command

    def generator(command):
        yield (yield command)

    async def stream(command):
        try:
            yield (yield command)
        except KeyError:
            yield "caught"

    async def drain(items):
        return [await anext(items), await items.asend("sent"), await items.athrow(KeyError())]

    waits, yields, streams = map(atrx.shield_tool(ONLY_LS), (coroutine, generator, stream))
    assert inspect.iscoroutinefunction(waits) and asyncio.run(waits("ls")) == "ls"
    assert inspect.signature(waits) == inspect.signature(coroutine) and waits.__doc__ == "Runs it."
    assert typing.get_type_hints(waits)["command"] is Path
    assert inspect.isgeneratorfunction(yields) and list(yields("ls")) == ["ls", None]
    assert inspect.isasyncgenfunction(streams)
    assert asyncio.run(drain(streams("ls"))) == ["ls", "sent", "caught"]
    block(asyncio.run, waits("id"))
    block(next, yields("id"))
    block(asyncio.run, drain(streams("id")))


@pytest.mark.parametrize("answer", [None, True, []])
def test_an_own_policy_allows(answer):
    assert tool(lambda call: answer)(1) == "ran"


@pytest.mark.parametrize("answer", [False, "no", "", atrx.Violation("no"), ["no"], 0, KEY])
def test_an_own_policy_blocks(answer):
    error = block(tool(lambda call: answer), 1)
    assert error.category == "unspecified" and KEY not in str(error)


def test_an_own_policy_sees_the_call_and_may_name_a_category():
    error = block(tool(lambda call: atrx.Violation(" ".join(call.texts()), "mine"), ONLY_LS), {"a": b"id"})
    copy = pickle.loads(pickle.dumps(error))
    assert (copy.reason, copy.category, str(copy)) == ("value a id", "mine", str(error))
    assert [violation.category for violation in copy.violations] == ["mine", "not_allowlisted"]


def test_an_exception_in_a_policy_blocks():
    assert isinstance(block(tool(lambda call: call.arguments["other"]), 1).__cause__, KeyError)


def test_misuse_is_refused_at_once():
    async def waits(call):
        return None

    for policies in (), ([ONLY_LS],), (waits,):
        with pytest.raises(TypeError):
            atrx.shield_tool(*policies)
    with pytest.raises(TypeError, match=r"\['ls'\]"):
        atrx.ShellCommandAllowList("ls")
    with pytest.raises(ValueError, match="allow"):
        atrx.ShellCommandAllowList([])
