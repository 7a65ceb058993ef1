"""Refusing an oversized request before Django copies it to disk."""

from typing import Any

from studies.limits import MAX_UPLOAD_BYTES, MB

# Room for the form around the largest file.
MAX_BODY_BYTES = MAX_UPLOAD_BYTES + MB


def with_body_limit(application: Any) -> Any:
    async def limited(scope: Any, receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        if b"transfer-encoding" in headers:
            status, text = 411, "A request with a body must state its Content-Length."
        elif int(headers.get(b"content-length", 0)) > MAX_BODY_BYTES:
            status, text = 413, f"An upload may be at most {MAX_UPLOAD_BYTES // MB} MB. Nothing was stored."
        else:
            await application(scope, receive, send)
            return
        reply_headers = [(b"content-type", b"text/plain"), (b"connection", b"close")]
        await send({"type": "http.response.start", "status": status, "headers": reply_headers})
        await send({"type": "http.response.body", "body": text.encode()})

    return limited
