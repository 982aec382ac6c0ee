"""The buttons on a case's page that propose it as an example, and take that back."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from annotations.actions.rules.examples import propose_example, withdraw_example
from annotations.models import Role
from annotations.permissions import Actor
from annotations.web.base import WRITE, go, page
from annotations.web.unsent import carry_over


@page((Role.ADJUDICATOR,), WRITE)
def example(request: HttpRequest, actor: Actor, objection_id: int) -> HttpResponse:
    act = withdraw_example if "withdraw" in request.POST else propose_example
    messages.success(request, f"{act(actor, objection_id=objection_id).title}.")
    back = go(actor, "objection", objection_id)
    carry_over(request, "comment", "text", "objection", to=back["Location"])
    return back
