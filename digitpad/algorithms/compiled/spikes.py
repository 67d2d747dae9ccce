"""Diehl and Cook's network, one time step after another. Times are in ms, potentials in mV.

Every excitatory neuron is integrated at every step, by Euler's method. The rest is driven by
events: a neuron's traces and its inhibitory partner stay at rest until it first fires.
"""

import math
from typing import NamedTuple

import numpy as np

from digitpad.algorithms.compiled import jit

STEP = 0.5
STEPS = 700  # for which a digit is shown

# Excitatory neurons. Conductances are in units of the leak, and excitation reverses at 0 mV.
TAU, REST, E_INH, THRESHOLD = 100.0, -65.0, -100.0, -72.0
TAU_GE, TAU_GI = 1.0, 2.0
HELD, SILENT = 10, 100  # steps after a spike: at the reset potential, and unable to fire

# Their inhibitory partners.
I_TAU, I_REST, I_RESET, I_THRESHOLD, I_HELD = 10.0, -60.0, -45.0, -40.0, 4
TO_PARTNER, FROM_PARTNER = 10.4, 17.0

# The traces that spikes leave, each set to 1 by a spike.
TAU_PRE, TAU_POST1, TAU_POST2 = 20.0, 20.0, 40.0

ENOUGH_SPIKES, MOST_SHOWINGS = 5, 8
_NEVER = -10 * STEPS
_FLOOR = 1e-20  # keeps a fading conductance from the subnormal numbers, which are slow

_loop = jit(fastmath={"contract", "nsz"}, error_model="numpy")
f32 = np.float32


class Rule(NamedTuple):
    """How the network learns. With the defaults, it does not."""

    potentiation: float = 0.0  # when a neuron fires: w += potentiation x pre x post2
    depression: float = 0.0  # when an input fires: w -= depression x post1
    tau_pre: float = TAU_PRE
    theta_plus: float = 0.0  # added to a neuron's threshold when it fires
    theta_kept: float = 1.0  # the share of theta that is left after a showing
    weight_sum: float = 0.0  # to which a neuron's weights are scaled after a showing


@_loop
def poisson_spikes(rates: np.ndarray, gaps: np.ndarray, start: int) -> tuple:
    """The inputs that fire, step by step, and where in that list each step begins.

    `rates` are per ms. Each input waits out its own stretch of `gaps`, which are exponential with
    mean 1, so a slight change to one pixel changes nothing else. Their number is a power of 2.
    """
    begins, ends = np.zeros(STEPS + 2, np.int32), np.zeros(len(rates), np.int32)
    steps, count = np.empty(len(rates) * STEPS, np.int16), 0
    for i in range(len(rates)):
        if rates[i] > 1e-6:
            mean_gap = -1 / math.log(1 - min(rates[i] * STEP, 0.99))
            draw = start + 97 * i
            step = int(gaps[draw & (len(gaps) - 1)] * mean_gap)
            while step < STEPS:
                steps[count] = step
                begins[step + 2] += 1
                count, draw = count + 1, draw + 1
                step += 1 + int(gaps[draw & (len(gaps) - 1)] * mean_gap)
        ends[i] = count
    for step in range(STEPS):
        begins[step + 2] += begins[step + 1]
    inputs, spike = np.empty(count, np.int32), 0
    for i in range(len(rates)):
        while spike < ends[i]:
            inputs[begins[steps[spike] + 1]] = i
            begins[steps[spike] + 1] += 1
            spike += 1
    return inputs, begins


