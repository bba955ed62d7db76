"""Words that laboratories put in their tables, in a dozen or so languages.

No list is complete, so a word is only ever evidence, to be weighed beside the numbers.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise


@lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    """In lower case and without accents. `TensileStrength2` is three words."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text).casefold()
    bare = "".join(c for c in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(c))
    return tuple(re.findall(r"[^\W\d_]+|\d+", bare))


class Terms:
    """A term is a whole word, or several joined by hyphens. `~stem` may stand inside a word."""

    def __init__(self, listed: str) -> None:
        terms = listed.split()
        self._whole = frozenset("".join(words(term)) for term in terms if term[0] != "~")
        self._stems = tuple("".join(words(term)) for term in terms if term[0] == "~")

    def occur_in(self, text: str) -> bool:
        own = words(text)
        pairs, joined = map("".join, pairwise(own)), "".join(own)
        if not self._whole.isdisjoint([*own, *pairs, joined]):
            return True
        return any(stem in joined for stem in self._stems)

    def name(self, text: str) -> bool:
        """Whether the text is one of the terms, and nothing more."""
        joined = "".join(words(text))
        return joined in self._whole or joined in self._stems


# What is nearly always measured.
RESULT = Terms("""
    ~strength ~modulus ~hardness ~elongation ~toughness ~stiffness ~conductivit ~resistance
    ~absorption ~shrinkage ~porosity ~permeabilit ~roughness ~adhesion ~efficiency ~selectivit
    ~conversion ~uptake ~swelling ~solubility ~recovery ~purity ~workability ~resistivit
    ~crystallinity ~transmittance ~abrasion ~deflection ~tensile ~compressive ~flexural
    yield slump gloss wear creep removal rebound impact uts mor moe nrc tg glass-transition
    setting-time gel-time contact-angle weight-loss mass-loss compression-set at-break
    result response output y
    ~festigkeit ~modul ~härte ~dehnung ~zähigkeit ~steifigkeit ~leitfähigkeit ~widerstand
    ~aufnahme ~schwind ~rauheit ~ausbeute ~setzmaß ~ausbreitmaß ~verschleiß ~abrieb umsatz ~ergebnis
    dureté ~allongement ~rendement ~affaissement ~étalement ~porosité retrait ~résultat réponse
    ~resistencia dureza ~alargamiento ~rendimiento ~asentamiento ~absorción ~conductividad
    ~porosidad ~resultado respuesta ~resistenza durezza ~allungamento ~assorbimento resa
    ~risultato ~alongamento ~rendimento ~absorção ~condutividade ~abatimento
    ~sterkte ~hardheid ~opbrengst ~resultaat ~hållfasthet ~hårdhet ~styrke ~lujuus ~kovuus
    ~čvrstoća ~tvrdoća ~istezanje ~upijanje ~vodljivost ~iskorištenje ~rezultat ~trdnost ~trdota
    ~wytrzymałość ~twardość ~wydłużenie ~nasiąkliwość ~wydajność wynik ~pevnost ~tvrdost
    ~szilárdság ~keménység ~rezistenţa ~dayanım ~mukavemet ~sertlik verim
    ~прочность ~твердость ~модуль ~удлинение ~поглощение ~проводность выход ~результат
    ~强度 ~強度 ~模量 ~硬度 ~伸长率 ~吸水率 ~收率 ~产率 ~弾性率 ~강도 ~경도
""")
# What is often measured, but may also describe a raw material or a test.
PROPERTY = Terms("""
    ~viscos ~viskos loss force strain stress energy score spread life lifetime activity capacity
    cost price index flow kraft verlust ~perte fuerza pérdida
""")
SETTING = Terms("""
    ~temperatur temp time age day days hours ~duration ~speed ~pressure ~content ratio dose
    ~dosage ~concentration conc amount ~fraction ~loading ~thickness size ~diameter length width
    ~layer ~cycles passes plies coats level feed ph cure curing ~binder ~filler ~fibre ~fiber
    ~cement water sand ~aggregate aggr resin ~catalyst ~solvent ~additive ~adhesive glue equiv
    type grade ~supplier material ~nominal
    ~zeit dauer alter tag ~gehalt ~anteil ~menge ~dicke ~drehzahl ~schicht lagen ~zement ~füllstoff
    temps durée teneur ~épaisseur vitesse taux ~couche tiempo edad ~contenido espesor ~velocidad
    capas tempo ~contenuto spessore teor ~espessura tijd ~gehalte dikte tid ~halt
    vrijeme udio ~debljina starost ~sloj czas ~zawartość ~grubość ~teplota doba obsah ~sıcaklık
    süre ~температур время ~содержание ~толщина ~温度 ~时间 ~時間 ~含量 ~掺量 ~厚度 ~온도 ~시간
""")
# Results that cannot be negative, even where no unit says that they are amounts.
AMOUNT = Terms("""
    ~strength ~modulus ~hardness ~toughness ~stiffness ~conductivit ~resistance ~absorption ~viscos
    ~permeabilit ~roughness ~uptake ~solubility ~resistivit ~density ~depth ~count ~impurity yield
    slump wear rate life lifetime cost price mass weight thickness ~festigkeit ~härte ~ausbeute
    ~resistencia ~resistenza ~rendement ~rendimiento ~čvrstoća ~wytrzymałość ~прочность ~强度
""")
# Parts of a whole.
SHARE = Terms("""
    ~conversion ~conversión ~selectivit ~purity ~porosit ~crystallinity ~transmittance fraction
    umsatz ~reinheit ~konverzija ~конверсия ~转化率
""")
# Percentages that are of something else than a whole.
BEYOND_WHOLE = Terms("""
    ~absor ~assorb ~uptake ~swell ~moisture ~retention ~retained ~relative ~residual ~activity flow
    ratio index ~aufnahme ~quellung ~feuchte ~gonflement ~hinchamiento ~upijanje ~nasiąkliwość
    ~поглощение ~吸水率
""")
# Quantities that can have either sign, or pass any bound.
SIGNED = Terms("""
    ~elongation strain ~stretch ~extension ~expansion ~shrink ~change ~difference delta diff δ gain
    ~increase ~growth ~shift ~offset bias error ~deviation ~potential ~enthalpy ~profit margin log
    ln lg ~temperatur temp tg db dba rw ~dehnung ~änderung ~differenz ~schwind ~allongement retrait
    ~variation ~alargamiento ~elongación ~cambio ~allungamento ~alongamento rek ~istezanje
    ~wydłużenie ~удлинение ~изменение ~температур ~伸长率 ~温度
""")
# Headings above several columns.
RESULTS_HEADING = Terms("""
    ~result ~response ~output ~propert ~measure ~ergebnis ~zielgröße ~messwert ~eigenschaft
    ~réponse ~respuesta ~propiedad ~risultat ~rezultat ~svojstv ~wynik ~результат ~结果 ~結果
""")
INPUTS_HEADING = Terms("""
    ~factor ~input ~recipe ~setting ~component ~parameter ~condition ~formulation ~composition
    ~faktor ~rezeptur ~einflussgröße ~facteur ~recette ~receta ~receptur ~фактор ~因素
""")
# A result in words: its headers, and then its levels.
OUTCOME = Terms("""
    ~failure ~fracture ~appearance ~verdict ~outcome ~defect ~observ status passed pass ok result
    ~bruch ~versagen ~aussehen ~befund ~ergebnis ~rupture aspect ~rotura ~falla ~fallo ~rottura
    ~esito ~breuk lom sloma ~zniszczeni ~разрушени ~破坏 ~破壊
""")
OUTCOME_LEVEL = Terms("""
    pass fail passed failed ok nok io nio ~cohesi ~kohäsi ~cohésif ductile brittle ~spröd cracked
    good poor bad gut schlecht bon mauvais bueno malo ~delamin ~bestanden
""")
# Of a specimen that has no result.
FAILED = Terms("""
    fail failed fails broke broken cracked crumbled collapsed unworkable unusable spoilt spoiled
    did-not didn-t could-not would-not not-set too impossible ~gebrochen ~zerfallen ~gerissen
    ~unbrauchbar ~fehlgeschlagen ~misslungen cassé échec échoué roto ~fallido rotto ~fallito puknuo
""")
READING = Terms("""
    rep reps ~replic ~répétition ~repetic ~repeat ~reading ~measure ~trial test run sample specimen
    value r m y no nr ~messung ~messwert ~wiederholung wdh ~versuch probe wert ~mesure essai
    ~medida ~medición ~lectura ~ensayo ~misura prova ~meting ~mjerenje ~pomiar ~měření ~mätning
    ~измерение ~重复 ~测定
""")

