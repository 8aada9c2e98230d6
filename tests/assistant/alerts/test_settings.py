import pytest

from assistant.alerts import AlertSettings, KindSettings, load_alert_settings
from assistant.errors import InputError

CLEAN = """\
kinds = ["going_quiet", "dominating"]
sensitivity = "high"

[going_quiet]
sensitivity = "low"
cool_down = 0
"""


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, encoding="utf-8"):
        (tmp_path / "alerts.toml").write_bytes(text.encode(encoding))
        return load_alert_settings(tmp_path / "alerts.toml")

    return write_and_load


def test_no_file_and_an_empty_file_give_the_defaults(load):
    assert load_alert_settings(None) == load("") == AlertSettings()


def test_a_kinds_table_overrides_the_general_sensitivity(load):
    settings = load(CLEAN)
    assert settings.by_kind == {"going_quiet": KindSettings("low", cool_down=0)}
    dominating, quiet = settings.build().values()
    assert (dominating.threshold, dominating.cool_down) == (dominating.thresholds.high, 25)
    assert (quiet.threshold, quiet.cool_down) == (quiet.thresholds.low, 0)


def test_capitals_hyphens_and_a_windows_editor_change_nothing(load):
    typed = CLEAN.title().replace("_", "-").replace("\n", "\r\n")
    assert load(typed, "utf-8-sig") == load(CLEAN)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('sensitivty = "low"', "unknown setting 'sensitivty': did you mean 'sensitivity'"),
        ('sensitivity = "medium"', "choose from low, normal, high"),
        ("sensitivity = 0.5", "unknown sensitivity 0.5"),
        ('kinds = ["circle"]', "did you mean 'circling'"),
        ('kinds = [["circling"]]', "unknown kind"),
        ('kinds = "circling"', "`kinds` must be a list"),
        ("[dominate]", "did you mean 'dominating'"),
        ("circling = false", "list them in `kinds`"),
        ("[circling]\nenabled = false", "list them in `kinds`"),
        ('[circling]\nkinds = ["circling"]', "above the first table"),
        ("[circling]\ncooldown = 3", r"in \[circling\]: .* did you mean 'cool_down'"),
        ("[circling]\nwarm_up = -1", "whole number of windows"),
        ("[circling]\nwarm_up = true", "whole number of windows"),
        ('[circling]\ncool_down = "5m"', "whole number of windows"),
        ('sensitivity = "low"\nSensitivity = "high"', "given twice"),
        ("\nsensitivity = low", "line 2"),
    ],
)
def test_a_mistake_is_named_with_its_file(load, text, said):
    with pytest.raises(InputError, match=rf"alerts\.toml: .*{said}"):
        load(text)


def test_a_file_that_cannot_be_read_is_an_input_error(load, tmp_path):
    with pytest.raises(InputError, match="saved as UTF-8"):
        load(CLEAN, "utf-16")
    with pytest.raises(InputError, match=r"missing\.toml"):
        load_alert_settings(tmp_path / "missing.toml")


def test_the_minutes_of_a_long_turn(tmp_path):
    file = tmp_path / "alerts.toml"
    file.write_text("[long_turn]\nminutes = 7.5")
    assert load_alert_settings(file).build()["long_turn"].threshold == 7.5
    for wrong in (
        "[long_turn]\nminutes = 0",
        "[long_turn]\nminutes = nan",
        "[unheard]\nminutes = 5",
    ):
        file.write_text(wrong)
        with pytest.raises(InputError, match="`minutes`"):
            load_alert_settings(file)
