"""What a spec asks. It is worked out once, here, and from the spec's keys alone."""

from reportgen.data.plan import Plan
from reportgen.questions.change import ChangeQuestion
from reportgen.questions.drivers import DriversQuestion
from reportgen.questions.effect import EffectQuestion
from reportgen.questions.gap import GapQuestion
from reportgen.questions.prediction import PredictionQuestion
from reportgen.questions.price import PriceQuestion
from reportgen.questions.question import Question
from reportgen.questions.rollout import RolloutQuestion
from reportgen.questions.trial import TrialQuestion

# The first that the spec asks is the one.
QUESTIONS: tuple[type[Question], ...] = (
    RolloutQuestion,
    ChangeQuestion,
    GapQuestion,
    PriceQuestion,
    TrialQuestion,
    EffectQuestion,
    PredictionQuestion,
    DriversQuestion,
)


def question_of(plan: Plan) -> Question:
    return next(question(plan) for question in QUESTIONS if question.is_asked(plan))


__all__ = ["Question", "question_of"]
