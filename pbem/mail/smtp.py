"""Sends mail by SMTP, and tells a passing failure from a final one."""

import base64
import contextlib
import re
import selectors
import smtplib
import threading
from concurrent.futures import Future

from pbem.errors import Refused
from pbem.mail import transport
from pbem.mail.account import Account
from pbem.mail.compose import wire_address
from pbem.mail.connection import (
    forget_tls_errors,
    line_trouble,
    login_refused,
    no_starttls,
    quoted,
    send_promptly,
    server_name,
    tls_context,
)
from pbem.mail.credentials import read_secret
from pbem.mail.refusals import About, refusal_is_about
from pbem.mail.transport import Deferred, MailTrouble, Rejected, Unanswered, Unexplained
from pbem.markers import HIDDEN_ADDRESS

# Outlook names the whole new Message-ID, and Amazon SES the part before the @. A short one could be guessed.
_NEW_ID = re.compile(r"<([^<>@\s]{20,200})@[^<>\s]+>|^Ok ([0-9a-f-]{40,100})$")
_PROMPT_SECONDS = 5
"""After so long, the wait for the answer to a message goes on in a thread."""
_MOST_UNANSWERED = 10
_CLOSING, _TOO_BIG, _LOG_IN_FIRST = 421, 552, (530, 534, 535, 538)
_GOODBYE_SECONDS = 2


