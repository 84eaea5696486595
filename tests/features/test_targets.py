import pytest

from stilltrue.engine.project import Project
from stilltrue.features.checkpoint.checkpoints import checkpoint
from stilltrue.features.decision.recorder import decide
from stilltrue.features.handoff.handoffs import handoff
from stilltrue.text.errors import StilltrueError


@pytest.mark.parametrize(
    ("path", "write"),
    [
        (".checkpoints/main.checkpoint.json", checkpoint),
        ("HANDOFF.md", handoff),
        ("DECISIONS.md", lambda project: decide(project, "Ship weekly")),
    ],
)
def test_a_file_that_cannot_be_opened_is_named_with_the_reason(tmp_path, path, write):
    (tmp_path / path).mkdir(parents=True)
    with pytest.raises(StilltrueError, match=f"^{path} is not a regular file"):
        write(Project(tmp_path))
