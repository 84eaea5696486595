import json

import pytest

from stilltrue.engine.project import Project
from stilltrue.features.drafts.session import About, session_facts
from tests.support import session_fixtures
from tests.support.repos import build
from tests.support.transcripts import ALL, Claude, Codex, Copilot, Cursor, Gemini

chat, root = session_fixtures.chat, session_fixtures.root
TASKS = [("Add the column", "completed"), ('Write the "backfill"', "in_progress"), ("Drop it", "pending")]
LISTED = [("done", "Add the column"), ("started", 'Write the "backfill"'), ("open", "Drop it")]


def said(root, about):
    return [fact.text for fact in session_facts(Project(root).snapshot()).facts if fact.about is about]


def tasks(root):
    return [(fact.progress, fact.text) for fact in session_facts(Project(root).snapshot()).facts if fact.progress]


def items(key, **more):
    return [{key: text, "status": status, **more} for text, status in TASKS]


def one_by_one(chat):
    for number, (text, status) in enumerate([*TASKS, ("A mistake", "deleted")], 4):
        chat.tool("TaskCreate", {"subject": text, "description": "More"}, f"Task #{number} created")
        chat.tool("TaskUpdate", {"taskId": str(number), "status": status, "description": "Still more"}, "Updated")


def merged(chat):
    listed = [{"id": text, "content": text, "status": "pending"} for text, _ in TASKS]
    chat.tool("TodoWrite", {"merge": False, "todos": listed})
    chat.tool("TodoWrite", {"merge": True, "todos": [{"id": text, "status": status} for text, status in TASKS[:2]]})


def in_a_script(chat):
    steps = ", ".join(f"{{step:{json.dumps(text)}, status: '{status}'}}" for text, status in TASKS)
    chat.response("custom_tool_call", name="exec", input=f"await tools.update_plan({{plan:[{steps}]}});")


@pytest.mark.parametrize(
    ("agent", "script"),
    [
        (
            Claude,
            lambda c: c.tool("TodoWrite", {"todos": items("step")[:1]}, "").tool(
                "TodoWrite", {"todos": items("content")}, ""
            ),
        ),
        (Claude, one_by_one),
        (
            Codex,
            lambda c: c.response("function_call", name="update_plan", arguments=json.dumps({"plan": items("step")})),
        ),
        (Codex, in_a_script),
        (Gemini, lambda c: c.tool("write_todos", {"todos": items("description")}, "Updated")),
        (Copilot, lambda c: c.tool("manage_todo_list", {"todoList": items("title", description="More")}, "Wrote")),
        (Cursor, merged),
    ],
)
def test_each_agents_task_list(home, root, agent, script):
    chat = agent(home, root).prompt("Migrate the orders table")
    script(chat)
    chat.reply("So far, so good.")
    assert tasks(root) == LISTED


@pytest.mark.parametrize("agent", ALL)
def test_request_decisions_files_and_reply(home, root, agent):
    build(root, "--- .gitignore\n.env\n--- .env\nA=1\n--- src/cart.py\nx = 1\n--- CLAUDE.md\n- Never use axios.\n")
    chat = agent(home, root).turn("hi").prompt("Add coupons to the cart. Don't change the public API. Never use axios.")
    chat.edit("src/cart.py", "1", "2").edit(".env", "1", "2").reply("Looking.")
    chat.turn("OK, let's use Redis with password=hunter2").prompt("go on").reply("Coupons work.\n\n- Tests are next")
    assert [(fact.label, fact.text) for fact in session_facts(Project(root).snapshot()).facts] == [
        ("request", "Add coupons to the cart."),
        ("limit", "Don't change the public API."),
        ("limit", "Never use axios."),
        ("decision", "Let's use Redis with password=[secret]"),
        ("file", "src/cart.py"),
        ("reply", "Looking."),
        ("reply", "Coupons work. Tests are next."),
    ]


def test_what_bounds_the_work_is_a_limit_and_an_address_is_no_request(chat, root):
    chat.prompt("Add an export of the orders.").reply("It runs. Do you want commas or tabs between the fields?")
    chat.turn("Tabs, with a header row. No more than 500 rows a file.").turn(
        "Actually, forget frobcsv, use plain strings."
    )
    chat.turn("The staging server is at https://shop.example/orders").turn("Add the refunds to the export.")
    facts = session_facts(Project(root).snapshot()).facts
    assert said(root, About.REQUEST) == ["Add an export of the orders.", "Add the refunds to the export."]
    assert [fact.text for fact in facts if fact.is_limit] == [
        "No more than 500 rows a file.",
        "Forget frobcsv, use plain strings.",
        "Tabs, with a header row. (In answer to: Do you want commas or tabs between the fields?)",
    ]


def test_no_session_offers_nothing(root):
    assert session_facts(Project(root).snapshot()) == ("", ())


def test_a_choice_that_was_taken_back_is_not_offered(chat, root):
    chat.turn("Let's use MySQL.").turn("Don't use lodash.").turn("We'll use Redis.")
    chat.turn("Actually, let's use PostgreSQL.").turn("Let's use lodash.")
    assert said(root, About.DECISIONS) == ["We'll use Redis.", "Let's use PostgreSQL.", "Let's use lodash."]


def test_a_choice_of_something_unknown_is_no_request(chat, root):
    chat.turn("Honour the Retry-After header.").turn("Yes. Let's use frobtest for the new tests.")
    chat.turn("Actually don't use frobtest. And leave the mail client alone.").turn("Write a handoff for tomorrow.")
    assert said(root, About.REQUEST) == ["Honour the Retry-After header."]
    assert said(root, About.DECISIONS) == ["Don't use frobtest.", "Leave the mail client alone."]


def test_a_turn_that_was_taken_back_is_not_offered(home, root):
    Codex(home, root).turn("Add coupons to the cart").turn("Let's use MySQL.").event("thread_rolled_back", num_turns=1)
    assert said(root, About.DECISIONS) == []


@pytest.mark.parametrize("agent", [Claude, Codex, Gemini])
def test_the_last_failure_stands_until_it_passes(home, root, agent):
    chat = agent(home, root).prompt("Mend the totals")
    chat.run("DB_PASS=hunter22 pytest", True, "....F\nFAILED tests/a.py::test_sum - assert 1 == 2\n1 failed")
    chat.run("grep -r total src", True).run("pytest tests/b.py").run("ruff check")
    failure = "`DB_PASS=[secret] pytest` failed with `FAILED tests/a.py::test_sum - assert 1 == 2`"
    assert said(root, About.FAILURE) == [failure]
    chat.edit("a.py", "1", "2")
    assert said(root, About.FAILURE) == [f"{failure}, and has not been run since the last edit"]
    chat.run("pytest -q")
    assert said(root, About.FAILURE) == []


def test_a_failure_that_only_the_output_tells(home, root):
    Copilot(home, root).prompt("Build it").run("make", "Command exited with code 2").reply("Hm.")
    assert said(root, About.FAILURE) == ["`make` failed"]


def test_neither_an_opening_question_nor_a_goodbye_is_the_work(chat, root):
    chat.turn("What does the invoice page show?").prompt("Add coupons to the cart.").reply("Coupons work.")
    chat.prompt("Thanks, stop here for today.").reply("Goodbye.")
    assert (said(root, About.REQUEST), said(root, About.REPLY)) == (["Add coupons to the cart."], ["Coupons work."])
