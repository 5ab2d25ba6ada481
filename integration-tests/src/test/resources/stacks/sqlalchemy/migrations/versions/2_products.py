import os

from alembic import op

import sqlalchemy as sa

revision = "2"
down_revision = "1"


def upgrade():
    op.bulk_insert(
        sa.table("products", sa.column("name")),
        [{"name": name} for name in ("bolt", "nut", os.environ["LAST_PRODUCT"])],
    )
    op.add_column("orders", sa.Column("lines_count", sa.Integer, nullable=False, server_default="0"))