# Statistics, in the name of a row or of a column.
MEAN = Terms("""
    mean means average averages avg ave av ø mw ~mittel ~durchschnitt moyenne moy media média
    medio ~promedio ~gemiddeld gem prosjek ~srednj ~povprečje ~średni průměr ~medel ~gjennomsnitt
    ~gennemsnit ~keskiarvo átlag ~ortalama ~средн ~平均 ~均值 ~평균
""")
MEAN_AMONG_WORDS = Terms("mean means average averages avg mittelwert durchschnitt moyenne prosjek")
TOTAL = Terms("""
    total totals grand-total subtotal sum summary σ summe gesamt somme suma totale totaal summa
    ukupno razem celkem toplam итого всего сумма 合计 合計
""")
DEVIATION = Terms("""
    sd std stdev stddev sdev stdv std-dev st-dev stand-dev ~standarddev ~standarderr std-err stderr
    sem rsd ~uncertaint ~variance ~coefficientofvar ~standardabw ~stabw ~stdabw ~streuung
    ~unsicherheit ~variationskoeff ~écarttype ~incertitude ~desviación desv ~desvio ~incertidumbre
    ~deviazione dev-std dev-st ~standaarddev ~standaardafw ~devijacija ~odchylenie ~odchylka
    ~standardavvik ~hajonta szórás ~sapma ско ~стандартноеоткл ~погрешность ~标准差 ~标准偏差
    ~標準偏差 ~표준편차
""")
NO_STANDARD_DEVIATION = Terms("""
    sem rsd rel relative cv cov vk se ci ~variance ~variation ~err ~fehler ~uncertaint ~unsicherheit
""")
# These mean scatter only beside a result.
MAYBE_DEVIATION = Terms("""
    s σ se cv cov vk dp de et ci error err ~deviation dev ~scatter ~tolerance ~fehler ~abweichung
    ~erreur ~écart ~errore ~odstupanje ~отклонение ~误差
""")
OTHER_STATISTIC = Terms("""
    min max minimum maximum mínimo máximo minimo massimo maks maksimum мин макс минимум максимум
    最小 最大 最小值 最大值 median mediana médiane range spannweite étendue rango count n anzahl
    overall
""")
GOAL = Terms("""
    target targets goal spec specification required requirement limit limits lsl usl soll
    sollwert ziel zielwert vorgabe grenzwert anforderung cible objectif exigence objetivo meta
    especificación requisito obiettivo alvo doel eis cilj zahtjev cel wymaganie cíl mål krav
    tavoite hedef цель норма требование 目标 目標
""")

BATCH = Terms("""
    batch lot pour charge ansatz los lote lotto amasada gâchée partij šarža serija partia šarže
    sats erä партия 批次 批号 ロット
""")
AGE = Terms(
    "age ages alter prüfalter edad età idade leeftijd starost wiek stáří yaş возраст 龄期 材齢"
)
DAYS = Terms("day days tag tage jours días giorni dias dani dni")
BLOCK = Terms("block blocks blk bloc bloque blocco bloco blok блок 区组")
NUMBERING = Terms(
    "id no nr num number name code label ref index idx br broj n nummer numéro número"
)
NOTES = Terms("""
    note notes comment comments remark remarks description why bemerkung bemerkungen kommentar
    anmerkung anmerkungen notiz notizen remarque remarques commentaire commentaires observaciones
    comentarios notas observações opmerking opmerkingen napomena napomene uwagi poznámka
    примечание 备注 備考
""")
DATE = Terms("date datum timestamp datetime fecha uhrzeit дата 日期")
