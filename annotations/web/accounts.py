"""Signing in, the first admin, and passwords."""

from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.forms import UserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse_lazy

from annotations.actions.accounts import check_first_admin_link, create_first_admin, has_admin
from annotations.permissions import PUBLIC, SIGNED_IN
from annotations.web.base import READ_WRITE, WRITE, page, show

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"


@page(PUBLIC, READ_WRITE)
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    check_first_admin_link(token)
    form: UserCreationForm = UserCreationForm(request.POST or None)
    if form.is_valid():
        person = form.save(commit=False)
        create_first_admin(token, person)
        login(request, person, PASSWORD_BACKEND)
        return redirect("home")
    return show(request, None, "accounts/first_admin.html", {"form": form})


sign_in = auth.LoginView.as_view(
    template_name="accounts/sign_in.html", extra_context={"has_admin": has_admin}
)
set_password = auth.PasswordResetConfirmView.as_view(
    template_name="accounts/set_password.html",
    post_reset_login=True,
    post_reset_login_backend=PASSWORD_BACKEND,
    success_url=reverse_lazy("home"),
)
change_password = auth.PasswordChangeView.as_view(
    template_name="accounts/change_password.html", success_url=reverse_lazy("home")
)

routes = [
    path("sign-in/", page(PUBLIC, READ_WRITE)(sign_in), name="sign_in"),
    path("sign-out/", page(PUBLIC, WRITE)(auth.LogoutView.as_view()), name="sign_out"),
    path("first-admin/<token>/", first_admin, name="first_admin"),
    path("password/<uidb64>/<token>/", page(PUBLIC, READ_WRITE)(set_password), name="set_password"),
    path("account/password/", page(SIGNED_IN, READ_WRITE)(change_password), name="change_password"),
]
