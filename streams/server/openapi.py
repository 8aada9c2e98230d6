"""The OpenAPI document, generated from the endpoints and the types that they use."""

import inspect
import re
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

import msgspec

from assistant.fields import MEETING_ID
from streams.server.endpoint import ANYONE, WEBSOCKET, Endpoint
from streams.server.responses import JSON, Problem

_Schema = dict[str, Any]


def openapi_document(endpoints: Iterable[Endpoint]) -> _Schema:
    listed = [each for each in endpoints if each.method != WEBSOCKET and each.returns]
    used = [kind for each in listed for kind in (each.body, each.returns) if _is_type(kind)]
    kinds = list(dict.fromkeys([*used, Problem]))
    references, components = msgspec.json.schema_components(
        kinds, ref_template="#/components/schemas/{name}"
    )
    components["Utterance"]["required"].remove("type")
    schemas = dict(zip(kinds, map(_without_discriminators, references), strict=True))
    paths: dict[str, _Schema] = {}
    for endpoint in listed:
        path = re.sub(r":\w+}", "}", endpoint.path)
        paths.setdefault(path, {})[endpoint.method.lower()] = _operation(endpoint, path, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "meeting-assistant", "version": version("meeting-assistant")},
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(endpoint: Endpoint, path: str, schemas: dict[Any, _Schema]) -> _Schema:
    def content(kind: Any) -> _Schema:
        if _is_type(kind):
            return {JSON: {"schema": schemas[kind]}}
        media_types = [kind] if isinstance(kind, str) else kind
        text = {"type": "string"}
        return {each: {"schema": {} if each == JSON else text} for each in media_types}

    summary, _, details = (inspect.getdoc(endpoint.handler) or "").partition("\n\n")
    roles = "anyone" if endpoint.roles is ANYONE else ", ".join(("admin", *endpoint.roles))
    refusals = [schemas[Problem], *([schemas[endpoint.returns]] if endpoint.writes else [])]
    operation = {
        "operationId": "_".join([endpoint.method.lower(), *re.findall(r"\w+", path.lstrip("/v1"))]),
        "summary": summary,
        "description": f"{details}\n\nWho may call it: {roles}.".strip(),
        "parameters": [*_path_parameters(path), *_query_parameters(endpoint.query)],
        "security": [] if endpoint.roles is ANYONE else [{"token": []}, {}],
        "responses": {
            str(endpoint.status): {"description": "Done.", "content": content(endpoint.returns)},
            "default": {
                "description": "Refused.",
                "content": {JSON: {"schema": {"anyOf": refusals}}},
            },
        },
    }
    if endpoint.body:
        operation["requestBody"] = {"required": True, "content": content(endpoint.body)}
    return operation


def _path_parameters(path: str) -> Iterable[_Schema]:
    for name in re.findall(r"{(\w+)}", path):
        pattern = {"pattern": f"^{MEETING_ID.pattern}$"} if name == "meeting" else {}
        yield {"name": name, "in": "path", "required": True, "schema": {"type": "string"} | pattern}


def _query_parameters(kind: Any) -> Iterable[_Schema]:
    for field in msgspec.structs.fields(kind) if kind else ():
        schema = msgspec.json.schema(field.type)
        # A parameter can be left out, but not be null.
        options = [each for each in schema.get("anyOf", [schema]) if each != {"type": "null"}]
        schema = options[0] if len(options) == 1 else {"anyOf": options}
        yield {
            "name": field.encode_name,
            "in": "query",
            "required": field.required,
            "schema": schema,
        }


def _is_type(kind: Any) -> bool:
    return kind is not None and not isinstance(kind, str | tuple)


def _without_discriminators(schema: Any) -> Any:
    """They presume that `type` is always given, which an utterance need not do."""
    if isinstance(schema, list):
        return list(map(_without_discriminators, schema))
    if isinstance(schema, dict):
        return {k: _without_discriminators(v) for k, v in schema.items() if k != "discriminator"}
    return schema
