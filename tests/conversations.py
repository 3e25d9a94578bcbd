"""Writes one conversation in each agent's format, to where that agent keeps it.

A conversation is a list of steps: `user(...)`, `agent(...)`, `edit(...)` and `shell(...)`.
"""

import json
import os
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected."


def user(text):
    return {"user": text}


def agent(text):
    return {"agent": text}


def edit(path, old, new, *, refused=None, failed=False, original=None):
    """`old` None writes the whole file. `refused` holds the user's words, which may be none."""
    return locals()


def shell(command, output="ok"):
    return {"command": command, "output": output}


def claude_records(steps, cwd, name, time):
    def message(role, content, **more):
        about = {"sessionId": name, "cwd": cwd, "timestamp": time, **more}
        return {"type": role, "message": {"role": role, "content": content}, **about}

    yield {"type": "file-history-snapshot", "snapshot": {}}
    for call, step in enumerate(steps):
        if "user" in step:
            yield message("user", step["user"])
            continue
        if "agent" in step:
            yield message("assistant", [{"type": "text", "text": step["agent"]}])
            continue
        tool, given = _tool(step, cwd, "file_path", "content", "Edit", "Bash")
        yield message(
            "assistant", [{"type": "tool_use", "id": f"t{call}", "name": tool, "input": given}]
        )
        reason = step.get("refused")
        said = f" To tell you how to proceed, the user said:\n{reason}" if reason else ""
        result = {
            "type": "tool_result",
            "tool_use_id": f"t{call}",
            "content": step.get("output", "ok") if reason is None else REFUSAL + said,
            "is_error": reason is not None or step.get("failed", False),
        }
        yield message("user", [result], toolUseResult={"originalFile": step.get("original")})


def codex_records(steps, cwd, name, time):
    def item(**payload):
        return {"timestamp": time, "type": "response_item", "payload": payload}

    def message(role, text):
        return item(type="message", role=role, content=[{"type": "input_text", "text": text}])

    yield {"timestamp": time, "type": "session_meta", "payload": {"id": name, "cwd": cwd}}
    yield message("user", "# AGENTS.md instructions for here\n\nNever guess a version number.")
    for call, step in enumerate(steps):
        if "user" in step:
            yield message("user", "<environment_context>never mind this</environment_context>")
            yield message(
                "user", f"# Context from my IDE setup:\n## My request for Codex:\n{step['user']}"
            )
            yield {
                "type": "event_msg",
                "payload": {"type": "user_message", "message": step["user"]},
            }
        elif "agent" in step:
            yield message("assistant", step["agent"])
        elif "command" in step:
            given = json.dumps({"cmd": step["command"]})
            yield item(
                type="function_call", name="exec_command", arguments=given, call_id=f"c{call}"
            )
            yield item(type="function_call_output", call_id=f"c{call}", output=step["output"])
        else:
            output = "apply_patch verification failed" if step["failed"] else "Success."
            output = output if step["refused"] is None else "patch rejected by user"
            yield item(
                type="custom_tool_call", name="apply_patch", input=patch(step), call_id=f"c{call}"
            )
            yield item(type="custom_tool_call_output", call_id=f"c{call}", output=output)


def patch(step):
    head = (
        f"Add File: {step['path']}" if step["old"] is None else f"Update File: {step['path']}\n@@"
    )
    rows = [f"-{row}" for row in (step["old"] or "").splitlines()]
    rows += [f"+{row}" for row in step["new"].splitlines()]
    return "\n".join(["*** Begin Patch", f"*** {head}", *rows, "*** End Patch"])


def pi_records(steps, cwd, name, time):
    def message(role, content, **more):
        return {
            "type": "message",
            "timestamp": time,
            "message": {"role": role, "content": content, **more},
        }

    yield {"type": "session", "version": 3, "id": name, "cwd": cwd, "timestamp": time}
    for call, step in enumerate(steps):
        if "user" in step or "agent" in step:
            role, text = ("user", step["user"]) if "user" in step else ("assistant", step["agent"])
            yield message(role, [{"type": "text", "text": text}])
            continue
        tool, given = _tool(step, "", "path", "content", "edit", "bash")
        if tool == "edit":
            given = {
                "path": step["path"],
                "edits": [{"oldText": step["old"], "newText": step["new"]}],
            }
        yield message(
            "assistant", [{"type": "toolCall", "id": f"p{call}", "name": tool, "arguments": given}]
        )
        yield message(
            "toolResult",
            step.get("output", "ok"),
            toolCallId=f"p{call}",
            isError=step.get("failed"),
        )


