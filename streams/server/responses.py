"""JSON answers, and the status that each refusal gets."""

from http import HTTPStatus

import msgspec
from starlette.responses import Response

from assistant.errors import InputError
from streams import metrics

JSON = "application/json"
JSON_LINES = "application/x-ndjson"

_CODES_OF_STATUS = {
    HTTPStatus.UNAUTHORIZED: (
        "token_required invalid_token token_expired invalid_signature link_ended"
    ),
    HTTPStatus.FORBIDDEN: "forbidden other_meeting foreign_host foreign_origin",
    HTTPStatus.NOT_FOUND: "not_found meeting_deleted",
    HTTPStatus.METHOD_NOT_ALLOWED: "method_not_allowed",
    HTTPStatus.CONFLICT: (
        "meeting_exists meeting_ended id_conflict name_in_use not_listening meeting_damaged"
        " meeting_importing"
    ),
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: "body_too_large file_too_large",
    HTTPStatus.UPGRADE_REQUIRED: "upgrade_required",
    HTTPStatus.TOO_MANY_REQUESTS: "too_many_imports too_many_links",
    HTTPStatus.INTERNAL_SERVER_ERROR: "internal_error",
    HTTPStatus.SERVICE_UNAVAILABLE: (
        "too_many_connections too_many_meetings storage_unavailable shutting_down"
    ),
    HTTPStatus.INSUFFICIENT_STORAGE: "storage_full",
}
_STATUS_OF_CODE = {
    code: status for status, codes in _CODES_OF_STATUS.items() for code in codes.split()
}


class Problem(msgspec.Struct, omit_defaults=True):
    """Why a request was refused. With `other_meeting`, `meeting` is the token's own."""

    code: str
    message: str
    meeting: str | None = None


def status_of(code: str) -> HTTPStatus:
    return _STATUS_OF_CODE.get(code, HTTPStatus.BAD_REQUEST)


def respond_json(value: object, status: int = HTTPStatus.OK) -> Response:
    return Response(msgspec.json.encode(value), status, media_type=JSON)


def refuse(error: InputError) -> Response:
    metrics.refused_requests.labels(error.code).inc()
    message = error.message.encode(errors="replace").decode()
    problem = Problem(error.code, message, getattr(error, "meeting", None))
    response = respond_json(problem, status_of(error.code))
    if response.status_code == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
