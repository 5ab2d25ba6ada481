import os

from django.db import migrations, models


def seed(apps, _):
    product = apps.get_model("shop", "Product")
    product.objects.bulk_create(product(name=name) for name in ("bolt", "nut", os.environ["LAST_PRODUCT"]))


class Migration(migrations.Migration):
    dependencies = (("shop", "0001_tables"),)
    operations = (
        migrations.RunPython(seed),
        migrations.AddField("Order", "lines_count", models.IntegerField(default=0)),
        migrations.AddField("Order", "gift", models.ForeignKey("Product", models.PROTECT, null=True)),
    )
