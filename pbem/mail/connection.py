"""What IMAP and SMTP connections share: verified TLS, and a sentence for each way of failing."""

import base64
import re
import socket
import ssl

from pbem.mail.account import Account, Service
from pbem.mail.tokens import drop_old_token
from pbem.mail.transport import MailTrouble

_MAX_QUOTE = 300
_UNUSED = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class LoginRefused(MailTrouble):
    """The server was reached, and does not take this name and secret."""


def tls_context(account: Account) -> ssl.SSLContext:
    """Checks the chain and the host name, against `ca_file` alone if there is one."""
    try:
        context = ssl.create_default_context(cafile=account.ca_file)
    except OSError as error:
        cause = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise MailTrouble(
            f"Cannot use the ca_file {account.ca_file} ({cause}); correct it in pbem.toml.", needs_person=True
        ) from None
    if account.ca_file:
        # Python 3.13 wants extensions that a plain `openssl req -x509` leaves out. The owner named this file.
        context.verify_flags = context.verify_flags & ~ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN
    return context


def forget_tls_errors() -> None:
    """From Python 3.13 on, one line's broken pipe can be raised again on a healthy line of the same thread.

    See https://github.com/python/cpython/issues/148594. Making a TLS object empties OpenSSL's queue of errors.
    """
    _UNUSED.wrap_bio(ssl.MemoryBIO(), ssl.MemoryBIO(), server_hostname="unused")


def send_promptly(connection: socket.socket) -> None:
    """Without this, the last piece of a message waits some 40 ms for a delayed acknowledgement."""
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def server_name(account: Account, service: Service) -> str:
    host = f"[{account.host}]" if ":" in account.host else account.host
    return f"{service} server {host}:{account.port_for(service)}"


def quoted(answer: object, secret: str = "") -> str:
    """A server's words as one short, printable line, less the secret in case it was echoed."""
    text = answer.decode(errors="replace") if isinstance(answer, bytes) else str(answer)
    if secret:
        for form in (secret, ascii(secret.encode())[2:-1], base64.b64encode(secret.encode()).decode()):
            text = text.replace(form, "***")
        text = re.sub(r"(?!AUTH[A-Z]+\])[A-Za-z0-9+/]{20,}={0,2}", "***", text)
    text = re.sub(r"""\bb(['"])(.*)\1$""", r"\2", text)  # imaplib puts the repr of bytes in its errors
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())[:_MAX_QUOTE]


def login_refused(account: Account, service: Service, answer: str) -> MailTrouble:
    if account.token_file is not None:
        if drop_old_token(account.token_file, account.timeout):
            return MailTrouble(
                f"The {server_name(account, service)} refused the access token ({answer}); "
                "the next try gets a new one."
            )
        remedy = f"check that this account may use {service}, or run `pbem login` and sign in as that user"
    elif account.token_command is not None:
        remedy = "check `user`, and that token_command prints a current access token for mail"
    else:
        remedy = "check `user` and the password (many providers want an app password)"
        remedy += ", which `pbem login` replaces" if account.password_file else ""
    return LoginRefused(
        f"The {server_name(account, service)} refused the login of {account.user} ({answer}); {remedy}.",
        needs_person=True,
    )


def no_starttls(account: Account, service: Service) -> MailTrouble:
    return MailTrouble(
        f"The {server_name(account, service)} does not offer STARTTLS, so no password was sent; "
        'use security = "tls" and the port for it.',
        needs_person=True,
    )


def line_trouble(account: Account, service: Service, error: Exception) -> MailTrouble:
    """The sentence for a connection that could not be made, or broke."""
    server, table = server_name(account, service), f"[{service.lower()}]"
    # smtplib and imaplib wrap the socket's error in their own.
    cause = error.__context__ if isinstance(error.__context__, TimeoutError) else error
    if isinstance(cause, ssl.SSLCertVerificationError):
        return MailTrouble(
            f"The certificate of the {server} is not trusted ({cause.verify_message.rstrip('.')}); "
            f"check `host` in {table}, or name a private authority's certificate in ca_file.",
            needs_person=True,
        )
    if isinstance(cause, ssl.SSLError) and re.search("WRONG_VERSION|RECORD_LAYER|UNKNOWN_PROTO", str(cause)):
        return MailTrouble(
            f'The {server} does not speak TLS on that port; try security = "starttls" in {table}.',
            needs_person=True,
        )
    if isinstance(cause, TimeoutError):
        return MailTrouble(
            f"The {server} did not answer in {account.timeout:g} seconds; "
            f"check the network, and that `port` and `security` in {table} belong together."
        )
    if isinstance(cause, socket.gaierror):
        return MailTrouble(f"Cannot find the {server}; check `host` in {table}, and the network.")
    if isinstance(cause, ConnectionRefusedError):
        return MailTrouble(
            f"Cannot reach the {server} (connection refused); check that it is up, "
            f"and `host` and `port` in {table}."
        )
    detail = quoted(getattr(cause, "strerror", None) or cause) or type(cause).__name__
    return MailTrouble(
        f"The connection to the {server} failed ({detail}); if that lasts, check the network and {table}."
    )
