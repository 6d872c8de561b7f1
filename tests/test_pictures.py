"""What all pictures share: fonts and colours."""

import io

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.figure import Figure

from arena.plots.bankroll import bankroll_figures
from arena.plots.figures import palette, styled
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
