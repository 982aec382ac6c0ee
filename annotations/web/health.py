from django.http import HttpRequest, HttpResponse, JsonResponse

from annotations.models import Corpus
from annotations.permissions import PUBLIC
from annotations.web.base import page


@page(PUBLIC)
def health(request: HttpRequest) -> HttpResponse:
    """200 while the database answers, and 503 when it does not."""
    Corpus.objects.exists()
    return JsonResponse({"status": "ok"})
