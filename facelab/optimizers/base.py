"""What an optimizer declares."""

from typing import Any, ClassVar, Literal

import numpy as np

from facelab.arrays import Array
from facelab.compiled.objective import Objective
from facelab.errors import InputError
from facelab.optimizers.driver import Outcome, Search
from facelab.registry import Component, choose, param

MAX_COORDINATES = 50_000_000  # population x dimensions: 400 MB for each copy of the population


class Optimizer(Component):
    """Subclasses write `run`."""

    kind = "optimizer"
    evaluations_per_member: ClassVar[int] = 1  # in one iteration
    max_dim: ClassVar[int] = MAX_COORDINATES

    population: int = param(30, "Members of the population.", ge=2, le=10_000)
    iterations: int = param(1000, "Iterations after the first population.", ge=0, le=10**9)
    evaluations: int | None = param(None, "An exact budget; replaces `iterations`.", ge=1, le=10**13)

    def run(self, search: Search, rng: np.random.Generator) -> None:
        """Call `search.evaluate` while `search.running`."""
        raise NotImplementedError

    @property
    def budget(self) -> int:
        return self.evaluations or self.population * (1 + self.iterations * self.evaluations_per_member)

    def check_size(self, dim: int) -> None:
        limit = min(self.max_dim, MAX_COORDINATES // self.population)
        if dim > limit:
            raise InputError(
                f"{self.name} with population {self.population} handles at most {limit:,} dimensions, "
                f"and this problem has {dim:,}. Choose another optimizer or a smaller problem."
            )

    def minimize(self, objective: Objective, lower: Array, upper: Array, seed: int) -> Outcome:
        self.check_size(len(lower))
        search = Search(objective, lower, upper, self.population, self.budget, seed, self.name)
        self.run(search, np.random.default_rng(seed))
        return search.outcome()


class TwoRuleOptimizer(Optimizer):
    """An algorithm whose authors' code differs from its paper. Published tables come from the code."""

    rule: Literal["code", "printed"] = param("code", "Follow the authors' code, or the printed equations.")

    @property
    def printed(self) -> bool:
        return self.rule == "printed"


def as_optimizer(entry: Any) -> Optimizer:
    """An optimizer from an instance, a name, or a mapping with `name`."""
    if isinstance(entry, Optimizer):
        entry.validate()
        return entry
    return choose("optimizer", entry).build()
