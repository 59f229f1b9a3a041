"""A recipe, and the options that the estimator and the data add to its stages."""

import shlex
from dataclasses import dataclass

from ._columns import Columns, Kind, is_kind

LEARNERS = {"gam", "gp", "krr", "linear", "pegasos", "svm", "svr", "trees"}
CHOOSE_THEIR_LOSS = {"gam", "linear", "trees"}  # by the look of the target, unless they are told
WEIGHTS = ".fit_weight"


@dataclass
class Stage:
    tool: str
    words: list[str]

    def value(self, option: str) -> str | None:
        """The word after the option, or None if the option is not there."""
        for word, following in zip(self.words, [*self.words, ""][1:], strict=True):
            name, equals, value = word.partition("=")
            if name == option:
                return value if equals else following
        return None

    def has(self, option: str) -> bool:
        return self.value(option) is not None

    def default(self, option: str, value: object = None) -> None:
        if not self.has(option):
            self.words.append(option if value is None else f"{option}={value}")

    @property
    def is_auto(self) -> bool:
        return self.tool == "gp" and self.value("--kernel") == "auto"

    @property
    def reads_text(self) -> bool:
        return self.tool == "encode" or self.is_auto or self.has("--early-stop")

    @property
    def reads_target(self) -> bool:
        return self.tool in LEARNERS or self.value("--method") == "target"


class Recipe:
    def __init__(self, text: str) -> None:
        if not isinstance(text, str) or "\0" in text:
            raise ValueError(
                f"recipe must be None or text such as 'encode then svm', not {text!r:.80}"
            )
        words = shlex.split(text)
        self.whole = Stage("fit", [])
        while words and words[0].startswith("--"):
            count = 1 if "=" in words[0] or words[0] == "--quiet" else 2
            self.whole.words += words[:count]
            del words[:count]
        self.stages: list[Stage] = []
        while words:
            end = words.index("then", 1) if "then" in words[1:] else len(words)
            self.stages.append(Stage(words[0], words[1:end]))
            words = words[end + 1 :] or [""] * (end < len(words))

    def __str__(self) -> str:
        words = [word for stage in self.stages for word in ("then", stage.tool, *stage.words)]
        return shlex.join(self.whole.words + words[1:])

    def name_target(self, name: str) -> None:
        if any(stage.has("--target") for stage in [self.whole, *self.stages]):
            raise ValueError("the target is y, so the recipe may not have --target")
        if name != ".y":
            self.whole.default("--target", name)

    def set_task(self, task: str) -> None:
        """Tells each stage that would otherwise guess: the task is "class" or "regress"."""
        for stage in self.stages:
            if stage.tool == "encode" and stage.reads_target:
                stage.default("--task", task)
            elif stage.tool in CHOOSE_THEIR_LOSS and not stage.has("--signed"):
                stage.default("--loss", "logistic" if task == "class" else "squared")
            elif stage.tool == "gp" and task == "class" and not stage.has("--signed"):
                stage.default("--classify")

    def require_own_scale(self) -> None:
        transforms = [stage for stage in self.stages if stage.tool == "transform"]
        if transforms and not transforms[-1].has("--undo"):
            raise ValueError(
                "the recipe would predict the logarithm of y; end it with 'then transform --undo'"
            )

    def calibrate_as_numbers(self) -> None:
        """For a target of -1 and +1, which conformal takes for classes even after a regression."""
        for stage in self.stages:
            if stage.tool == "conformal":
                stage.default("--task", "regress")

    def set_seed(self, seed: int) -> None:
        for stage in self.stages:
            if stage.reads_target:
                stage.default("--seed", seed)

    def set_effort(self, effort: int) -> None:
        stages = [stage for stage in self.stages if stage.is_auto]
        if not stages:
            raise ValueError("effort is for 'gp --kernel auto', which the recipe lacks")
        for stage in stages:
            stage.default("--effort", effort)

    def require_weights(self) -> None:
        """A learner that cannot weigh refuses --weight, but only warns of the column alone."""
        if any(stage.has("--weight") for stage in self.stages):
            raise ValueError("give either sample_weight or the recipe's --weight, not both")
        for stage in self.stages:
            if stage.reads_target:
                stage.default("--weight", WEIGHTS)

    @property
    def text_readers(self) -> list[Stage]:
        """The stages that see the user's own columns, and take text."""
        readers = []
        for stage in self.stages:
            if stage.reads_text:
                readers.append(stage)
            if stage.tool in ("encode", "standardize"):
                break
        return readers

    def declare_types(self, features: Columns) -> None:
        categories = [name for name in features if is_kind(features[name], Kind.CATEGORY)]
        if categories and not self.text_readers:
            raise ValueError(
                f"column '{categories[0]}' has categories, but the recipe takes only numbers; "
                "start it with 'encode then'"
            )
        has_dates = any(is_kind(column, Kind.DATE) for column in features.values())
        for stage in self.text_readers:
            stage.words += [f"--categorical={name}" for name in categories]
            if has_dates and stage.tool == "encode":  # or a few dates would be categories
                stage.default("--date-format", "%Y-%m-%d")

    @property
    def gives_probabilities(self) -> bool:
        return any(stage.tool == "platt" for stage in self.stages) or not any(
            stage.tool in ("svm", "pegasos")
            or stage.value("--loss") in ("hinge", "squared-hinge")
            or stage.has("--signed")
            or stage.has("--mean-only")
            for stage in self.stages
        )
