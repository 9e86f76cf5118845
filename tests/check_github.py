"""Holds what the tests sent to the stand-ins for GitHub, and got back, against GitHub's OpenAPI description.

Usage: check_github.py api.github.com.json EXCHANGES

The tests write the exchanges to the file in BUGSIG_TEST_EXCHANGES. A reply may leave out fields, since the
stand-ins give only those that bugsig reads, but each that it has must be described, with that type.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

from jsonschema import Draft4Validator

Json = Any


class Description:
    def __init__(self, document: Json) -> None:
        self.document = document
        # `issues/comments/{id}` must be tried before `issues/{number}/{anything}`.
        self.paths = sorted(document["paths"], key=lambda path: path.count("{"))

    def resolve(self, part: Json) -> Json:
        while "$ref" in part:
            keys, part = part["$ref"].split("/")[1:], self.document
            for key in keys:
                part = part[key]
        return part

    def operation(self, method: str, path: str) -> tuple[str, Json]:
        for template in self.paths:
            operation = self.document["paths"][template].get(method.lower())
            if operation and re.fullmatch(re.sub(r"\{[^}]+\}", "[^/]+", template), path):
                return template, operation
        return path, None

    def schema(self, part: Json, is_reply: bool, depth: int = 0) -> Json:
        """OpenAPI's schema as a JSON Schema that allows no field beyond those described."""
        part = self.resolve(part)
        schema = {key: part[key] for key in ("type", "enum", "required") if key in part}
        if depth > 8:
            return {}
        if is_reply:
            schema.pop("required", None)
        if part.get("properties"):
            fields = part["properties"].items()
            schema["properties"] = {name: self.schema(field, is_reply, depth + 1) for name, field in fields}
            schema["additionalProperties"] = False
        if "items" in part:
            schema["items"] = self.schema(part["items"], is_reply, depth + 1)
        choices = part.get("oneOf") or part.get("anyOf")
        if choices:
            schema["anyOf"] = [self.schema(choice, is_reply, depth + 1) for choice in choices]
        return {"anyOf": [schema, {"type": "null"}]} if part.get("nullable") else schema

    def faults_of_body(self, holder: Json, text: str, is_reply: bool) -> list[str]:
        content = self.resolve(holder).get("content", {}).get("application/json")
        if not text:
            return []
        if not content:
            return ["it has a body, and none is described"]
        errors = Draft4Validator(self.schema(content["schema"], is_reply)).iter_errors(json.loads(text))
        return [f"{re.sub(r'[0-9]+', '', error.json_path)}: {error.message[-150:]}" for error in errors]

    def faults(self, operation: Json, exchange: Json) -> list[str]:
        parameters = [self.resolve(parameter) for parameter in operation.get("parameters", [])]
        schemas = {own["name"]: self.resolve(own["schema"]) for own in parameters if own["in"] == "query"}
        faults = []
        for name, value in exchange["query"]:
            if name not in schemas or value not in schemas[name].get("enum", [value]):
                faults.append(f"the parameter {name}={value} is not described")
        faults += self.faults_of_body(operation.get("requestBody", {}), exchange["body"], is_reply=False)
        # Any request can be refused, and the description lists only some of the ways.
        if exchange["status"] < 400:
            response = operation["responses"].get(str(exchange["status"]))
            if response is None:
                return [*faults, f"the status {exchange['status']} is not described"]
            faults += self.faults_of_body(response, exchange["reply"], is_reply=True)
        return faults


def main() -> int:
    description = Description(json.loads(Path(sys.argv[1]).read_text()))
    operations: set[str] = set()
    faults: set[str] = set()
    count = 0
    for line in Path(sys.argv[2]).read_text().split("\n")[:-1]:
        exchange = json.loads(line)
        path = exchange["path"].removeprefix("/api/v3")
        if not path.startswith("/repos/") and path != "/user":
            continue
        template, operation = description.operation(exchange["method"], path)
        name = f"{exchange['method']} {template}"
        found = description.faults(operation, exchange) if operation else ["there is no such operation"]
        faults.update(f"{name}: {fault}" for fault in found)
        operations.add(name)
        count += 1
    print(
        *sorted(faults), f"{count} exchanges of {len(operations)} operations, {len(faults)} faults", sep="\n"
    )
    return 1 if faults or not count else 0


if __name__ == "__main__":
    sys.exit(main())
