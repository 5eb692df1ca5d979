import pytest

from vsd_indexer.languages.detection import check_text_language, foreign_language
from vsd_indexer.support.errors import InputError

GERMAN = "Die Kinder spielen im Garten und die Eltern trinken Kaffee."
ENGLISH = "The children are playing in the garden, and their parents drink coffee."
FOREIGN = {
    GERMAN: "German",
    "Les enfants jouent dans le jardin et les parents boivent du café.": "French",
    "Los niños juegan en el jardín y los padres beben café con leche.": "Spanish",
    "I bambini giocano nel giardino e non vogliono tornare con la madre.": "Italian",
    "As crianças brincam no jardim e os pais não querem sair com elas.": "Portuguese",
    "De kinderen spelen in de tuin en het regent niet meer.": "Dutch",
    "Barnen leker i trädgården och de vill inte gå hem.": "Swedish",
    "Lapset leikkivät pihalla ja vanhemmat ovat sisällä, mutta koira ei ole.": "Finnish",
    "Vaikai žaidžia didžiuliame sode, tėvai geria karštą kavą, šuo gaudo mažą žalią kamuolį.": "another language",
    "Дети играют в саду, а родители пьют кофе.": "the Cyrillic script",
    "孩子们在花园里玩耍，他们的父母正在屋子里喝咖啡聊天。": "Chinese characters",
}
NOT_PLAINLY_FOREIGN = {
    "empty": "",
    "short": "Ich bin ein Berliner.",
    "quotation": f'Ann wrote: "{GERMAN}"',
    "one row": "\n".join(
        ["Chefs prepare dinner.", "Teachers prepare lessons.", "Nurses prepare patients."] * 2 + [GERMAN]
    ),
    "one paragraph": "\n\n".join([GERMAN * 20, ENGLISH * 100]),
    "names": "Ursula von der Leyen, Miguel de la Cruz, Juan del Río y los Santos, Ludwig van Beethoven\n" * 50,
    "headlines": "Storms batter Los Angeles, Las Vegas, El Paso\nTroops die amid war fears\nMan wins den hat\n" * 50,
    "code": "for el in els: y = o + e * z - w ; del x [ y ]\n" * 50,
    "capitals": "LOS ANGELES EL PASO LAS VEGAS DE LA ROSA CORP 1ST QTR NET UP\n" * 50,
    "loan words": "They met in a café for crème brûlée, purée, soufflé, pâté and a rosé with her fiancé.",
    "formulas": "Let α, β and γ be the angles, so that α + β + γ = π. " * 10,
}


@pytest.mark.parametrize("copies", [1, 500])
@pytest.mark.parametrize(("text", "name"), FOREIGN.items(), ids=FOREIGN.values())
def test_another_language_is_named(text, name, copies):
    assert foreign_language(f"{text} " * copies, "en").name == name


@pytest.mark.parametrize("text", NOT_PLAINLY_FOREIGN.values(), ids=NOT_PLAINLY_FOREIGN)
def test_a_doubt_lets_a_text_pass(text):
    assert foreign_language(text, "en") is None


def test_the_message_gives_the_remedy():
    with pytest.raises(InputError, match="the text is in German, not English; give --parser de_core_news_sm"):
        check_text_language(GERMAN, "en")
    with pytest.raises(InputError, match="the text is in English, not German; give --parser builtin:en"):
        check_text_language(ENGLISH, "de")


def test_a_language_passes_as_itself_and_anything_passes_as_an_unknown_one():
    assert foreign_language(GERMAN, "de") is None
    assert foreign_language(GERMAN, "gl") is None
