import os
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy.dialects import mysql, postgresql
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column, relationship

from jobs import failure, serve
from sqlalchemy import ForeignKey, String, create_engine, func, insert, select, text, update


class Base(DeclarativeBase):
    pass


class Line(Base):
    __tablename__ = "order_lines"
    id: Mapped[int] = mapped_column(primary_key=True)
    order_id: Mapped[int] = mapped_column(ForeignKey("orders.id"))
    product_id: Mapped[int]
    label: Mapped[str] = mapped_column(String(50))
    quantity: Mapped[int]


class Order(Base):
    __tablename__ = "orders"
    id: Mapped[int] = mapped_column(primary_key=True)
    code: Mapped[str] = mapped_column(String(20))
    customer: Mapped[str] = mapped_column(String(20))
    lines_count: Mapped[int] = mapped_column(server_default="0")
    lines: Mapped[list[Line]] = relationship(cascade="all, delete-orphan")


def to_order(data):
    return Order(code=data["code"], customer=data["customer"], lines=[Line(**line) for line in data["lines"]])


def migrate(engine, last_product):
    os.environ["LAST_PRODUCT"] = last_product
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")))
    with engine.connect() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


def add_all(engine, orders):
    with Session(engine) as session, session.begin():
        added = [to_order(data) for data in orders]
        session.add_all(added)
        session.flush()
        return [order.id for order in added]


def add(engine, orders):
    return [add_all(engine, [data])[0] for data in orders]


def recipe(engine, orders, scope):
    with engine.connect() as connection, Session(connection) as session:
        session.execute(text(scope))
        session.add_all(to_order(data) for data in orders)
        session.commit()
        rejects = session.execute(text("SHOW winnow.rejects")).mappings().all()
    return [dict(reject) for reject in rejects]


def crud(engine, orders):
    seen = [add(engine, orders[:2]), add_all(engine, orders[2:])]
    with Session(engine) as session, session.begin():
        session.execute(
            insert(Order), [{"code": "new", "customer": "O'Neil \\ é"}, {"code": "newer", "customer": "%s"}]
        )
        first = session.get(Order, seen[0][0], with_for_update=True)
        first.customer = "changed"
        savepoint = session.begin_nested()
        first.lines.append(Line(product_id=1, label="undone", quantity=1))
        session.flush()
        savepoint.rollback()
        session.merge(Order(id=500, code="merged", customer="merged"))
        seen.append(session.execute(update(Line).values(quantity=Line.quantity + 1)).rowcount)
        session.delete(session.get(Order, seen[0][1]))
        totals = select(Order.id, func.sum(Line.quantity)).outerjoin(Line).group_by(Order.id).order_by(Order.id)
        seen.append([list(row) for row in session.execute(totals)])
    return seen


def upserts(engine):
    both = [{"code": code, "customer": "inserted"} for code in ("new", "newer")]
    with Session(engine) as session, session.begin():
        if engine.name == "mysql":
            upsert = mysql.insert(Order).values(both).on_duplicate_key_update(customer="both")
            return [session.execute(upsert).lastrowid]
        upsert = postgresql.insert(Order).on_conflict_do_update(index_elements=["code"], set_={"customer": "both"})
        return session.scalars(upsert.returning(Order.id), both).all()


def errors(engine):
    def create(code, customer, *lines):
        add(engine, [{"code": code, "customer": customer, "lines": lines}])

    create("taken", "first")
    return [
        failure(lambda: create("taken", "second")),
        failure(lambda: create("long", "x" * 21)),
        failure(lambda: create("orphan", "third", {"product_id": 999, "label": "orphan", "quantity": 1})),
    ]


def add_all_with_psycopg2(engine, orders):
    other = create_engine(engine.url.set(drivername="postgresql+psycopg2"))
    try:
        return add_all(other, orders)
    finally:
        other.dispose()


def run(request):
    engine = create_engine(request["url"])
    try:
        return globals()[request["job"]](engine, *request["arguments"])
    finally:
        engine.dispose()


serve(run)
