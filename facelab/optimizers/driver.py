"""What every algorithm leaves to the driver: budget, bounds, NaN, the best point, history and seed.

Compiled algorithms call the functions here on a `State`; NumPy ones reach the same code through `Search`.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from facelab.arrays import Array
from facelab.compiled.jit import helper, inlined, kernel, use_wide_vectors
from facelab.compiled.objective import Objective, call, python_objective
from facelab.compiled.stream import fill_uniform, new_stream
from facelab.errors import RunError

HISTORY_POINTS = 200
# Compiled code cannot see Ctrl-C, so it calls into Python after this many coordinates.
PULSE_INTERVAL = 5_000_000
# A loop that asks about the budget this often, and spends none of it, will never end.
MAX_IDLE_CALLS = 10_000
HOW_TO_RUN = "An optimizer must call search.evaluate(points) in a loop while search.running."
_USED, _NEXT_MARK, _SINCE_PULSE, _STOPPED = range(4)


class State(NamedTuple):
    lower: Array
    upper: Array
    stream: Array
    best: Array
    best_value: Array  # one number
    counters: Array
    history: Array  # two rows: evaluations, and the best value after that many
    population: int
    budget: int
    objective: int
    objective_data: int
    pulse: int


@inlined
def running(state: State) -> bool:
    return state.counters[_USED] < state.budget and not state.counters[_STOPPED]


@inlined
def progress(state: State) -> float:
    """The share of the budget spent since the first population; schedules follow it."""
    return max(state.counters[_USED] - state.population, 0) / max(state.budget - state.population, 1)


@helper
def evaluate(state: State, points: Array, values: Array) -> None:
    """Clip `points` in place and score them. NaN, and rows past the budget, get infinity."""
    use_wide_vectors()
    lower, upper, counters, history = state.lower, state.upper, state.counters, state.history
    count, dim = points.shape
    for i in range(count):
        for j in range(dim):
            inside = points[i, j] if points[i, j] > lower[j] else lower[j]  # repairs NaN too
            points[i, j] = inside if inside < upper[j] else upper[j]
    rows = min(count, state.budget - counters[_USED]) if running(state) else 0
    counters[_SINCE_PULSE] += rows * dim
    if counters[_SINCE_PULSE] > PULSE_INTERVAL:
        counters[_SINCE_PULSE] = 0
        counters[_STOPPED] = not call(state.pulse, 0, points, 0, values)
    if rows and (counters[_STOPPED] or not call(state.objective, state.objective_data, points, rows, values)):
        counters[_STOPPED], rows = 1, 0

    used, mark, best_value, winner = counters[_USED], counters[_NEXT_MARK], state.best_value[0], -1
    for i in range(rows):
        if values[i] < best_value or math.isnan(best_value):
            best_value, winner = values[i], i
        used += 1
        if used == history[0, mark]:
            history[1, mark] = best_value
            mark += 1
    counters[_USED], counters[_NEXT_MARK], state.best_value[0] = used, mark, best_value
    if winner >= 0:
        best = state.best
        for j in range(dim):
            best[j] = points[winner, j]
    for i in range(count):
        if i >= rows or math.isnan(values[i]):
            values[i] = math.inf


@helper
def scale_to_box(state: State, points: Array) -> None:
    lower, upper = state.lower, state.upper
    for i in range(len(points)):
        for j in range(lower.size):
            points[i, j] = lower[j] + points[i, j] * (upper[j] - lower[j])


@helper
def first_population(state: State) -> tuple[Array, Array]:
    """Uniform points in the box, and their values."""
    points, values = np.empty((state.population, state.lower.size)), np.empty(state.population)
    fill_uniform(state.stream, points)
    scale_to_box(state, points)
    evaluate(state, points, values)
    return points, values


@kernel
def _evaluate_from_python(state: State, points: Array, values: Array) -> None:
    evaluate(state, points, values)


@dataclass(frozen=True)
class Outcome:
    point: Array
    value: float
    evaluations: int
    history: Array  # two rows: evaluations, and the best value after that many


class Search:
    """One run of one algorithm on one objective."""

    def __init__(
        self,
        objective: Objective,
        lower: Array,
        upper: Array,
        population: int,
        budget: int,
        seed: int,
        name: str,
    ) -> None:
        self.lower, self.upper = np.array(lower, float), np.array(upper, float)
        self.dim = len(self.lower)
        self._name, self._idle_calls = name, 0.0
        self._objective, self._pulse = objective, python_objective(lambda no_points: [])
        marks = np.unique(np.linspace(min(population, budget), budget, HISTORY_POINTS + 1).round())
        self.state = State(
            self.lower,
            self.upper,
            new_stream(seed),
            (self.lower + self.upper) / 2,
            np.array([np.nan]),
            np.zeros(4, np.int64),
            np.array([marks, np.full(len(marks), np.nan)]),
            int(population),
            int(budget),
            objective.address,
            objective.data,
            self._pulse.address,
        )

    @property
    def running(self) -> bool:
        self._count_idle_call()
        return running(self.state)

    @property
    def progress(self) -> float:
        self._count_idle_call(1 / self.dim)  # a schedule may be read for each coordinate
        return progress(self.state)

    @property
    def best(self) -> Array:
        return self.state.best.copy()

    @property
    def remaining(self) -> int:
        self._count_idle_call()
        return self.state.budget - int(self.state.counters[_USED])

    def evaluate(self, points: Array) -> Array:
        """Clip an (n, dim) array in place and return its values: infinity for NaN and past the budget."""
        if np.ndim(points) != 2 or points.shape[1] != self.dim:
            raise ValueError(f"evaluate takes an array of shape (n, {self.dim}), not {np.shape(points)}")
        clipped, values = np.require(points, np.float64, ["C", "W", "A"]), np.empty(len(points))
        self._count_idle_call()
        if len(points) and running(self.state):
            self._idle_calls = 0
        _evaluate_from_python(self.state, clipped, values)
        self._raise_pending()
        if clipped is not points:
            points[...] = clipped
        return values

    def _count_idle_call(self, weight: float = 1.0) -> None:
        self._idle_calls += weight
        if self._idle_calls > MAX_IDLE_CALLS + 10 * self.state.population:
            raise RunError(f"{self._name} loops without spending its budget. {HOW_TO_RUN}")

    def _raise_pending(self) -> None:
        self._objective.raise_pending()
        self._pulse.raise_pending()

    def outcome(self) -> Outcome:
        self._raise_pending()
        state = self.state
        if not state.counters[_USED]:
            raise RunError(f"{self._name} evaluated nothing. {HOW_TO_RUN}")
        state.history[1, state.counters[_NEXT_MARK] :] = state.best_value[0]
        return Outcome(state.best, float(state.best_value[0]), int(state.counters[_USED]), state.history)
