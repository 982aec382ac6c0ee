from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def test_the_reference_lists_every_route_loads_nothing_from_elsewhere_and_takes_a_token(
    installation, new_window
):
    server, token, page, asked = installation.serve(), installation.token("ana"), new_window(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{server.url}/api/v1/docs")
    routes = page.request.get(f"{server.url}/api/v1/openapi.json").json()["paths"]
    expect(page.locator(".opblock")).to_have_count(sum(map(len, routes.values())))
    assert Axe().run(page).response["violations"] == []

    page.get_by_role("button", name="Authorize", exact=True).click()
    page.fill(".modal-ux input", token)
    page.click(".modal-ux button.authorize")
    page.click(".modal-ux button.btn-done")
    page.click(".opblock-get [data-path$='/confusion']")
    page.get_by_role("button", name="Try it out").click()
    page.fill("[placeholder=corpus]", "sample")
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"tp": 23')
    assert [url for url in asked if not url.startswith(server.url)] == []
