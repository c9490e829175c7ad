"""Sending through a real SMTP server."""

import socket
import sys
from contextlib import closing

import pytest
import trustme

from pbem.mail.account import Account
from pbem.mail.connection import tls_context
from pbem.mail.smtp import SmtpSender
from pbem.mail.transport import Deferred, MailTrouble, Rejected, Unexplained
from tests.support.servers import PASSWORD, MailServers
from tests.support.shelf import letter

HOST, ANN = "host@example.org", "ann@example.org"


@pytest.fixture(scope="module")
def shared():
    with MailServers() as servers:
        yield servers


@pytest.fixture
def servers(shared):
    shared.clear_faults()
    shared.accepted.clear()
    shared.smtp_logins.clear()
    return shared


@pytest.fixture
def sender(servers):
    with closing(SmtpSender(servers.smtp_account(HOST))) as sender:
        yield sender


def send_one(account):
    with closing(SmtpSender(account)) as sender:
        sender.send(HOST, ANN, letter("one"))


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_messages_arrive_intact_over_one_prompt_connection(servers, security):
    reader = f"{security}@example.org"
    messages = [letter("one", body=".\r\n..dots"), letter("two", body="é")]
    with closing(SmtpSender(servers.smtp_account(HOST, security))) as sender:
        for message in messages:
            sender.send(HOST, reader, message)
        assert sender._smtp.sock.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
    assert [(each.sender, each.recipient, each.raw, each.user) for each in servers.accepted] == [
        (HOST, reader, message, HOST) for message in messages
    ]
    assert all(got.endswith(sent) for got, sent in zip(servers.inbox(reader), messages, strict=True))
    assert servers.smtp_logins == [(HOST, "PLAIN", True)]


def test_a_local_server_needs_no_login(servers):
    send_one(Account(host="127.0.0.1", port=servers.players_port, security="none"))
    assert [each.user for each in servers.accepted] == [None]


def test_check_logs_in_and_sends_nothing(servers, sender):
    sender.check()
    assert (servers.smtp_logins, servers.accepted) == ([(HOST, "PLAIN", True)], [])


@pytest.mark.parametrize("mechanism", ["PLAIN", "LOGIN"])
def test_a_changed_password_is_tried_once_and_read_afresh(servers, mechanism):
    user = f"{mechanism.lower()}@example.org"
    servers.offer_logins(mechanism)
    with closing(SmtpSender(servers.smtp_account(user))) as sender:
        sender.check()
        servers.change_password(user, "mot de passé")
        with pytest.raises(Deferred, match=r"refused the login.*535") as caught:
            sender.send(user, ANN, letter("one"))
        assert caught.value.everyone
        assert caught.value.needs_person
        assert PASSWORD not in str(caught.value)
        servers.password_file(user).write_text("mot de passé", encoding="utf-8")
        sender.send(user, ANN, letter("one"))
    assert servers.smtp_logins == [(user, mechanism, admitted) for admitted in (True, False, True)]


def test_oauth2_runs_the_token_command_for_each_login(servers, tmp_path):
    command = [sys.executable, "-Sc", "print(open('token').read())"]
    account = servers.smtp_account(HOST, "starttls", password_file=None, token_command=command).at(tmp_path)
    with closing(SmtpSender(account)) as sender:
        (tmp_path / "token").write_text("expired" * 300)
        with pytest.raises(Deferred, match=r"refused the login.*535.*token_command"):
            sender.check()
        (tmp_path / "token").write_text(PASSWORD)
        sender.send(HOST, ANN, letter("one"))
    assert servers.smtp_logins == [(HOST, "XOAUTH2", False), (HOST, "XOAUTH2", True)]


def test_a_server_that_wants_a_token_says_so(servers, sender):
    servers.offer_logins("XOAUTH2")
    with pytest.raises(Deferred, match=r"it offers XOAUTH2.*token_command"):
        sender.check()


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_no_password_goes_to_a_server_with_a_wrong_certificate(servers, security, tmp_path):
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
    for changes in ({"ca_file": tmp_path / "other.pem"}, {"ca_file": None}, {"host": "localhost"}):
        with pytest.raises(Deferred, match="is not trusted") as caught:
            send_one(servers.smtp_account(HOST, security, **changes))
        assert caught.value.everyone
        assert caught.value.needs_person
    assert servers.smtp_logins == []


def test_a_server_without_starttls_is_not_used_in_the_clear(servers):
    with pytest.raises(Deferred, match="does not offer STARTTLS"):
        send_one(servers.smtp_account(HOST, "starttls", port=servers.players_port))
    assert servers.accepted == []


def test_a_missing_login_needs_a_person(servers):
    with pytest.raises(Deferred, match="530") as caught:
        send_one(servers.smtp_account(HOST, user=None, password_file=None))
    assert caught.value.needs_person


def test_starttls_on_the_tls_port_times_out_with_advice(servers):
    with pytest.raises(Deferred, match=r"did not answer.*`port` and `security`"):
        send_one(servers.smtp_account(HOST, "starttls", port=servers.smtp_account(HOST).port, timeout=0.1))


