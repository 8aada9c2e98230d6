"""The small words that show where spoken sentences begin and end. Mostly English."""


def word_set(words: str, separator: str = " ") -> frozenset[str]:
    return frozenset(words.split(separator))


# Always followed by more of their sentence.
TITLES = word_set(
    "mr mrs ms mx dr prof rev hon sen gov capt lt sgt messrs mme mlle sra srta dra dott "
    "e.g i.e eg ie vs cf viz approx incl excl z.b bzw d.h ggf vgl p.ex"
)
# Followed by more of their sentence if a number comes next.
COUNTERS = word_set("no nos nr fig figs sec art p pp ch vol ver ref ext tel mar max min ca eq rm")
# May end a sentence too, which shows in the next word.
ABBREVIATIONS = word_set(
    "etc al inc ltd co corp bros jr sr st mt ft ave blvd rd dept univ govt misc est esp asst mgr "
    "hr hrs mins lb lbs oz jan feb apr jun jul aug sep sept oct nov dec mon tue tues thu thur "
    "thurs fri usw"
)
# Before a German ordinal, as in "am 3. März".
ORDINAL_ARTICLES = word_set("am im vom zum zur der dem den")

FILLERS = word_set("uh um er erm ah eh")
# Whole acts by themselves.
REPLIES = word_set(
    "yeah yes yep yup no nope okay ok kay right alright sure exactly mm hmm mhm hm huh oh "
    "thanks sorry hi hello cool"
)
# Begin a new clause.
STRONG_LINKS = word_set("but so because cause")  # with or without a comma
LINKS = STRONG_LINKS | word_set("and then well now anyway however also")
SUBJECTS = word_set(
    "i i'm i'll i've i'd we we're we'll we've we'd you you're you'll you've he he's she she's "
    "they they're they'll they've it's it'll that's there's let's what's maybe"
)
# Begin many sentences and few names, so a capital on one of them marks a new sentence.
OPENERS = (
    FILLERS | REPLIES | LINKS | SUBJECTS
    | word_set(
        "the a an this that these those it there here my our your his her their its what who "
        "when where why how which is are was were do does did don't can could shall should would "
        "have has if or as in on at for to with not all any some one let please just actually "
        "good great next first like after before"
    )
)  # fmt: skip
# Leave a sentence hanging when they come last.
HANGING = word_set(
    "the a an my our your their its of to for with from into at by as than and or but if because "
    "whether which is are was were be very i we they i'm we're it's "
    "は が を に で と の へ も て から ので けど 和 跟 把 在 是"
)
# Seldom begin a sentence.
TRAILING = word_set("of to with from into than which whether or be been")
