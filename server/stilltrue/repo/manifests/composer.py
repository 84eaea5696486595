"""composer.json, for the version of PHP that it asks for."""

from stilltrue.repo.manifests.model import Manifest, Runtime
from stilltrue.repo.manifests.versions import Requirement
from stilltrue.text.document import Document
from stilltrue.text.structured import parse


def read_composer_json(document: Document) -> Manifest:
    asked = (pair for pair in parse(document).under("require").members if pair[0].at.text == "php" and pair[1].string)
    runtimes = [Runtime("php", key.at, Requirement(value.at.text), value.at) for key, value in asked]
    return Manifest(document, runtimes=runtimes)
