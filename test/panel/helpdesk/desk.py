"""django-helpdesk as it comes from PyPI, with one agent and one ticket. It prints its port when it is ready.

Usage: desk.py DATA_FOLDER SMTP_PORT PASSWORD QUESTION
"""

import secrets
import sys
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server
from socketserver import ThreadingMixIn

import django
from django.conf import settings

folder, smtp_port, password, question = sys.argv[1:]
contrib = ["admin", "auth", "contenttypes", "sessions", "sites", "messages", "staticfiles", "humanize"]

settings.configure(
    SECRET_KEY=secrets.token_hex(32),
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    SITE_ID=1,
    STATIC_URL="/static/",
    MEDIA_ROOT=folder,
    LOGIN_URL="/login/",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/desk.sqlite3"}},
    INSTALLED_APPS=[*(f"django.contrib.{name}" for name in contrib), "rest_framework", "helpdesk"],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                ]
            },
        }
    ],
    EMAIL_HOST="127.0.0.1",
    EMAIL_PORT=int(smtp_port),
    HELPDESK_TEAMS_MODE_ENABLED=False,
)
django.setup()

from django.contrib import admin
from django.contrib.auth.models import User
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.urls import include, path
from helpdesk.models import FollowUp, Queue, Ticket

urlpatterns = [path("admin/", admin.site.urls), path("", include("helpdesk.urls", namespace="helpdesk"))]

call_command("migrate", verbosity=0)
call_command("loaddata", "emailtemplate.json", verbosity=0)
User.objects.create_superuser("agent", password=password)
queue = Queue.objects.create(title="Shop", slug="shop", email_address="support@example.com")
ticket = Ticket.objects.create(title="Opening hours", queue=queue, description=question, submitter_email="customer@example.com")
FollowUp.objects.create(ticket=ticket, title="E-mail received", comment=question, public=True, message_id="<1@example.com>")


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


server = make_server("127.0.0.1", 0, StaticFilesHandler(get_wsgi_application()), Server, Quiet)
print(server.server_port, flush=True)
server.serve_forever()
