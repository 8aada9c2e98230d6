"""What people say to run a meeting: to open an item, to hand over the floor, to start presenting.

English is covered well. Seven other languages have their commonest phrases.
"""

import re
from functools import lru_cache


def _any_of(*phrases: str, unspaced: str) -> re.Pattern[str]:
    # The lookahead spares trying every phrase again at the end of each word.
    return re.compile(rf"\b(?! )(?:{'|'.join(phrases)})\b|{unspaced}")


# At the start of a sentence, these leave little doubt.
_NEXT_ITEM = (
    r"(?:^|[.?!] )(?:(?:okay|ok|so|right|alright|and|then|now|good|great|cool|the|our) )*"
    r"(?:next (?:is|up)|(?:next|second|third|last|final) (?:item|topic|agenda)|moving on"
    r"|last thing(?! (?:i|we|you|that|is)\b)|let's move on|siguiente (?:punto|tema)"
    r"|(?:point|sujet) suivant|nächster punkt|nächstes thema)\b"
)
_STARTS_ITEM = re.compile(_NEXT_ITEM)
_ANNOUNCES = _any_of(
    _NEXT_ITEM,
    r"agenda|next up|first up|moving on|move on to",
    r"(?:move|moving|go|switch|jump) (?:on )?to (?:the )?next",
    r"(?:let's|let us|we can|we'll|can we|shall we|should we) (?:\w+ ){0,2}"
    r"(?:move on|move to|get started|kick off|begin|proceed|start with|turn to)",
    r"(?:next|first|second|third|last|final|another) (?:item|topic|section|subject|presentation)",
    r"next (?:thing|point|one) (?:is|on|we|i|should|would)|welcome (?:\w+ )?to|welcome every\w+",
    r"orden del día|siguiente (?:punto|tema)|pasemos a|pasamos al?|empecemos|bienvenid[oa]s",
    r"ordre du jour|(?:point|sujet|thème) suivant|prochain (?:point|sujet|thème)|passons (?:à|au)",
    r"tagesordnung|nächste[nrms]? (?:punkt|thema)|kommen wir zu[mr]?|fangen wir an|willkommen",
    r"próximo (?:ponto|item|tema|assunto)|prossimo (?:punto|argomento)|ordine del giorno",
    unspaced="議題|议题|議程|议程|下一[個个](?:問題|问题|主題|主题)|始めましょう",
)
_INVITES = _any_of(
    r"go ahead(?! and)|go for it|over to(?! the)|take it away|your turn|you're (?:up|next)",
    r"(?:floor|stage)(?: is|'s) (?:all )?yours|have the floor|(?:hand|pass)(?:ing)? (?:it )?over",
    r"(?:you|anyone|someone|somebody|anybody|who) (?:\w+ ){0,3}(?:want(?:s|ed)? to|wanna|like to) "
    r"(?:\w+ ){0,2}(?:present|share|give|go|start|talk|speak|introduce|walk|take|kick|update|"
    r"explain|summari[sz]e|say|chime|jump|bring|expand|elaborate|show)",
    r"(?:can|could|would|will) you (?:\w+ ){0,2}(?:present|give|start|talk|introduce|walk|"
    r"take us|update|explain|summari[sz]e|elaborate|tell us|show us|share|run us)",
    r"(?:tell|show|walk|take|talk) us (?:about|through|what|how)|give us (?:an?|the|your)",
    r"are you (?:here|there|around|with us|on the call|ready)|(?:let's|to|should|also) hear from",
    r"(?:leave|open|give) the (?:floor|stage)|floor is open",
    r"(?:leave|give) it to|step up|would you be ready to",
    r"any (?:\w+ )?updates?|(?:will|going to|gonna) (?:now )?present|see your (?:screen|slides)",
    r"adelante|tienes? la palabra|te toca|cuéntanos|(?:puedes|quieres) (?:presentar|contarnos)",
    r"la parole|à (?:toi|vous)(?=[,.!]|$)|allez-y|vas-y|on (?:t'|vous )écoute",
    r"das wort|du bist dran|leg los|(?:magst|möchtest|kannst) du (?:\w+ ){0,4}vorstellen",
    r"a palavra|la parola|tocca a te",
    unspaced="どうぞ|お願いします|[請请].{0,6}(?:說明|说明|報告|报告|分享|介紹|介绍|發言|发言)|交[給给]",
)
_PRESENTS = _any_of(
    r"(?:share|sharing|see) (?:my|the) (?:screen|slides?|presentation)",
    r"you (?:\w+ )?(?:hear me|see my)|my name is|for (?:the introduction|having me)",
    r"(?:i'll|i will|let me|i'm going to) (?:\w+ )?present",
    r"(?:compartir|comparto|ven) (?:mi |la )?pantalla|mon écran|meinen bildschirm|minha tela",
    unspaced="画面を?共有|分享.{0,2}(?:螢幕|屏幕|畫面)",
)
_CONCLUDES = _any_of(
    r"anything else|any (?:other|more|last|further|final)|any (?:questions|comments|objections)",
    r"if not|otherwise|that's (?:all|it)|thanks?|sounds good|offline|async\w*|follow[ -]up",
    r"gracias|algo más|merci|autre chose|danke|noch fragen|obrigad[oa]|grazie",
    unspaced="ありがとう|以上です|謝謝|谢谢",
)
_PAUSES = re.compile(r"[,…] *(?:(?:like|um|uh|you know|maybe), *)?")

_remembered = lru_cache(maxsize=16)  # chapters and alerts ask about each text, one after the other


@_remembered
def announces(text: str) -> bool:
    """Whether this opens the meeting or one of its items.

    >>> announces("Okay, let's move on to hiring."), announces("The next release is late.")
    (True, False)
    """
    return _ANNOUNCES.search(_plain(text)) is not None


def starts_item(text: str) -> bool:
    """Whether this says outright that the next item begins.

    >>> starts_item("Okay, next is pricing."), starts_item("Is that on the agenda?")
    (True, False)
    """
    return _STARTS_ITEM.search(_plain(text)) is not None


@_remembered
def invites(text: str) -> bool:
    """Whether this gives the floor to someone.

    >>> invites("Do you want to, um, give the update?"), invites("Let's go ahead and ship it.")
    (True, False)
    """
    return _INVITES.search(_plain(text)) is not None


def presents(text: str) -> bool:
    """Whether the speaker is starting a presentation."""
    return _PRESENTS.search(_plain(text)) is not None


def concludes(text: str) -> bool:
    """Whether this sounds like the end of an item."""
    return _CONCLUDES.search(_plain(text)) is not None


@_remembered
def _plain(text: str) -> str:
    return _PAUSES.sub(" ", text.lower().replace("’", "'"))
