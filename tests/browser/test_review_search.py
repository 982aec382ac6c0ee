from playwright.sync_api import expect

from tests.browser.people import become_first_admin


def test_letters_search_a_long_list_until_a_label_is_chosen(bench):
    bench.file.write_text("id,text,label\n" + "".join(f"s{n},Sentence {n}.,topic_{n}\n" for n in range(77)))
    bench.installation.run("import_labels", bench.file, "--corpus", "bench")
    server = bench.installation.serve()
    page = become_first_admin(bench.new_window(), server)
    page.goto(f"{server.url}/corpora/bench/sentences/")
    page.get_by_role("link", name="s0", exact=True).click()
    page.wait_for_load_state()
    expect(page.locator(".searched [type=search]")).to_be_visible()
    page.keyboard.type("topic 42\n", delay=40)
    expect(page.locator(".searched :checked")).to_have_value("topic_42")
    expect(page.get_by_label("Justification")).to_have_value("")
