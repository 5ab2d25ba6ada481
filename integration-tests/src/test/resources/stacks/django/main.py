from importlib import import_module
from urllib.parse import urlsplit

from django.apps import apps
from django.conf import settings
from django.db import connections

import django
from jobs import serve

settings.configure(
    INSTALLED_APPS=["django.contrib.contenttypes", "django.contrib.auth", "shop"],
    DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
)
django.setup()


def run(request):
    url = urlsplit(request["url"])
    connections.settings["default"].update(
        ENGINE=f"django.db.backends.{url.scheme}",
        HOST=url.hostname,
        PORT=url.port,
        USER=url.username,
        PASSWORD=url.password,
        NAME=url.path[1:],
    )
    connections["default"] = connections.create_connection("default")
    apps.get_model("contenttypes", "ContentType").objects.clear_cache()
    try:
        return getattr(import_module("shop.jobs"), request["job"])(*request["arguments"])
    finally:
        connections.close_all()


serve(run)
