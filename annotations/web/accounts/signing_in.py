"""Signing in, the first admin, passwords, and joining by a link."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth import views as auth
from django.contrib.auth.forms import PasswordChangeForm, UserCreationForm
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse_lazy
from django.utils.translation import gettext as _

from annotations.actions.accounts.accounts import check_first_admin_link, create_first_admin, has_admin
from annotations.actions.accounts.links import link_tokens, live_offer, use_joining_link, use_password_link
from annotations.permissions import PUBLIC, SIGNED_IN
from annotations.queries.accounts.accounts import origin_of
from annotations.refusals import NotAllowed
from annotations.web.accounts.provider import chose_provider, go_to_provider
from annotations.web.base import READ_WRITE, WRITE, page, show, user_of


@page(PUBLIC, READ_WRITE)
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    check_first_admin_link(token)
    if chose_provider(request):
        return go_to_provider(request, first_admin=token)
    form: UserCreationForm = UserCreationForm(request.POST or None)
    if form.is_valid():
        chosen = form.cleaned_data
        person = create_first_admin(token, name=chosen["username"], password=chosen["password1"])
        login(request, person, settings.PASSWORD_BACKEND)
        return redirect("home")
    return show(request, None, "accounts/first_admin.html", {"form": form})


class SignIn(auth.LoginView):
    template_name = "accounts/sign_in.html"
    extra_context = {"has_admin": has_admin}

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if chose_provider(request):
            return go_to_provider(request, afresh=False, next=self.get_success_url())
        return super().post(request, *args, **kwargs)


class SetPassword(auth.PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    token_generator = link_tokens

    @property
    def token(self) -> str:
        return self.request.session[auth.INTERNAL_RESET_SESSION_TOKEN]

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if chose_provider(request):
            assert self.user  # `dispatch` has checked the link
            return go_to_provider(request, link=self.token, account=self.user.pk)
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        person = use_password_link(form.user, self.token, password=form.cleaned_data["new_password1"])
        login(self.request, person, settings.PASSWORD_BACKEND)
        return redirect("home")


class JoiningForm(PasswordChangeForm):
    def clean_new_password1(self) -> str:
        if (password := self.cleaned_data["new_password1"]) == self.cleaned_data.get("old_password"):
            raise ValidationError(_("Choose a password other than the old one."))
        return password


@page(SIGNED_IN, READ_WRITE)
def join(request: HttpRequest, token: str) -> HttpResponse:
    person = user_of(request)
    offer = live_offer(person, token)
    form = JoiningForm(person, request.POST or None) if offer else None
    if offer and form and form.is_valid():
        update_session_auth_hash(
            request, use_joining_link(person, token, password=form.cleaned_data["new_password1"])
        )
        return redirect("overview", offer.corpus.slug)
    return show(request, None, "accounts/join.html", {"form": form, "offer": offer})


sign_in = SignIn.as_view()
set_password = SetPassword.as_view()
change_password = auth.PasswordChangeView.as_view(
    template_name="accounts/change_password.html", success_url=reverse_lazy("home")
)

sign_in_page = page(PUBLIC, READ_WRITE)(sign_in)
sign_out_page = page(PUBLIC, WRITE)(auth.LogoutView.as_view())
set_password_page = page(PUBLIC, READ_WRITE)(set_password)


@page(SIGNED_IN, READ_WRITE)
def change_password_page(request: HttpRequest) -> HttpResponseBase:
    if origin_of(user_of(request)).issuer:
        raise NotAllowed(_("This account signs in by single sign-on, and has no password."))
    return change_password(request)