def cursor_records(steps, cwd, name, time):
    stamp = f"<timestamp>{datetime.fromisoformat(time):%A, %b %d, %Y, %I:%M %p} (UTC)</timestamp>"
    for step in steps:
        if "user" in step:
            block = {
                "type": "text",
                "text": f"{stamp}\n<user_query>\n{step['user']}\n</user_query>",
            }
        elif "agent" in step:
            block = {"type": "text", "text": step["agent"]}
        else:
            tool, given = _tool(step, cwd, "path", "contents", "StrReplace", "Shell")
            block = {"type": "tool_use", "name": tool, "input": given}
        yield {"role": "user" if "user" in step else "assistant", "message": {"content": [block]}}


def cursor_text(steps, cwd):
    for step in steps:
        if "user" in step:
            yield f"user:\n<user_query>\n{step['user']}\n</user_query>\n\nassistant:\n[Thinking]\n"
        elif "agent" in step:
            yield f"assistant:\n{step['agent']}\n\n"
        else:
            tool, given = _tool(step, cwd, "path", "contents", "StrReplace", "Shell")
            fields = "".join(f"  {key}: {value}\n" for key, value in given.items())
            yield f"[Tool call] {tool}\n{fields}\n[Tool result] {tool}\n\n"


def _tool(step, cwd, path_key, content_key, replace, run):
    if "command" in step:
        return run, {"command": step["command"]}
    where = {path_key: os.path.join(cwd, step["path"])}
    if step["old"] is None:
        return "Write", {**where, content_key: step["new"]}
    return replace, {**where, "old_string": step["old"], "new_string": step["new"]}


RECORDS = {
    "claude": claude_records,
    "codex": codex_records,
    "pi": pi_records,
    "cursor": cursor_records,
}
AGENTS = [*RECORDS, "cursor-text"]


def place(kind, cwd, name):
    cursor = f".cursor/projects/{re.sub(r'[^A-Za-z0-9]+', '-', cwd).strip('-')}/agent-transcripts"
    places = {
        "claude": f".claude/projects/{re.sub(r'[^A-Za-z0-9]', '-', cwd)}/{name}.jsonl",
        "codex": f".codex/sessions/2026/01/31/rollout-{name}.jsonl",
        "pi": f".pi/agent/sessions/--{cwd[1:].replace('/', '-')}--/1_{name}.jsonl",
        "cursor": f"{cursor}/{name}/{name}.jsonl",
        "cursor-text": f"{cursor}/{name}.txt",
    }
    return Path.home() / places[kind]


def save(steps, cwd, name="one", *, kind="claude", days_ago=1, to=None):
    when, cwd = datetime.now(UTC) - timedelta(days=days_ago), str(cwd)
    if kind == "cursor-text":
        text = "".join(cursor_text(steps, cwd))
    else:
        records = RECORDS[kind](steps, cwd, name, when.isoformat())
        text = "".join(f"{json.dumps(each)}\n" for each in records)
    file = to or place(kind, cwd, name)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    os.utime(file, (when.timestamp(), when.timestamp()))
    return file


CLOCK = "import time\n\n\ndef wait(seconds):\n    time.sleep(seconds)\n"
MENDED = "import time\n\nfrom app import clock\n\n\ndef poll():\n    clock.wait(1)\n    return 1\n"
PROJECT = {
    "app/__init__.py": "",
    "app/clock.py": CLOCK,
    "app/poll.py": MENDED,
    "app/retry.py": MENDED,
}
ADVICE = "No, use clock.wait, not time.sleep."


def sleepy(path="app/poll.py", words=ADVICE):
    """The agent sleeps, the user objects, and the agent mends it."""
    return [
        user("Make it pause for a second."),
        edit(path, "def poll():\n", "def poll():\n    time.sleep(1)\n"),
        agent("It pauses now."),
        user(words),
        edit(path, "    time.sleep(1)\n", "    clock.wait(1)\n"),
        agent("Mended."),
    ]
