"""What all pictures share: fonts and colours."""

import io

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator
from PIL import Image
from scipy import ndimage

from arena.plots.bankroll import bankroll_figures
from arena.plots.bankroll_files import ticks, write_pictures
from arena.plots.figures import palette, png_of, styled
from arena_envs import fonts, nlhe_v0
from arena_envs.rl.render import render

NAME = "鲨鱼"


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The system's only fonts are a damaged one, and one that draws NAME as triangles."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((400, 800))
    pen.lineTo((800, 0))
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "triangle"], pen.glyph())
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(dict.fromkeys(map(ord, NAME), "triangle"))
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Triangles", "styleName": "Regular", "psName": "Triangles"})
    font.setupOS2()
    font.setupPost()
    paths = [tmp_path / "damaged.ttf", tmp_path / "triangles.ttf"]
    paths[0].write_text("not a font")
    font.save(paths[1])
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: list(map(str, paths)))
    monkeypatch.setattr(font_manager.fontManager, "ttflist", font_manager.fontManager.ttflist[:])
    yield
    fonts._installed.cache_clear()
    fonts._fonts_for.cache_clear()


@pytest.mark.filterwarnings("error:Glyph")
def test_a_name_is_drawn_with_an_installed_font_that_has_it(installed, caplog):
    @styled
    def bars():
        figure = Figure()
        axes = figure.subplots()
        axes.barh([NAME], [1], label=NAME)
        axes.set_title(f"Winrate of {NAME}", weight="bold")
        axes.legend()
        return figure

    bars().savefig(io.BytesIO(), format="png")
    assert caplog.records == []


@pytest.mark.filterwarnings("error:Glyph")
def test_the_table_draws_such_a_name_too(installed):
    env = nlhe_v0.env()
    env.reset(seed=0)
    game = env.unwrapped._game
    named, blank = (render("rgb_array", game, 0, [name, "b"]) for name in (NAME, " "))
    assert (named != blank).any()


def test_ten_players_have_ten_colours():
    names = [f"p{i}" for i in range(10)]
    line = dict.fromkeys(("hand", "bankroll", "low", "high"), np.ones(1))
    curves = [{"matchup": names, "player": name, **line} for name in names]
    legend = bankroll_figures(curves)["bankroll"].axes[0].get_legend()
    assert len({mark.get_color() for mark in legend.legend_handles}) == 10
    assert len(set(palette(32))) == 32


def walks(matchups, scale, band):
    rng, hands = np.random.default_rng(0), np.arange(1, 101) * 30
    curves = []
    for names in matchups:
        for name in names:
            mean, reach = scale * rng.normal(size=100).cumsum(), band * np.sqrt(hands)
            line = {"hand": hands, "bankroll": mean, "low": mean - reach, "high": mean + reach}
            curves.append({"matchup": names, "player": name, **line})
    return curves


@pytest.mark.parametrize(
    "curves",
    [
        walks(
            [["owl", "José"], ["a-long-name-for-a-bot", "another-long-name", "owl"]] * 2, 900, 200
        ),
        walks([["owl", "$x^$"]], 0.01, np.nan),
        walks([["owl", "lark"]], 0, 0),
        walks([["owl", NAME]], 1, 1),
    ],
    ids=["bands", "no bands", "flat", "another script"],
)
def test_a_runs_file_is_the_picture_of_its_figure(curves, tmp_path, installed):
    write_pictures(curves, tmp_path)
    sources = tmp_path / "bankroll.png", io.BytesIO(png_of(bankroll_figures(curves)["bankroll"]))
    painted, drawn = (Image.open(each).convert("RGB") for each in sources)
    colours = [np.ptp(np.array(each.reduce(16), int), axis=2) for each in (painted, drawn)]
    assert np.abs(colours[0] - colours[1]).max() < 20
    # Words may differ a little in width, but all ink in one is near ink in the other.
    blank = [np.array(each.convert("L")) > 200 for each in (painted, drawn)]
    for one, other in (blank, blank[::-1]):
        assert ndimage.distance_transform_edt(one)[~other].max() < 8


def test_ticks_are_matplotlibs():
    locator, formatter = MaxNLocator(4, steps=[1, 2, 5, 10]), EngFormatter(sep="")
    rng = np.random.default_rng(0)
    for low, high in 10 ** rng.uniform(-3, 10, (500, 1)) * rng.uniform(0.05, 1, (500, 2)) * [-1, 1]:
        theirs = [value for value in locator.tick_values(low, high) if low <= value <= high]
        assert list(ticks(low, high)) == pytest.approx(theirs)
        assert list(ticks(low, high).values()) == [formatter(value) for value in theirs]
