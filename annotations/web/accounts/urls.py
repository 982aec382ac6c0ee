from django.urls import include, path

from annotations.web.accounts import members, signing_in, single_sign_on, tokens

in_a_corpus = [
    path("members/", members.members, name="members"),
    path("members/self-decision/", members.self_decision, name="self_decision"),
]
urlpatterns = [
    path("sign-in/", signing_in.sign_in_page, name="sign_in"),
    path("signed-on/", single_sign_on.signed_on, name="signed_on"),
    path("sign-out/", signing_in.sign_out_page, name="sign_out"),
    path("first-admin/<token>/", signing_in.first_admin, name="first_admin"),
    path("password/join/<token>/", signing_in.join, name="join"),
    path("password/<uidb64>/<token>/", signing_in.set_password_page, name="set_password"),
    path("account/password/", signing_in.change_password_page, name="change_password"),
    path("account/single-sign-on/", single_sign_on.move_account, name="move_account"),
    path("account/tokens/", tokens.tokens, name="tokens"),
    path("corpora/<slug:corpus>/", include(in_a_corpus)),
]
