from django.db import migrations, models


class Migration(migrations.Migration):
    operations = (
        migrations.CreateModel(
            "Product",
            [("id", models.BigAutoField(primary_key=True)), ("name", models.CharField(max_length=20, unique=True))],
            options={"db_table": "products"},
        ),
        migrations.CreateModel(
            "Order",
            [
                ("id", models.BigAutoField(primary_key=True)),
                ("code", models.CharField(max_length=20, unique=True)),
                ("customer", models.CharField(max_length=20)),
            ],
            options={"db_table": "orders"},
        ),
        migrations.CreateModel(
            "Line",
            [
                ("id", models.BigAutoField(primary_key=True)),
                ("order", models.ForeignKey("Order", models.CASCADE, related_name="lines")),
                ("product", models.ForeignKey("Product", models.PROTECT)),
                ("label", models.CharField(max_length=50)),
                ("quantity", models.PositiveIntegerField()),
            ],
            options={"db_table": "order_lines"},
        ),
    )
