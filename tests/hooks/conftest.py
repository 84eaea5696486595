from tests.support.agent_fixtures import agent, late_echoes, root

__all__ = ["agent", "late_echoes", "root"]