@pytest.mark.parametrize(
    ("at", "code", "text", "meaning"),
    [
        ("RCPT", 450, "4.2.0 Greylisted", "later"),
        ("RCPT", 452, "4.2.2 Mailbox over quota", "later"),
        ("DATA", 451, "4.3.0 Try again", "later"),
        ("RCPT", 550, "5.1.1 No such user", "never"),
        ("RCPT", 550, "5.1.1 <ratelimit@example.org> is unknown", "never"),
        ("RCPT", 552, "5.2.2 Mailbox full, storage limit exceeded", "never"),
        ("DATA", 552, "5.3.4 Message size limit exceeded", "never"),
        ("DATA", 554, "5.7.1 Looks like spam", "unsaid"),
        ("DATA", 421, "4.3.2 Shutting down", "nobody"),
        ("MAIL", 451, "4.3.0 Try again", "nobody"),
        ("MAIL", 550, "5.4.5 Daily user sending limit exceeded", "nobody"),
        ("RCPT", 550, "5.4.5 Kontingent verbraucht", "nobody"),
        ("DATA", 550, "5.4.5 Daily user sending quota exceeded", "nobody"),
        ("DATA", 554, "5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException", "nobody"),
        ("RCPT", 450, "4.7.1 Rate limit reached", "nobody"),
        ("MAIL", 553, "5.7.1 Not your address", "person"),
        ("RCPT", 553, "5.7.1 <host@example.org>: Sender address rejected: not owned by user", "person"),
        ("RCPT", 554, "5.7.1 <ann@example.org>: Relay access denied", "person"),
        ("DATA", 554, "5.2.252 SendAsDenied", "person"),
    ],
)
def test_a_refusal_says_whether_and_for_whom_to_retry(servers, sender, at, code, text, meaning):
    servers.answer_next(1, code, text, at=at)
    with pytest.raises(MailTrouble) as caught:
        sender.send(HOST, ANN, letter("refused"))
    trouble = caught.value
    # Trouble with the account is told to the moderators of all games, so it must name no player.
    shown = text.replace(f"<{ANN}>", "(address hidden)") if meaning in ("nobody", "person") else text
    assert f"{code} {shown}" in str(trouble)
    assert (type(trouble), getattr(trouble, "everyone", None), trouble.needs_person) == {
        "later": (Deferred, False, False),
        "unsaid": (Unexplained, False, False),
        "never": (Rejected, None, False),
        "nobody": (Deferred, True, False),
        "person": (Deferred, True, True),
    }[meaning]
    sender.send(HOST, ANN, letter("next"))
    assert [each.raw for each in servers.accepted] == [letter("next")]


def test_one_bad_recipient_costs_the_others_nothing(servers, sender):
    servers.answer_recipient("gone@example.org", 550, "5.1.1 No such user")
    for recipient in ("gone@example.org", "out@example.net", "zoë@example.org", f"{ANN}>\r\nRSET", ""):
        with pytest.raises(Rejected):
            sender.send(HOST, recipient, letter("one"))
    sender.send(HOST, ANN, letter("one"))
    assert [each.recipient for each in servers.accepted] == [ANN]
    assert len(servers.smtp_logins) == 1


def test_a_line_dropped_after_data_is_deferred_and_not_sent_again_unasked(servers, sender):
    sender.check()
    servers.drop_after_data()
    with pytest.raises(Deferred, match=r"connection to the SMTP server .* failed"):
        sender.send(HOST, ANN, letter("one"))
    assert len(servers.accepted) == 1


def test_a_stale_connection_or_an_expired_session_is_reopened(servers, sender):
    sender.check()
    servers.stop_smtp()
    servers.start_smtp()
    sender.send(HOST, ANN, letter("one"))
    servers.answer_next(1, 530, "5.7.0 Session expired", at="MAIL")
    sender.send(HOST, ANN, letter("two"))
    assert [each.raw for each in servers.accepted] == [letter("one"), letter("two")]


def test_a_server_that_is_down_defers_everyone(servers, sender):
    sender.check()
    servers.stop_smtp()
    with pytest.raises(Deferred, match="Cannot reach the SMTP server") as caught:
        sender.send(HOST, ANN, letter("one"))
    assert caught.value.everyone
    assert not caught.value.needs_person


@pytest.mark.parametrize(
    ("answer", "new_id"),
    [
        (
            "2.0.0 OK <AM0PR04MB6481C0FFEE1234@AM0PR04MB.example.com> [Hostname=AM0]",
            "AM0PR04MB6481C0FFEE1234",
        ),
        (f"Ok {'0100018c-0f' * 5}", "0100018c-0f" * 5),
        ("2.0.0 Ok: queued as 4T3xYz", None),
        ("2.0.0 Accepted from <thursday.evening.games@example.org>", None),
    ],
)
def test_a_new_message_id_is_taken_from_the_answer(servers, sender, answer, new_id):
    servers.answer_next(1, 250, answer)
    assert sender.send("thursday.evening.games@example.org", ANN, letter("one")) == new_id


def smtp_line(account):
    line = socket.create_connection((account.host, account.port))
    return tls_context(account).wrap_socket(line, server_hostname=account.host)


def test_a_broken_line_to_another_server_costs_no_mail(servers):
    """From Python 3.13 on, its error could be raised again on the healthy one."""
    with closing(SmtpSender(servers.smtp_account(HOST, "tls"))) as sender:
        for _ in range(20):
            sender.send(HOST, ANN, letter("one"))
            with closing(smtp_line(sender.account)) as other, pytest.raises(OSError):
                socket.socket.shutdown(other, socket.SHUT_WR)
                other.send(b"NOOP\r\n")
    assert (len(servers.accepted), len(servers.smtp_logins)) == (20, 1)
