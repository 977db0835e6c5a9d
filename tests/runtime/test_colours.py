import pytest
from pydantic import ValidationError

from tapete_runtime.config.colours import contrast, text_colour_on
from tapete_runtime.config.web import Web


def test_contrast_is_as_wcag_gives_it():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#ffffff", "#767676") == pytest.approx(4.54, abs=0.01)
    assert (text_colour_on("#ffff00"), text_colour_on("#000080")) == ("#000000", "#ffffff")


@pytest.mark.parametrize(
    ("chosen", "cause"),
    [
        ({"accent": "red;}body{"}, "in hex"),
        ({"felt": "#ccc"}, "too light"),
        ({"logo": __file__}, "SVG, PNG"),
        ({"logo": "missing.png"}, "not point to a file"),
        ({"sign_in_url": "javascript:alert(1)"}, "pattern"),
    ],
)
def test_a_brand_that_would_not_work_is_refused_with_its_cause(chosen, cause):
    with pytest.raises(ValidationError, match=cause):
        Web(**chosen)
