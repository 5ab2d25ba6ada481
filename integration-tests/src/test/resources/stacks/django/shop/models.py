from django.db import models


class Product(models.Model):
    name = models.CharField(max_length=20, unique=True)

    class Meta:
        db_table = "products"


class Order(models.Model):
    code = models.CharField(max_length=20, unique=True)
    customer = models.CharField(max_length=20)
    lines_count = models.IntegerField(default=0)
    gift = models.ForeignKey(Product, models.PROTECT, null=True)

    class Meta:
        db_table = "orders"


class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE, related_name="lines")
    product = models.ForeignKey(Product, models.PROTECT)
    label = models.CharField(max_length=50)
    quantity = models.PositiveIntegerField()

    class Meta:
        db_table = "order_lines"
