import json
import os
import tempfile

from django.contrib.auth.models import Group, Permission
from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import F, Sum

from jobs import failure
from shop.models import Line, Order


def to_order(data):
    return Order(code=data["code"], customer=data["customer"], gift_id=999 if data["code"] == "orphan" else None)


def migrate(last_product):
    os.environ["LAST_PRODUCT"] = last_product
    call_command("migrate", "shop", verbosity=0)


def save(orders):
    keys = []
    for data in orders:
        order = to_order(data)
        order.save()
        for line in data["lines"]:
            Line(order=order, **line).save()
        keys.append(order.pk)
    return keys


@transaction.atomic
def save_and_update(orders):
    keys = []
    for data in orders:
        order = to_order(data)
        order.save()
        for line in data["lines"]:
            order.lines.create(**line)
        Order.objects.filter(pk=order.pk).update(lines_count=len(data["lines"]))
        keys.append(order.pk)
    return keys


@transaction.atomic
def bulk_create_and_update(orders):
    keys = bulk_create(orders)
    Order.objects.filter(pk__in=keys).update(lines_count=3)
    return keys


@transaction.atomic
def bulk_create(orders):
    created = Order.objects.bulk_create(map(to_order, orders))
    keys = [order.pk for order in created]
    if not connection.features.can_return_rows_from_bulk_insert:
        stored = dict(Order.objects.values_list("customer", "pk"))
        keys = [stored.get(order.customer) for order in created]
    Line.objects.bulk_create(
        Line(order_id=key, **line) for key, data in zip(keys, orders, strict=True) for line in data["lines"]
    )
    return keys


def loaddata(orders):
    objects = []
    lines = []
    for key, data in enumerate(orders, 1):
        objects.append(
            {"model": "shop.order", "pk": key, "fields": {"code": data["code"], "customer": data["customer"]}}
        )
        for line in data["lines"]:
            fields = {"order": key, "product": line["product_id"], "label": line["label"], "quantity": line["quantity"]}
            lines.append({"model": "shop.line", "pk": len(lines) + 1, "fields": fields})
    with tempfile.NamedTemporaryFile("w", suffix=".json") as fixture:
        json.dump(objects + lines, fixture)
        fixture.flush()
        call_command("loaddata", fixture.name, verbosity=0)
    return [each["pk"] for each in objects]


def recipe(orders, scope):
    with connection.cursor() as cursor:
        with transaction.atomic():
            cursor.execute(scope)
            for data in orders:
                order = Order.objects.create(code=data["code"], customer=data["customer"])
                Line.objects.bulk_create(Line(order=order, **line) for line in data["lines"])
        cursor.execute("SHOW winnow.rejects")
        names = [column[0] for column in cursor.description]
        rejects = [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
    return rejects


def crud(orders):
    seen = [save(orders[:2]), bulk_create(orders[2:])]
    order, made = Order.objects.get_or_create(code="new", defaults={"customer": "O'Neil \\ é"})
    seen += [order.pk, made, Order.objects.update_or_create(code="new", defaults={"lines_count": 7})[1]]
    with transaction.atomic():
        first = Order.objects.select_for_update().earliest("pk")
        first.customer = "changed"
        first.save()
        with transaction.atomic():
            first.lines.create(product_id=1, label="undone", quantity=1)
            transaction.set_rollback(True)
        seen.append(first.lines.update(quantity=F("quantity") + 1))
    seen.append(Order.objects.get(code=orders[1]["code"]).delete())
    seen.append(list(Order.objects.annotate(total=Sum("lines__quantity")).order_by("pk").values_list()))

    call_command("migrate", verbosity=0)
    group = Group.objects.create(name="clerks")
    group.permissions.set(Permission.objects.filter(codename__endswith="_order"))
    seen.append(list(group.permissions.values_list("codename", flat=True)))
    return seen


def upserts():
    target = {"unique_fields": ["code"]} if connection.features.supports_update_conflicts_with_target else {}
    both = [Order(code=code, customer="both") for code in ("new", "newer")]
    Order.objects.bulk_create(both, update_conflicts=True, update_fields=["customer"], **target)
    if_new = [Order(code=code, customer="if new") for code in ("new", "newest")]
    Order.objects.bulk_create(if_new, ignore_conflicts=True)
    return [order.pk for order in both + if_new]


def errors():
    Order.objects.create(code="taken", customer="first")
    return [
        failure(lambda: Order.objects.create(code="taken", customer="second")),
        failure(lambda: Order.objects.create(code="long", customer="x" * 21)),
        failure(
            transaction.atomic(lambda: Line.objects.create(order_id=999, product_id=1, label="orphan", quantity=1))
        ),
    ]