class SmtpSender:
    """Keeps one connection open between messages. Not for use by two threads at once."""

    def __init__(self, account: Account) -> None:
        self.account = account
        self._server = server_name(account, "SMTP")
        self._smtp: smtplib.SMTP | None = None
        self._waiting: list[threading.Thread] = []

    def send(self, sender: str, recipient: str, message: bytes) -> str | None:
        self._waiting = [thread for thread in self._waiting if thread.is_alive()]
        if len(self._waiting) >= _MOST_UNANSWERED:
            raise self._unavailable(f"it has yet to answer {_MOST_UNANSWERED} messages")
        try:
            sender = sender and wire_address(sender)
        except Refused as error:
            raise Deferred(str(error), everyone=True, needs_person=True) from None
        try:
            recipient = wire_address(recipient)
        except Refused as error:
            raise Rejected(str(error)) from None
        if message.count(b"\n") != message.count(b"\r\n"):
            message = re.sub(rb"\r?\n", b"\r\n", message)
        forget_tls_errors()
        try:
            smtp = self._begin(sender, message)
            code, text = smtp.rcpt(recipient)
            if code in (250, 251):
                code, text = self._data(smtp, sender, recipient, message)
                if code == 250:
                    return _new_id(text, sender, recipient)
        except OSError as error:
            # Not retried here: the server may have taken the message before the line broke.
            self._drop()
            raise _for_everyone(line_trouble(self.account, "SMTP", error)) from error
        except BaseException:
            self._drop()
            raise
        trouble = self._judge(code, quoted(text), recipient)
        self._reset(smtp, trouble)
        raise trouble

    def finish(self) -> None:
        while self._waiting:
            self._waiting.pop().join()

    def check(self) -> None:
        self.close()
        self._smtp = self._connect()

    def close(self) -> None:
        if self._smtp and self._smtp.sock:
            with contextlib.suppress(OSError):
                self._smtp.sock.settimeout(_GOODBYE_SECONDS)
                self._smtp.quit()
        self._drop()

    def _drop(self) -> None:
        smtp, self._smtp = self._smtp, None
        if smtp:
            with contextlib.suppress(OSError):
                smtp.close()

    def _reset(self, smtp: smtplib.SMTP, trouble: MailTrouble) -> None:
        if not (isinstance(trouble, Deferred) and trouble.everyone):
            with contextlib.suppress(OSError):
                if smtp.rset()[0] == 250:
                    return
        self._drop()

    def _begin(self, sender: str, message: bytes) -> smtplib.SMTP:
        """A connection that accepted MAIL FROM. A kept one may have timed out, or its login expired."""
        if self._smtp:
            with contextlib.suppress(OSError):
                if _mail(self._smtp, sender, message)[0] == 250:
                    return self._smtp
            self._drop()
        self._smtp = self._connect()
        code, text = _mail(self._smtp, sender, message)
        if code == 250:
            return self._smtp
        answer = f"{code} {quoted(text)}"
        if code < 500 or refusal_is_about(answer) is About.QUOTA or "limit" in answer.lower():
            raise self._unavailable(answer)
        raise self._account_refused(answer)

    def _data(self, smtp: smtplib.SMTP, sender: str, recipient: str, message: bytes) -> tuple[int, bytes]:
        code, text = smtp.docmd("DATA")
        if code != 354:
            # Even a 250 is a failure here, since the message has not been sent yet.
            return (code if code >= 400 else _CLOSING), text
        smtp.send((b"\n" + message).replace(b"\n.", b"\n..")[1:].removesuffix(b"\r\n") + b"\r\n.\r\n")
        assert smtp.sock is not None
        with selectors.DefaultSelector() as selector:
            selector.register(smtp.sock, selectors.EVENT_READ)
            if selector.select(min(self.account.timeout, _PROMPT_SECONDS)):
                return smtp.getreply()
        # To hang up now would have the mail delivered twice. The next one gets a connection of its own.
        smtp.sock.settimeout(transport.ANSWER_SECONDS)
        outcome: Future[str | None] = Future()
        self._smtp = None
        self._waiting.append(
            threading.Thread(target=self._await, args=(smtp, sender, recipient, outcome), daemon=True)
        )
        self._waiting[-1].start()
        raise Unanswered(f"The {self._server} has yet to answer the mail to {recipient}.", outcome)

    def _await(self, smtp: smtplib.SMTP, sender: str, recipient: str, outcome: Future[str | None]) -> None:
        try:
            with contextlib.closing(smtp):
                code, text = smtp.getreply()
        except OSError:
            silence = f"The {self._server} never answered the mail to {recipient}; it can be retried."
            outcome.set_exception(Deferred(silence))
            return
        if code == 250:
            outcome.set_result(_new_id(text, sender, recipient))
        else:
            outcome.set_exception(self._judge(code, quoted(text), recipient))

    def _connect(self) -> smtplib.SMTP:
        account = self.account
        try:
            with contextlib.ExitStack() as on_failure:
                smtp = _dial(account)
                on_failure.callback(smtp.close)
                _greet(smtp, account)
                if account.user:
                    self._log_in(smtp, account.user)
                on_failure.pop_all()
        except MailTrouble as trouble:
            raise _for_everyone(trouble) from None
        except smtplib.SMTPResponseException as error:
            raise self._unavailable(f"{error.smtp_code} {quoted(error.smtp_error)}") from None
        except (OSError, UnicodeError) as error:
            raise _for_everyone(line_trouble(account, "SMTP", error)) from error
        return smtp

    def _log_in(self, smtp: smtplib.SMTP, user: str) -> None:
        # smtplib's own login takes only ASCII, and repeats a wrong password for every mechanism.
        offered = smtp.esmtp_features.get("auth", "").upper().split()
        usable = ["XOAUTH2"] if self.account.uses_token else ["PLAIN", "LOGIN"]
        mechanism = next((each for each in usable if each in offered), None)
        if mechanism is None:
            raise MailTrouble(
                f"The {self._server} offers no login by {' or '.join(usable)} "
                f"(it offers {quoted(', '.join(offered)) or 'none'}); check `port`, `security` and `user` "
                "in [smtp], and whether it wants a password or token_command.",
                needs_person=True,
            )
        secret = read_secret(self.account, "SMTP")
        if mechanism == "LOGIN":
            code, text = smtp.docmd("AUTH", mechanism)
            answers = [user, secret]
        else:
            proof = (
                f"\0{user}\0{secret}" if mechanism == "PLAIN" else f"user={user}\1auth=Bearer {secret}\1\1"
            )
            code, text = smtp.docmd("AUTH", f"{mechanism} {_base64(proof)}")
            answers = [""]  # A refused token draws a challenge, and the verdict follows an empty line.
        for answer in answers:
            if code == 334:
                code, text = smtp.docmd(_base64(answer))
        if code == 235:
            return
        said = f"{code} {quoted(text, secret)}"
        raise self._unavailable(said) if 400 <= code < 500 else login_refused(self.account, "SMTP", said)

    def _judge(self, code: int, text: str, recipient: str) -> MailTrouble:
        """What a refusal of the recipient or of the message means."""
        answer, about = f"{code} {text}", refusal_is_about(text)
        # Trouble with the account is told to the moderators of all games, so it names no player.
        unnamed = re.sub(rf"<?{re.escape(recipient)}>?", HIDDEN_ADDRESS, answer, flags=re.IGNORECASE)
        if code == _CLOSING or code < 400 or about is About.QUOTA:
            return self._unavailable(unnamed)
        if about is About.ACCOUNT or (code in _LOG_IN_FIRST and about is About.UNSAID):
            return self._account_refused(unnamed) if code >= 500 else self._unavailable(unnamed)
        if code < 500:
            return Deferred(
                f"The {self._server} put off the mail to {recipient} ({answer}); it can be retried."
            )
        outage = Deferred(
            f"The {self._server} refuses mail to several addresses ({unnamed}); "
            "check the account at its provider, and that it may send from the address in [mail].",
            everyone=True,
        )
        if about is About.UNSAID:
            return Unexplained(f"The {self._server} refused the mail to {recipient} ({answer}).", outage)
        remedy = (
            "it is too large, or that mailbox is full"
            if code == _TOO_BIG or "full" in text
            else "check that address"
        )
        return Rejected(
            f"The {self._server} refused the mail to {recipient} for good ({answer}); {remedy}.", outage
        )

    def _unavailable(self, answer: str) -> Deferred:
        remedy = "try again later"
        if refusal_is_about(answer) is About.QUOTA:
            remedy = "wait, and set send_per_hour or send_per_day in [limits] below the provider's limit"
        return Deferred(f"The {self._server} takes no mail for now ({answer}); {remedy}.", everyone=True)

    def _account_refused(self, answer: str) -> Deferred:
        return Deferred(
            f"The {self._server} will not send for this account ({answer}); "
            "check the login in [smtp], and that it may send from the address in [mail].",
            everyone=True,
            needs_person=True,
        )


