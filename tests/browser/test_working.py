from playwright.sync_api import expect


def formulas(app):
    """The LaTeX that KaTeX has typeset."""
    expect(app.page.locator(".st-key-working .katex").first).to_be_attached()  # It loads on first use.
    assert not app.page.locator(".katex-error").count()
    return " ".join(app.page.locator(".st-key-working .katex annotation").all_text_contents())


def test_the_worked_example_in_both_notations(app):
    app.upload("three.csv", "x,y\n0,1\n2,1.9\n4,3.2\n").click("Working")
    expect(app.page.locator(".st-key-working .lsviz-still canvas")).to_be_visible()
    shown = formulas(app)
    for numbers in (r"3 & 6 \\ 6 & 20", r"6.1 \\ 16.6", r"0.933333 \\ 0.55", r"0.149071 \\ 0.057735"):
        assert numbers in shown
    assert [shown.count(f"= {value}") for value in ("0.0266667", "14.823333", "0.989101")] == [2, 2, 1]
    assert app.page.locator(".lsviz-sums tr").last.inner_text().split()[-5:] == [
        "6",
        "6.1",
        "20",
        "16.6",
        "14.85",
    ]

    app.click("Points as columns")
    assert r"X = \begin{bmatrix} 1 & 1 & 1 \\ 0 & 2 & 4" in formulas(app)


def test_names_stay_text_and_a_curve_shows_its_iterations(app):
    app.upload("odd.csv", "$x_1$,<b>**a**</b>\n0,1\n1,3\n2,2\n3,5\n").click("Working")
    expect(app.page.locator(".st-key-working .katex-html").first).to_contain_text("<b>**a**</b>")
    assert r"\text{\$x\_1\$}" in formulas(app)
    expect(app.page.locator(".st-key-working")).to_contain_text("x is $x_1$. y is <b>**a**</b>.")

    app.example("Puromycin")
    assert r"J^\top r = \begin{bmatrix} 0 \\ 0" in formulas(app)
    expect(app.page.locator(".st-key-working .lsviz-iterations")).to_be_visible()
