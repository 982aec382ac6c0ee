"""Getting people signed in, by the links that the product gives them."""

PASSWORD = "a throwaway passphrase"


def become_first_admin(page, server, name="admin"):
    page.goto(server.first_admin_link)
    page.fill("[name=username]", name)
    page.fill("[name=password1]", PASSWORD)
    page.fill("[name=password2]", PASSWORD)
    page.click("button.primary")
    page.wait_for_url(f"{server.url}/")
    return page


def invite(admin, corpus_url, page, name, *roles):
    """The admin invites them from the members page, and they sign in in `page`."""
    admin.goto(f"{corpus_url}members/")
    admin.fill("#invite [name=name]", name)
    for role in roles:
        admin.check(f"#invite [value={role}]")
    admin.click("#invite button")
    page.goto(admin.input_value("#password-link"))
    page.fill("[name=new_password1]", PASSWORD)
    page.fill("[name=new_password2]", PASSWORD)
    page.click("button.primary")
    page.wait_for_selector(".menu")
    return page
