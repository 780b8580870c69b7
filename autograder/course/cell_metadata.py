"""nbgrader's checks of cell metadata. Its own also check the schema itself, once for each cell."""

import functools
from typing import Any

import jsonschema
from nbformat import NotebookNode
from nbgrader import preprocessors
from nbgrader.nbgraderformat import MetadataValidator, ValidationError
from nbgrader.nbgraderformat.common import BaseMetadataValidator


class _QuickSchemaCheck(BaseMetadataValidator):
    def validate_cell(self, cell: NotebookNode) -> None:
        label = cell.metadata.get("nbgrader")
        if not (label and self._is_valid(label)):
            super().validate_cell(cell)  # which names the fault

    def _is_valid(self, label: NotebookNode) -> bool:
        check = jsonschema.validators.validator_for(self.schema)(self.schema)
        return label.get("schema_version") == self.schema_version and check.is_valid(label)


class _Validator(MetadataValidator, _QuickSchemaCheck):
    """nbgrader's rules about roles, on top of the quick check."""


validator = functools.cache(_Validator)


class CheckCellMetadata(preprocessors.CheckCellMetadata):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        try:
            validator().validate_nb(nb)
        except ValidationError:
            return super().preprocess(nb, resources)  # which reports it
        return nb, resources
