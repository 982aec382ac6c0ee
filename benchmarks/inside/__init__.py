"""Scripts that prepare a home from within Django. Each runs as its own process, with PRIGOVOR_HOME set."""

import os

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "reviewsite.settings"
django.setup()
