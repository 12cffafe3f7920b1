"""A process plugin for anole: a loader for .eml and .mbox files.

anole plugin build .
anole plugin install mail.py
"""

import email.policy
import hashlib
import re
from collections.abc import Iterator
from email.message import EmailMessage

import anole_sdk as sdk


def load(_: sdk.Settings, file: sdk.File) -> Iterator[sdk.Document]:
    """Yields a document for each message, and one for each of its attachments."""
    is_mailbox = file.data.startswith(b"From ")
    entries = re.split(rb"(?m)^From .*\n", file.data) if is_mailbox else [file.data]
    seen = set()
    for raw in entries:
        message = email.message_from_bytes(raw, policy=email.policy.default)
        # A key must survive edits to the rest of the mailbox, unlike a position.
        key = field(message, "Message-ID").strip("<>")
        key = key or hashlib.sha256(raw.strip()).hexdigest()[:16]
        if key in seen:
            continue
        seen.add(key)
        try:
            yield from documents(message, key if is_mailbox else "")
        except (LookupError, ValueError) as error:
            raise sdk.Error("damaged", str(error)) from error


def documents(message: EmailMessage, key: str) -> Iterator[sdk.Document]:
    subject = field(message, "Subject")
    date = getattr(message["Date"], "datetime", None)
    metadata = {"from": field(message, "From"), "to": field(message, "To")}
    body = message.get_body(("plain",))
    text = "\n".join((body.get_content() if body else subject).splitlines())
    if text.strip():
        yield sdk.Document(
            text,
            key=key,
            title=subject,
            content_type="email",
            date=date,
            metadata=metadata,
            marks=[sdk.Mark(0, part=subject)],
        )
    for attachment in message.iter_attachments():
        name = attachment.get_filename()
        data = attachment.get_payload(decode=True)
        if name and isinstance(data, bytes):
            # The host loads a part like a file, so a PDF needs no code here.
            part = sdk.Part(f"{key}/{name}" if key else name, data)
            yield sdk.Document(part=part, date=date, metadata=metadata)


def field(message: EmailMessage, name: str) -> str:
    return str(message.get(name, ""))


if __name__ == "__main__":
    loader = sdk.Loader(
        "mail",
        load,
        match=["*.eml", "*.mbox"],
        description="Reads e-mail messages and mailboxes, with their attachments.",
    )
    sdk.serve(sdk.Module("mail", "1.1.0", [loader]))