@_loop
def simulate(
    inputs: np.ndarray,
    begins: np.ndarray,
    weights: np.ndarray,
    theta: np.ndarray,
    rule: Rule,
    potentials: np.ndarray,
) -> np.ndarray:
    """One showing, from rest. Returns a row of step and neuron for each excitatory spike.

    `weights` are (inputs, neurons); they and `theta` learn in place. `potentials` is filled with
    a row for each step, if it has any rows.
    """
    sources, neurons = weights.shape
    learning = rule.potentiation > 0
    v, ge, gi, bar = np.empty((4, neurons), np.float32)
    partner_v, partner_ge, post1, post2 = np.empty((4, neurons))
    fired_at, partner_fired_at, awake, inhibiting = np.empty((4, neurons), np.int64)
    for j in range(neurons):
        v[j], ge[j], gi[j], bar[j], fired_at[j] = REST, 0, 0, THRESHOLD + theta[j], _NEVER
    input_fired_at = np.empty(sources, np.int64)
    for i in range(sources):
        input_fired_at[i] = _NEVER
    spikes, count, woken = np.empty((neurons * (STEPS // SILENT), 2), np.int64), 0, 0

    for step in range(STEPS):
        crossing = np.int32(0)
        for j in range(neurons):
            flow = f32(REST) - v[j] - ge[j] * v[j] + gi[j] * (f32(E_INH) - v[j])
            v[j] = max(v[j] + f32(STEP / TAU) * flow, f32(E_INH))
            ge[j] = ge[j] * f32(1 - STEP / TAU_GE) + f32(_FLOOR)
            gi[j] = gi[j] * f32(1 - STEP / TAU_GI) + f32(_FLOOR)
            crossing = np.int32(crossing + (v[j] > bar[j]))

        inhibitors = 0
        for a in range(woken):
            j = awake[a]
            post1[j] *= math.exp(-STEP / TAU_POST1)
            post2[j] *= math.exp(-STEP / TAU_POST2)
            if step - fired_at[j] < HELD:
                v[j] = REST
            elif step - fired_at[j] == SILENT:
                bar[j], crossing = THRESHOLD + theta[j], np.int32(1)
            if step - partner_fired_at[j] >= I_HELD:
                partner_v[j] += STEP / I_TAU * (I_REST - partner_v[j] * (1 + partner_ge[j]))
                if partner_v[j] > I_THRESHOLD:
                    partner_v[j], partner_fired_at[j], inhibiting[inhibitors] = I_RESET, step, j
                    inhibitors += 1
            partner_ge[j] *= 1 - STEP / TAU_GE
        if inhibitors:  # each reaches every excitatory neuron but its own
            for j in range(neurons):
                gi[j] += f32(FROM_PARTNER * inhibitors)
            for a in range(inhibitors):
                gi[inhibiting[a]] -= f32(FROM_PARTNER)

        for spike in range(begins[step], begins[step + 1]):
            i = inputs[spike]
            for j in range(neurons):
                ge[j] += weights[i, j]
            if learning:
                input_fired_at[i] = step
                for a in range(woken):
                    j = awake[a]
                    weights[i, j] = max(weights[i, j] - rule.depression * post1[j], 0)

        for j in range(neurons if crossing else 0):
            if v[j] > bar[j]:
                if fired_at[j] == _NEVER:
                    partner_v[j], partner_ge[j], partner_fired_at[j] = I_REST, 0, _NEVER
                    post2[j], awake[woken] = 0, j
                    woken += 1
                elif learning:
                    for i in range(sources):
                        if input_fired_at[i] != _NEVER:
                            pre = math.exp((input_fired_at[i] - step) * STEP / rule.tau_pre)
                            rise = rule.potentiation * pre * post2[j]
                            weights[i, j] = min(weights[i, j] + rise, 1)
                v[j], bar[j], fired_at[j], post1[j], post2[j] = REST, np.inf, step, 1, 1
                theta[j] += rule.theta_plus
                partner_ge[j] += TO_PARTNER
                spikes[count, 0], spikes[count, 1] = step, j
                count += 1
        for j in range(neurons if len(potentials) else 0):
            potentials[step, j] = v[j]
    return spikes[:count]


@_loop
def present(
    rates: np.ndarray,
    gaps: np.ndarray,
    starts: np.ndarray,
    weights: np.ndarray,
    theta: np.ndarray,
    rule: Rule,
) -> tuple:
    """Show each row of `rates`, more strongly until it gets an answer.

    Returns each neuron's spikes for each digit, and the strength of each digit's last showing.
    """
    sources, neurons = weights.shape
    counts, strengths = np.zeros((len(rates), neurons), np.uint8), np.empty(len(rates))
    unrecorded, stronger = np.empty((0, 0), np.float32), np.empty(sources, np.float32)
    for digit in range(len(rates)):
        for showing in range(MOST_SHOWINGS):
            strengths[digit] = 1 + showing / 2
            for i in range(sources):
                stronger[i] = rates[digit, i] * f32(strengths[digit])
            inputs, begins = poisson_spikes(stronger, gaps, starts[digit])
            spikes = simulate(inputs, begins, weights, theta, rule, unrecorded)
            for j in range(neurons):
                counts[digit, j] = 0
            for spike in range(len(spikes)):
                counts[digit, spikes[spike, 1]] += 1
            for j in range(neurons if rule.weight_sum else 0):
                theta[j] *= rule.theta_kept
                if counts[digit, j]:  # the others' weights have not changed
                    total = 1e-9
                    for i in range(sources):
                        total += weights[i, j]
                    for i in range(sources):
                        weights[i, j] = min(weights[i, j] * (rule.weight_sum / total), 1)
            if len(spikes) >= ENOUGH_SPIKES:
                break
    return counts, strengths
