from lsprotocol import types

from tests.support.lsp import editing, until
from tests.support.transcripts import Claude

NOTES = "--- DECISIONS.md\n## D-1: Use tabs\n"


async def test_the_meter_follows_the_transcript_the_notes_and_the_settings(tmp_path, home):
    readings = []

    def prepare(editor):
        editor.client.feature("stilltrue/meter")(lambda params: readings.append(params["value"]))

    async def shows(**expected):
        await until(lambda: readings and readings[-1] and expected.items() <= readings[-1].items(), readings[-1:])

    def configure(**meter):
        settings = {"stilltrue": {"meter": meter}}
        editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))

    async with editing(tmp_path, NOTES, prepare=prepare) as editor:
        await shows(zone="unknown", used=None)
        Claude(home, tmp_path).turn("Let's use Redis for the cache.", 108_000)
        await shows(zone="amber", used=108_000)
        assert readings[-1]["checkpoint_prompts"][0]["kind"] == "decision-stated"
        assert await editor.request("stilltrue/chatDecisions") == [
            {"text": "Let's use Redis for the cache.", "turn": 1}
        ]

        editor.open("DECISIONS.md", "## D-1: Use Redis for the cache\n")
        await shows(checkpoint_prompts=[])
        configure(window=1_000_000)
        await shows(zone="green", percent=10)

        page = await editor.request("stilltrue/session")
        assert [(point["turn"], point["used"]) for point in page["points"]] == [(1, 108_000)]
        assert sum(share["tokens"] for share in page["shares"]) == 108_000

        configure(enabled=False)
        await until(lambda: readings[-1] is None, readings[-1:])
