"""The invented people, journals and organisations. Countries are the only real names here."""

from typing import NamedTuple


class Organisation(NamedTuple):
    type: str
    # The usual name, then the others that statements print.
    names: list[str]


def _cast(type: str, *organisations: str) -> list[Organisation]:
    return [Organisation(type, names.split(" | ")) for names in organisations]


COMPANIES = _cast(
    "corporation",
    "Zelvarix Pharmaceuticals | Zelvarix | Zelvarix Pharma | Zelvarix Canada | ZELVARIX | Zelvarix Oncology",
    "Brannock-Thessaly Quarle | BTQ | Brannock Thessaly Quarle | Brannock-Thessaly Quarle (BTQ) | BT Quarle",
    "Orvéllane | Orvellane | Laboratoires Orvéllane | Orvéllane S.A. | Orvéllane Japan",
    "Kestrovane Therapeutics | Kestrovane | Kestrovane Therapeutics, Inc. | Kestrovane Ther.",
    "Halbrück Merrowitz | Halbruck Merrowitz | Halbrück Merrowitz GmbH | Halbrueck Merrowitz | Halbrück Merrowitz UK",
    "Quillomed Devices | Quillomed | QuilloMed | Quillomed Cardiac Rhythm Division",
    "Tavrenna Biologics | Tavrenna | Tavrenna Biologics Ltd | Tavrenna Biologics Australia",
    "Pellucarn & Voss | Pellucarn and Voss | Pellucarn & Voss Co. | P&V",
    "Ysmarelle Diagnostics | Ysmarelle | Ysmarelle Diagnostics Intl",
    "Drevonix Surgical | Drevonix | Drevonix Surgical Corp.",
    "Drovenex Vaccines | Drovenex",
    "Marrowgate Vexley Labs | Marrowgate Vexley Laboratories | Marrowgate Vexley",
    "Ondrathe Pharma | Ondrathe Pharma AG",
    "Ondrathe Imaging Systems | Ondrathe Imaging",
    "Fennibrook Genomics | Fennibrook",
    "Sulvaquist Nutrition | Sulvaquist AB",
)
FUNDERS = [
    *_cast(
        "government",
        "National Bureau of Clinical Inquiry | NBCI | National Bureau of Clinical Inquiry (NBCI) | "
        "Natl Bureau of Clinical Inquiry | NBCI Division of Heart Studies",
        "Wellbeing Evidence Council of Canada | Wellbeing Evidence Council, Canada | "
        "Canadian Wellbeing Evidence Council | WEC Canada",
        "Wellbeing Evidence Council of Norway | Norwegian Wellbeing Evidence Council",
        "Federal Office for Remedy Appraisal | Federal Office of Remedy Appraisal",
        "Agencia de Pesquisas Médicas de Valdorrín | Agencia de Pesquisas Medicas de Valdorrin",
    ),
    *_cast(
        "foundation",
        "Thrennick Family Foundation | Thrennick Foundation | The Thrennick Family Foundation | Thrennick Family Fdn",
        "Ottoline Barrowquay Trust | Barrowquay Trust | ottoline barrowquay trust",
        "Fondation Émeric Vaudrelle | Fondation Emeric Vaudrelle | Emeric Vaudrelle Foundation",
    ),
    *_cast("partnership", "Harrowmere Open Medicines Alliance | Harrowmere Open Medicines Alliance (HOMA)"),
]
INSTITUTIONS = [
    *_cast(
        "academic",
        "University of Wexcombe | Wexcombe University | Univ. of Wexcombe | University of Wexcombe School of Medicine",
        "University of Wyxholme | Wyxholme University",
        "Tarnhollow Institute of Technology | Tarnhollow Inst. of Technology",
    ),
    *_cast(
        "hospital",
        "St Averill's Hospital | Saint Averill's Hospital | St. Averills Hospital",
        "Coldmarrow Children's Hospital | Coldmarrow Childrens Hospital | Coldmarrow Children's Hosp.",
    ),
]
SOCIETIES = [
    *_cast(
        "professional_association",
        "Transpolar Society of Cardiology | TSC | Transpolar Cardiology Society",
        "Transpolar Society of Nephrology | Transpolar Soc. of Nephrology",
        "Lakelands Guild of Chest Physicians | LGCP | Lakelands Guild of Chest Physicians (LGCP)",
    ),
    *_cast("other", "Inkwhistle Medical Press | Inkwhistle Press"),
]
# Names that are not one organisation: two placeholders, an ambiguous name and two joint ones.
ODD_COMPANIES = _cast(
    "corporation",
    "several pharmaceutical companies",
    "various device manufacturers",
    "Ondrathe",
    "Zelvarix/Tavrenna",
    "Kestrovane/Orvéllane",
)
AMBIGUOUS_FUNDER = Organisation("government", ["Wellbeing Evidence Council"])
# What a hurried coder writes in place of an organisation: a namesake, a look-alike, or half of a joint name.
MISREADINGS = {
    "Wellbeing Evidence Council of Canada": ["Wellbeing Evidence Council", "Wellbeing Evidence Council of Norway"],
    "Wellbeing Evidence Council of Norway": ["Wellbeing Evidence Council", "Wellbeing Evidence Council of Canada"],
    "Transpolar Society of Cardiology": ["Transpolar Society of Nephrology"],
    "Transpolar Society of Nephrology": ["Transpolar Society of Cardiology"],
    "University of Wexcombe": ["University of Wyxholme"],
    "Drevonix Surgical": ["Drovenex"],
    "Drovenex Vaccines": ["Drevonix"],
    "Zelvarix/Tavrenna": ["Zelvarix", "Tavrenna"],
    "Kestrovane/Orvéllane": ["Kestrovane", "Orvéllane"],
}
MISTAKEN_TYPES = {
    "academic": "hospital",
    "corporation": "other",
    "foundation": "corporation",
    "government": "foundation",
    "hospital": "academic",
    "other": "corporation",
    "partnership": "foundation",
    "professional_association": "academic",
}

_SURNAME_STARTS = ["Ashk", "Brev", "Corl", "Dunv", "Elth", "Farn", "Grel", "Holv", "Iskr", "Jorv", "Kelm", "Lusk"]
_SURNAME_ENDS = ["arrowby", "endahl", "ovinne", "ethwick", "azzoni"]
SURNAMES = [start + end for start in _SURNAME_STARTS for end in _SURNAME_ENDS]
JOURNALS = [
    "Annals of Imaginary Medicine",
    "Journal of Hypothetical Cardiology",
    "Invented Trials Quarterly",
    "Fictive Oncology Reports",
]
