"""Four well-known findings, and how their large replications came out. The shipped bots know none of them."""

from markets.claims import Claim

_SSRP = (
    "The Social Sciences Replication Project repeated the study with a much larger sample. It counts as "
    "replicated if the effect is significant (p < .05) and in the original direction."
)

DEMO_CLAIMS: list[tuple[Claim, int]] = [
    (
        Claim(
            id="framing",
            doi="10.1126/science.7455683",
            title="The Framing of Decisions and the Psychology of Choice",
            authors="Amos Tversky; Daniel Kahneman",
            journal="Science",
            year=1981,
            claim="More people will drive to another shop to save a few dollars on a cheap item than to save "
            "the same amount on an expensive one.",
            replication="Many Labs 2 put the question to thousands of people in dozens of laboratories. It "
            "counts as replicated if the pooled effect is significant and in the original direction.",
            sample_size=181,
            p_value="< 0.001",
        ),
        1,
    ),
    (
        Claim(
            id="thinker",
            doi="10.1126/science.1215647",
            title="Analytic Thinking Promotes Religious Disbelief",
            authors="Will M. Gervais; Ara Norenzayan",
            journal="Science",
            year=2012,
            claim="People who have just looked at Rodin's sculpture The Thinker say that they believe in God "
            "less than people who looked at a sculpture of an athlete.",
            replication=_SSRP,
            sample_size=57,
            p_value="0.029",
            effect_size=0.59,
            effect_type="d",
        ),
        0,
    ),
    (
        Claim(
            id="retrieval",
            doi="10.1126/science.1199327",
            title="Retrieval Practice Produces More Learning than Elaborative Studying with Concept Mapping",
            authors="Jeffrey D. Karpicke; Janell R. Blunt",
            journal="Science",
            year=2011,
            claim="A week after reading a science text, students who practised recalling it remember more than "
            "students who drew a diagram of its ideas.",
            replication=_SSRP,
            sample_size=40,
            p_value="3.9e-05",
            effect_size=1.5,
            effect_type="d",
        ),
        1,
    ),
    (
        Claim(
            id="fiction",
            doi="10.1126/science.1239918",
            title="Reading Literary Fiction Improves Theory of Mind",
            authors="David Comer Kidd; Emanuele Castano",
            journal="Science",
            year=2013,
            claim="A few minutes of literary fiction make people better at telling emotions from photographs "
            "of eyes than a few minutes of non-fiction do.",
            replication=_SSRP,
            sample_size=86,
            p_value="0.0133",
        ),
        0,
    ),
]
