"""A small service for a bot to call, with imaginary accounts, parcels and patients. Copy it as a start for yours.

    INTENTLINE_SERVICE_SECRET=change-me python -m bot.example_service

It uses only the standard library, and listens on 127.0.0.1:8081 unless it is given another port.
"""

import hmac
import json
import os
import sys
import time
from datetime import date
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

BALANCES = {"12345678": "250.75", "87654321": "12.00"}
CARDS = {"4111111111111111": "active"}
PARCEL_DAYS = {"1234567890": 2, "1122334455": None}
PATIENTS = {"123456": {"id": "123456", "full_name": "Test Patient", "birth_date": "1980-05-15"}}
SLOTS = ["09:00", "11:30", "15:00"]
# By patient: the day and the time.
APPOINTMENTS: dict[str, tuple[str, str]] = {}

_OLDEST_REQUEST_S = 300
_LARGEST_REQUEST_BYTES = 64 * 1024


def answer(intent: str, values: dict[str, str]) -> dict[str, Any]:
    if intent == "balance" and values.get("account") in BALANCES:
        return {"values": {"balance": BALANCES[values["account"]]}}
    if intent == "freeze" and values.get("card") in CARDS:
        CARDS[values["card"]] = "frozen"
        return {"values": {}}
    if intent == "tracking_delay" and values.get("parcel") in PARCEL_DAYS:
        days = PARCEL_DAYS[values["parcel"]]
        return {"values": {"days": days}} if days else {"reply": "lost", "transfer": True}
    return {"reply": "not_found"}


def answer_step(step: str, values: dict[str, str], is_verified: bool) -> dict[str, Any]:
    """For the clinic template. Each patient has one appointment at most."""
    patient, day = values.get("patient", ""), values.get("day", "")
    if step == "patient":
        return {"record": PATIENTS.get(patient, {})}
    if step == "message":
        return {"values": {}}
    if not is_verified:
        return {"transfer": True}
    if step == "appointment":
        return {"values": {"appointment": "T".join(APPOINTMENTS.get(patient, ()))}}
    if step == "cancel":
        APPOINTMENTS.pop(patient, None)
        return {"values": {}}
    free = [
        slot for slot in SLOTS if date.fromisoformat(day).weekday() < 5 and (day, slot) not in APPOINTMENTS.values()
    ]
    if step == "slots":
        return {"values": {"slots": free}}
    if values["time"] not in free:
        return {"reply": "taken"}
    APPOINTMENTS[patient] = day, values["time"]
    return {"values": {}}


def is_signed(secret: str, timestamp: str, signature: str, body: bytes) -> bool:
    expected = hmac.new(secret.encode(), f"{timestamp}.".encode() + body, "sha256").hexdigest()
    is_fresh = timestamp.isdecimal() and abs(time.time() - int(timestamp)) <= _OLDEST_REQUEST_S
    return is_fresh and hmac.compare_digest(expected.encode(), signature.encode())


def make_server(secret: str, port: int) -> HTTPServer:
    # A request that comes twice gets the same answer, and its work is done once.
    answered: dict[str, bytes] = {}

    class Handler(BaseHTTPRequestHandler):
        timeout = 5

        def do_POST(self) -> None:
            body = self.rfile.read(min(abs(int(self.headers.get("Content-Length", 0))), _LARGEST_REQUEST_BYTES))
            timestamp, signature = (self.headers.get(f"Intentline-{name}", "") for name in ("Timestamp", "Signature"))
            if not is_signed(secret, timestamp, signature, body):
                self.send_error(403)
                return
            request = json.loads(body)
            if (key := request["idempotency_key"]) not in answered:
                step, values = request.get("step"), request["values"]
                result = (
                    answer_step(step, values, request.get("verified")) if step else answer(request["intent"], values)
                )
                answered[key] = json.dumps(result).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(answered[key])

    return HTTPServer(("127.0.0.1", port), Handler)


if __name__ == "__main__":
    if not (shared_secret := os.environ.get("INTENTLINE_SERVICE_SECRET", "").strip()):
        sys.exit("Set INTENTLINE_SERVICE_SECRET, to the same value as for the bot.")
    with make_server(shared_secret, int(sys.argv[1]) if sys.argv[1:] else 8081) as server:
        print(f"Listening on http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()
