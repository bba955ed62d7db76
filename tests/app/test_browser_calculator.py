import re

import numpy as np
from playwright.sync_api import expect


def field(page, label):
    return page.get_by_role("spinbutton", name=label)


def test_typing_a_recipe_gives_equation_19_and_survives_a_reload(page):
    page.goto("/")
    for label, value in [("Fine", "35"), ("Density", "915"), ("PU", "1340")]:
        field(page, label).fill(value)
    expect(page.locator("#answer .figure")).to_have_text("33.5 dB")
    expect(page.locator("#answer .range")).to_contain_text("31.8 to 35.3")
    expect(page.get_by_role("slider", name="Density")).to_have_value("915")
    page.wait_for_url("**input-2=1340*")
    page.reload()
    expect(page.locator("#answer .figure")).to_have_text("33.5 dB")


def test_a_decimal_comma_is_kept_and_the_arrows_step(page):
    page.goto("/")
    field(page, "Fine").fill("")
    field(page, "Fine").press_sequentially("3,5")
    expect(page.get_by_role("slider", name="Fine")).to_have_value("3.5")
    page.keyboard.press("ArrowUp")
    expect(field(page, "Fine")).to_have_value("4.5")


def test_the_keyboard_drives_a_slider_into_an_unsupported_corner(page):
    page.goto("/?fine=0&density=915&pu=1340")
    curve, contours = page.locator("#effect-2 .line"), page.locator("#map .here")
    before = curve.get_attribute("d")
    field(page, "Density").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowLeft")
    expect(field(page, "Density")).to_have_value("910")
    page.keyboard.press("End")
    expect(page.locator("#answer")).to_contain_text("24 dB above what 22 kg/m²")
    expect(page.locator("#answer .figure")).to_have_text("No number")
    expect(page.get_by_role("slider", name="Density")).to_be_focused()
    expect(contours).to_have_attribute("cx", "100.0%")
    expect(page.locator("#effect-0 .gap")).to_have_attribute("width", "100.0%")
    assert curve.get_attribute("d") != before


def test_the_map_sets_two_inputs_and_shades_what_is_unsupported(page):
    page.goto("/?fine=0")
    box = page.locator("#map .gap").bounding_box()

    def at(across, up):
        return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]

    def drawn_at(point):
        return page.evaluate("([x, y]) => document.elementFromPoint(x, y).textContent", point)

    # Equation 19 gives 11.9 dB at 688 kg/m³ and 505 g/m², and about 60 dB in the far corner.
    assert drawn_at(at(0.2, 0.2)) == "10 to 15 dB"
    assert drawn_at(at(0.97, 0.97)) == ""
    page.mouse.click(*at(0.2, 0.2))
    assert abs(float(field(page, "Density").input_value()) - 688) <= 2
    assert abs(float(field(page, "PU").input_value()) - 505) <= 10
    expect(page.locator("#answer .figure")).to_contain_text(re.compile(r"^1[12]\.\d dB"))

    page.get_by_label("Across").select_option(label="PU adhesive")
    expect(page.locator("#map .name")).to_have_text(["Density (kg/m³)", "PU adhesive (g/m²)"])


def test_a_fault_is_shown_beside_its_field_until_it_is_corrected(page):
    page.goto("/")
    field(page, "Density").fill("")
    expect(field(page, "Density")).to_have_accessible_description("Enter a number.")
    expect(page.locator("#answer .figure")).to_have_text("No number")
    field(page, "Density").fill("800")
    expect(page.locator("#input-1-error")).to_be_empty()


def test_a_category_is_chosen_from_its_levels(page, mortar):
    page.goto("/projects/mortar?sand=5&binder=cement")
    field(page, "Water").fill("1.125")
    page.get_by_role("combobox", name="Binder").select_option("lime")
    (expected,) = mortar.predict([[5, 1.125, 1]])
    assert abs(expected - 16) < 0.3
    expect(page.locator("#answer .figure")).to_have_text(f"{expected:.2f} MPa")


def test_one_share_of_a_mixture_makes_up_the_rest(page, saved_model):
    rng = np.random.default_rng(1)
    shares = rng.integers((5, 10), (15, 40), (30, 2)).astype(float)
    X = np.column_stack([shares, 100 - shares.sum(axis=1)])
    saved_model("mix", ["Glue", "Sand", "Rubber"], X, X @ (1, 0.2, 0.1) + rng.normal(0, 0.2, 30))
    page.goto("/projects/mix?glue=10&sand=20")
    field(page, "Sand").fill("30")
    expect(page.get_by_role("status", name="Rubber")).to_have_text("60")
    expect(page.locator("#answer .range")).to_be_visible()


def test_a_curve_out_of_sight_catches_up_when_it_appears(page, saved_model):
    X = np.random.default_rng(2).uniform(1, 9, (90, 20))
    saved_model("wide", [f"x{k}" for k in range(20)], X, X @ np.r_[9, np.ones(19)] + X[:, 0] ** 0.5)
    page.goto("/projects/wide")
    first, last = page.locator("#effect-0 .here"), page.locator("#effect-19 .here")
    before = first.get_attribute("cy")
    page.locator("#slider-0").press("PageUp")
    expect(first).not_to_have_attribute("cy", before)
    height = float(first.get_attribute("cy").rstrip("%"))
    last.scroll_into_view_if_needed()
    expect(last).not_to_have_attribute("cy", before)
    assert abs(float(last.get_attribute("cy").rstrip("%")) - height) < 2
    expect(page.locator("#answer")).to_be_in_viewport()


def test_a_calculator_left_open_moves_on_to_a_new_model(page, saved_model):
    x = np.arange(12.0)[:, None]
    saved_model("refitted", ["Age"], x, 2 * x[:, 0] + x[:, 0] % 2)
    page.goto("/projects/refitted")
    expect(page.locator("#map")).to_have_count(0)
    saved_model("refitted", ["Heat"], x, 3 * x[:, 0] + x[:, 0] % 2)
    page.get_by_role("slider").press("End")
    expect(field(page, "Heat")).to_be_visible()


def test_no_page_scrolls_sideways_on_a_tablet(page, mortar):
    page.set_viewport_size({"width": 768, "height": 1024})
    tabs = ["", "/data", "/design?at-least=12", "/next?count=3", "/downloads"]
    for url in ["/", "/projects", "/plan", "/spectra", *(f"/projects/mortar{t}" for t in tabs)]:
        page.goto(url)
        assert page.evaluate("document.documentElement.scrollWidth") <= 768, url
