from django.urls import path

from annotations.api.reference import reference
from annotations.api.site import api

urlpatterns = [path("docs", reference, name="api_reference"), path("", api.urls)]
