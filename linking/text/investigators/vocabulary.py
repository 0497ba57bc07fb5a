"""Closed classes of words, folded as `words.fold` does. The open classes are counted: see `words`."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


HONORIFICS = _words(
    "dame doctor dott dottssa dr dra dres drs miss mlle mme mr mrs ms pr prof professeur professor professors profs sir"
)
PARTICLES = _words(
    "al ap auf ben bin binti d da dal dall dalla das de degli dei del dela della delle den der des di do dos du el la"
    " las le lo los op s t te ten ter van vd vom von y zu zum zur"
)
SUFFIXES = _words("ii iii iv jnr jr sr")
# These are also initials, and some are states.
SHORT_DEGREES = _words("ba bm bs dm do ma mb md ms mt np od pa pt rd rn")
DEGREES = _words(
    "anp aprn arnp bao bch bchir bds bn bpharm bsc bsn ccrc ccrn ccrp cde chb cls cnm cnp crnp dds dipl dmd dmsc dnb"
    " dnp dphil dpt drph dsc dvm edd faan facc facp facs fada faha fesc fmedsci fnp fracp fracs frca frcog frcp"
    " frcpath frcpc frcpch frcr frcs frcsc ldn lpn lvn mba mbbch mbbs mbchb mhs mhsc mmed mmsc mph mpharm mphil mrcp"
    " mrcpch mrcpsych mrcs msc msce msci msn msph msw pharmd phd psyd rgn rph rrt scd scm"
)
# In English these end a site's name, so a person can follow with no mark between.
SITE_ENDINGS = _words(
    "associates center centers centre centres clinic clinics college foundation hospital hospitals infirmary"
    " institute laboratories laboratory medicine network pharmaceuticals practice school surgery system trust unit"
    " university"
)
SITES = SITE_ENDINGS | _words(
    "academy administration agency association authority ave avenue azienda blvd boulevard building campus cancer"
    " cedex centro centrum chru chu clinica clinical clinico clinique company consultorio corp corporation council"
    " county departamento departement department dept dipartimento district division faculty fondazione fundacao"
    " fundacio fundacion general gmbh health healthcare hopital hopitaux hosp hospices hospitalier inc incorporated"
    " inserm institut institutes institutet instituto irccs istituto klinik klinika kliniken klinikum krankenhaus"
    " limited llc ltd medical medisch memorial ministerio ministry national nhs office ospedale ospedaliera pharma"
    " policlinico program programme regional research road rue sciences service services servicio sjukhus society"
    " spital sygehus szpital therapeutics univ universidad universidade universita universitaire universitario"
    " universitat universite universiteit ziekenhuis"
)
# German, Dutch and the Nordic languages join these to a place's name.
SITE_TAILS = tuple(
    _words("gasthuis hospitalet kliniek klinik klinikum krankenhaus sjukhuset spital universitet ziekenhuis zentrum")
)
GROUPS = _words(
    "alliance coinvestigators collaboration collaborative collaborators committee committees consortium group groups"
    " investigator investigators members membership network panel team trialists"
)
ROLES = GROUPS | _words(
    "administrator adviser advisor analyst assistant assistants associate author authors biostatistician chair"
    " chairman chairperson chairs chairwoman chief cochair consultant consultants contributors coordinating"
    " coordinator coordinators director directors doctors economist emeritus fellow independent leader lecturer"
    " manager managers member midwife midwives monitor monitors nurse nurses officer personnel pharmacist pharmacists"
    " physician physicians president principal representative researcher scientist secretary senior site sites"
    " specialist sponsor staff statistician statisticians steering study supervisor surgeon technician trial"
)
# Capitalised at the start of a sentence, and no part of the name that follows.
FUNCTION_WORDS = _words(
    "additional additionally also although and appendix at both by category fig figure finally for from furthermore"
    " in of on other our phase recently special supplementary table thanks the their these this those to type vitamin"
    " we when with"
)
SECTIONS = _words(
    "acknowledgement acknowledgements acknowledgment acknowledgments annex appendices appendix collaborators"
    " contributors footnote footnotes note notes"
)
REFERENCE_SECTIONS = _words("bibliography reference references")
GRANT_WORDS = _words(
    "award awards contract fellowship financed financial fund funded funder funders funding funds grant grants"
    " sponsor sponsored support supported"
)
STATES = _words(
    "ab act ak al ar az bc ca co ct dc de fl ga hi ia id il in ks ky la ma mb md me mi mn mo ms mt nc nd ne nh nj nm"
    " ns nsw nv ny oh ok on or pa pr qc qld ri sa sc sd tn tx uk us usa ut va vic vt wa wi wv wy"
)
