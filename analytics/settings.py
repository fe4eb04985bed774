"""What a user chooses about a fit, and what each model's name stands for."""

from dataclasses import dataclass

MAX_TOPICS = 2_000
MAX_COMMUNITIES = 500


@dataclass(frozen=True)
class Variant:
    # a in θ_post ~ Dirichlet(a θ_u). None is the limit a → ∞, in which a user's posts are pooled.
    post_concentration: float | None
    # ρ, the chance that a link's community comes from its sender's membership and not from its topic.
    home_share: float
    # Whether topics are born, rest and return, or each keeps one slot for ever.
    renews_topics: bool

    @property
    def pools_posts(self) -> bool:
        return self.post_concentration is None


MODELS = {"default": Variant(0.3, 0.9, renews_topics=True), "paper": Variant(None, 0.0, renews_topics=False)}


@dataclass(frozen=True)
class Settings:
    topics: int = 20
    communities: int = 10
    model: str = "default"
    seed: int = 0
    sweeps: int = 200

    @property
    def variant(self) -> Variant:
        return MODELS[self.model]