def _dial(account: Account) -> smtplib.SMTP:
    # Given no name of its own, smtplib asks the DNS for one, which can take many seconds.
    where = (account.host, account.port_for("SMTP"), "localhost")
    if account.security == "tls":
        return smtplib.SMTP_SSL(*where, timeout=account.timeout, context=tls_context(account))
    return smtplib.SMTP(*where, timeout=account.timeout)


def _greet(smtp: smtplib.SMTP, account: Account) -> None:
    assert smtp.sock is not None
    send_promptly(smtp.sock)
    own = smtp.sock.getsockname()[0].partition("%")[0]
    smtp.local_hostname = f"[IPv6:{own}]" if ":" in own else f"[{own}]"
    smtp.ehlo_or_helo_if_needed()
    if account.security == "starttls":
        if not smtp.has_extn("starttls"):
            raise no_starttls(account, "SMTP")
        smtp.starttls(context=tls_context(account))
        smtp.ehlo_or_helo_if_needed()


def _mail(smtp: smtplib.SMTP, sender: str, message: bytes) -> tuple[int, bytes]:
    eight_bit = not message.isascii() and smtp.has_extn("8bitmime")
    return smtp.mail(sender, ["BODY=8BITMIME"] if eight_bit else [])


def _new_id(answer: bytes, sender: str, recipient: str) -> str | None:
    """An address looks like an id, and whoever knew it could pass for having had the mail."""
    found = _NEW_ID.search(answer.decode("ascii", "ignore").replace(recipient, "").replace(sender, ""))
    return found and (found[1] or found[2])


def _base64(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def _for_everyone(trouble: MailTrouble) -> Deferred:
    return Deferred(str(trouble), everyone=True, needs_person=trouble.needs_person)
