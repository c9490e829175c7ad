"""Count the tries at a message or a game that never came to an end."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for table in ("games", "incoming"):
        op.add_column(table, sa.Column("open_tries", sa.Integer(), nullable=False, server_default="0"))
