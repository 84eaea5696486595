from tests.support.session_fixtures import chat, root

__all__ = ["chat", "root"]
