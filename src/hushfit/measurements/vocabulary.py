"""The words of acoustic laboratories, as patterns for text that `lowered` has prepared.

No such list is complete. So a word that is missing here may cost a question, and must never
change a number.
"""

import unicodedata
from functools import cache

SPECIMEN = (
    r"specimen|sample|panel|material|product|probe|pruf(?:ling|korper)|muster|platte|uzorak|ploca"
    r"|echantillon|eprouvette|panneau|muestra|probeta|campione|provino|amostra|proefstuk|monster"
    r"|probka|vzorek|vzorec|prov"
)
MICROPHONE = (
    r"mi[ck]\w*?|mp|po[sz]\w*?|point|punkt|punt[oa]?|mess(?:punkt|position)|tocka|ch|channel|kanal"
    r"|canal|reading|decay"
)
LOUDSPEAKER = (
    r"source|src|sp|lsp?|(?:loud)?speaker|(?:schall)?quell\w*?|lautsprecher\w*?|izvor\w*?|zvucnik"
    r"|haut parleur|hp|fuente|altavoz|sorgente|fonte|bron|zrodlo|kalla"
)
SOURCE_ROOM = (
    r"source|src|send\w*|emi(?:ss|s|tt|t)(?:ion|[oe]ra?|ing|ente|eur|ao|ione)|transmitting|tx"
    r"|predajn\w+|sorgente|zend\w*|nadawcz\w+|sandar\w+"
)
RECEIVING_ROOM = (
    r"receiv\w*|rec|rcv|rx|empfa\w+|recep\w+|prij[ae]m\w*|rice[vz]\w+|ontvang\w*|odbiorcz\w+"
    r"|mottag\w+"
)
BACKGROUND = (
    r"back ?ground|bk?gn?d?|ambient|residual|noise(?: floor)?|(?:source|speaker) off|lb(?:g|kg)?"
    r"|(?:hinter)?grund\w*|(?:fremd|stor|eigen)\w*(?:gerausch|pegel|schall)\w*|rauschen|pozadin\w+"
    r"|buka|sum[a]? pozadine|(?:bruit|ruido|rumore)(?: d[ei] f[ou]nd?d?o?)?|fondo?|bdf"
    r"|achtergrond\w*|bakgr[uo]n+d?\w*|tlo"
)
REVERBERATION = (
    r"t ?[1236]0(?!\d)|rt(?: ?[236]0)?|tr(?:60)?|reverb\w*|riverber\w+|decay(?: time)?|nachhall\w*"
    r"|odjek\w*|nagalm\w*|poglos\w*|e[ft]terklang\w*|dozvuk\w*"
)
SOUND_LEVEL = (
    r"l ?[abcz]?[fsi]?(?:eq|max|min|peak|pk)|l[acz][fsi]|l[acz]f?(?:5|10|50|9[059])(?!\d)|spl"
    r"|l[pw][az]?(?!-?\d)|sound (?:pressure|power)(?: level)?|(?:sound|noise) levels?(?! meter)"
    r"|schall(?:druck|leistungs)?pegel|pression acoustique|presion sonora|zvucnog tlaka"
)
IMPACT = (
    r"l'? ?n(?:[ ,]*[tw])?(?!-?\d)|δ ?lw|impact (?:sound|noise|level|spl)\w*(?: pressure)?|ispl"
    r"|tapping machine|(?:norm ?)?trittschall\w*|bruits? de chocs?|ruido de impactos?|calpestio"
    r"|udarn\w+ (?:zvuk|buk)\w*"
)
DIFFERENCE = (
    r"l ?1 *[-−–] *l ?2|l ?2 *[-−–] *l ?1|d ?n(?:[ ,]*[te])?(?! ?-?\d)|d2m[ ,]*nt"
    r"|level differences?|insertion loss|(?:δ|delta) ?[lr]|\w*pegeldifferenz|einfugungsdamm\w+"
    r"|razlika razina"
)
ABSORPTION = r"α ?[swp]?|absor[pbc]\w+ (?:coeff\w*|area)|\w*absorptions\w+"
INSULATION = (
    r"r'?(?! ?-?\d)|s?tl|sri|(?:apparent )?(?:sound )?(?:reduction index|transmission loss)"
    r"|(?:bau ?)?schalldamm ?ma(?:ß|ss)|(?:indice d')?affaiblissement|indice de reduccion"
    r"|potere fonoisolante|indeks zvucne izolacije"
)
# Columns that stand beside R on a report, or between the levels and R in a calculation.
WORKING = (
    r"r'? ?max|(?:un\w+ )?(?:deviations?|abweichung\w*)|deficienc\w+|odstupanj\w+|ecarts?"
    r"|uncertainty|\w*unsicherheit|incertitude|nesigurnost|mass law|massegesetz|diff?(?:eren\w+)?"
    r"|razlika|margin|snr|s/n|abstand|correction|korrektur|edt|10 ?l[og]+.*|lower|upper|limit"
    r"|(?:shifted )?reference (?:curve|values|contour)|(?:verschobene )?bezugskurve"
)
REFERENCE = r"ref\w*|shifted|contour|bezug\w*|iso ?717\S*|riferimento"
MEAN = (
    r"mean|aver\w+|avg?|mittel\w*|gemittelt|mw|prosje\w+|srednj\w+|moy\w*|medi[ao]|promedio"
    r"|gem(?:iddeld\w*)?"
)
SPREAD = (
    r"sd|st(?:d|andard)?[. ]*(?:dev|abw)\w*|std|stabw|σ|sigma|(?:l ?[abcz]?[fsi]?)?"
    r"(?:max(?:imum)?|min(?:imum)?|peak|pk)|l[acz]f?(?:5|10|50|9[059])(?!\d)"
)
CORRECTED = r"corr(?:ected|ige|egido)?|korr(?:igiert)?|korigiran\w*"
PREDICTED = r"predicted|prediction|prognose"
# These say nothing of which specimen or position is meant.
FILLER = (
    r"levels?|rooms?|chamber|side|sound|pressure|time|measured|raw|energy|spatial|of|in|the|at"
    r"|pegel|raum|zeit|im|razina|prostorij\w+|vrijeme|niveau|salle|local|temps|duree|nivel|sala"
    r"|recinto|tiempo|livello|camera|tempo|de|du|di|d'|l"
)


def lowered(text: str) -> str:
    """Without case and accents, letter for letter, so that a match has its place in `text` too."""
    plain = text.lower() if text.isascii() else "".join(map(_lowered, text))
    return plain.replace("_", " ")


@cache
def _lowered(letter: str) -> str:
    letter = {"′": "'", "’": "'", "´": "'", "∆": "δ", "ł": "l", "đ": "d"}.get(letter, letter)
    return unicodedata.normalize("NFKD", letter)[0].lower()[0]
