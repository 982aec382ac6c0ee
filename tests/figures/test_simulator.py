from tests.pages import downloaded, visit, words


def test_the_simulator_gives_equal_error_rates_and_unequal_predictive_values(desk):
    page = words(visit(desk, "simulator"))
    for figures in ("Simulated", "4.8% 4.8%", "28.9% 28.9%", "78.8% 92.4%", "90.4% 84.4%"):
        assert figures in page
    a, b = downloaded(desk, "simulator", "simulated", base_rate_a=0.45)
    assert a["ppv"] == b["ppv"]
