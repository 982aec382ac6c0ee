"""The OpenAPI description as a page of the site, which needs no script and nothing from elsewhere."""

from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotations.api.site import api


def _fields(schema: dict[str, Any], schemas: dict[str, Any]) -> list[dict[str, Any]]:
    schema = schema.get("items", schema)
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]]
    return [
        _field(name, part, name in schema.get("required", ()), schemas)
        for name, part in schema.get("properties", {}).items()
    ]


def _kind(schema: dict[str, Any], schemas: dict[str, Any]) -> str:
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]]
    if "anyOf" in schema:
        return " or ".join(_kind(part, schemas) for part in schema["anyOf"])
    if "enum" in schema:
        return ", ".join(filter(None, schema["enum"]))
    if "items" in schema:
        return f"list of {_kind(schema['items'], schemas)}"
    return (
        "{" + ", ".join(schema["properties"]) + "}" if "properties" in schema else schema.get("type", "any")
    )


def _field(name: str, schema: dict[str, Any], required: bool, schemas: dict[str, Any]) -> dict[str, Any]:
    return {
        "name": name,
        "kind": _kind(schema, schemas),
        "required": required,
        "about": schema.get("description", ""),
    }


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    described = api.get_openapi_schema()
    schemas, topics = described["components"]["schemas"], defaultdict(list)

    def json_fields(part: dict[str, Any]) -> list[dict[str, Any]]:
        return _fields(part.get("content", {}).get("application/json", {}).get("schema", {}), schemas)

    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            status, answer = next(iter(operation["responses"].items()))
            query = [each for each in operation["parameters"] if each["in"] == "query"]
            parts = {
                "Query": [_field(each["name"], each["schema"], each["required"], schemas) for each in query],
                "Body": json_fields(operation.get("requestBody", {})),
                f"Answer ({status})": [{**field, "required": False} for field in json_fields(answer)],
            }
            topics[operation["tags"][0]].append(
                (method.upper(), path, operation.get("description", ""), parts)
            )
    return render(request, "api/reference.html", {"topics": dict(topics)})
