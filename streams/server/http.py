"""Plain HTTP answers."""

from http import HTTPStatus

import msgspec
from websockets.datastructures import Headers
from websockets.http11 import Response

from assistant.errors import InputError

_PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_STATUS_OF_CODE = {
    "token_required": HTTPStatus.UNAUTHORIZED,
    "invalid_token": HTTPStatus.UNAUTHORIZED,
    "token_expired": HTTPStatus.UNAUTHORIZED,
    "invalid_signature": HTTPStatus.UNAUTHORIZED,
    "forbidden": HTTPStatus.FORBIDDEN,
    "foreign_host": HTTPStatus.FORBIDDEN,
    "foreign_origin": HTTPStatus.FORBIDDEN,
    "not_found": HTTPStatus.NOT_FOUND,
    "method_not_allowed": HTTPStatus.METHOD_NOT_ALLOWED,
    "too_many_connections": HTTPStatus.SERVICE_UNAVAILABLE,
    "storage_unavailable": HTTPStatus.SERVICE_UNAVAILABLE,
    "storage_full": HTTPStatus.INSUFFICIENT_STORAGE,
}


def respond(
    body: bytes, kind: str, status: HTTPStatus = HTTPStatus.OK, policy: str = _PAGE_POLICY
) -> Response:
    headers = {
        "Content-Type": kind,
        "Content-Length": str(len(body)),
        "Connection": "close",
        "Cache-Control": "no-store",
        "Content-Security-Policy": policy,
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(status, status.phrase, Headers(headers), body)


def respond_json(value: object, status: HTTPStatus = HTTPStatus.OK) -> Response:
    return respond(msgspec.json.encode(value), "application/json", status)


def refuse(error: InputError) -> Response:
    status = _STATUS_OF_CODE.get(error.code, HTTPStatus.BAD_REQUEST)
    response = respond_json({"code": error.code, "message": error.message}, status)
    if status == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def share_with(origin: str, response: Response) -> None:
    """Let an admitted origin's scripts read the response."""
    response.headers["Access-Control-Allow-Origin"] = origin
    response.headers["Access-Control-Allow-Headers"] = "Authorization"
    response.headers["Access-Control-Allow-Methods"] = "GET, DELETE"
