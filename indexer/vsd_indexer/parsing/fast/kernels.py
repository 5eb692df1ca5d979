"""The network's arithmetic and the arc-eager transition loop, compiled.

Every matrix product has a fixed shape, and each row's result depends on that row alone, so a paragraph's parse does
not depend on its neighbours in a batch.
"""

import numpy as np

from vsd_indexer.parsing.fast.compiling import compiled

WIDTH = 96
PIECES = 3
HIDDEN = 64
SLOTS = 8
PAIRS_AT_ONCE = 32
BLOCK = 2 * PAIRS_AT_ONCE

SHIFT, REDUCE, LEFT, RIGHT, BREAK = range(5)
NONE = -1


@compiled
def convolve(rows: np.ndarray, filters: np.ndarray, bias: np.ndarray, gain: np.ndarray, shift: np.ndarray) -> None:
    """Apply one residual layer (window of three, maxout, layer norm) in place, to all rows but the first and last.

    Winograd's F(2, 3) gives two outputs from four products instead of six.
    """
    inputs = np.empty((4, PAIRS_AT_ONCE, WIDTH), np.float32)
    products = np.empty((4, PAIRS_AT_ONCE, PIECES * WIDTH), np.float32)
    pieces = np.empty((2, PIECES * WIDTH), np.float32)
    best = np.empty(WIDTH, np.float32)
    before = rows[0].copy()
    for start in range(1, len(rows) - 1, BLOCK):
        for pair in range(PAIRS_AT_ONCE):
            row = start + 2 * pair
            a = before if pair == 0 else rows[row - 1]
            b, c, d = rows[row], rows[row + 1], rows[row + 2]
            for k in range(WIDTH):
                inputs[0, pair, k] = a[k] - c[k]
            for k in range(WIDTH):
                inputs[1, pair, k] = b[k] + c[k]
            for k in range(WIDTH):
                inputs[2, pair, k] = c[k] - b[k]
            for k in range(WIDTH):
                inputs[3, pair, k] = b[k] - d[k]
        for k in range(WIDTH):
            before[k] = rows[start + BLOCK - 1, k]
        for part in range(4):
            np.dot(inputs[part], filters[part], products[part])
        for pair in range(PAIRS_AT_ONCE):
            for k in range(PIECES * WIDTH):
                pieces[0, k] = products[0, pair, k] + products[1, pair, k] + products[2, pair, k] + bias[k]
            for k in range(PIECES * WIDTH):
                pieces[1, k] = products[1, pair, k] - products[2, pair, k] - products[3, pair, k] + bias[k]
            for side in range(2):
                mean = np.float32(0)
                variance = np.float32(0)
                for k in range(WIDTH):
                    best[k] = max(pieces[side, k], max(pieces[side, WIDTH + k], pieces[side, 2 * WIDTH + k]))
                    mean += best[k]
                mean /= np.float32(WIDTH)
                for k in range(WIDTH):
                    variance += (best[k] - mean) * (best[k] - mean)
                scale = np.float32(1) / np.sqrt(variance / np.float32(WIDTH) + np.float32(1e-8))
                row = start + 2 * pair + side
                for k in range(WIDTH):
                    rows[row, k] += (best[k] - mean) * scale * gain[k] + shift[k]


@compiled
def multiply(rows: np.ndarray, matrices: np.ndarray) -> np.ndarray:
    """Multiply a whole number of blocks of rows by each of several matrices. BLAS is fastest on products this small."""
    products = np.empty((len(matrices), len(rows), matrices.shape[2]), np.float32)
    for matrix in range(len(matrices)):
        for start in range(0, len(rows), BLOCK):
            np.dot(rows[start : start + BLOCK], matrices[matrix], products[matrix, start : start + BLOCK])
    return products


@compiled
def attach(
    slot_scores: np.ndarray,
    first_rows: np.ndarray,
    lengths: np.ndarray,
    empty_slots: np.ndarray,
    bias: np.ndarray,
    weights: np.ndarray,
    action_bias: np.ndarray,
    moves: np.ndarray,
    heads: np.ndarray,
    actions: np.ndarray,
) -> None:
    """Parse paragraphs greedily, giving each token its head in its paragraph and the action that attached it.

    The rules are those of spaCy's non-monotonic arc-eager system: a token reduced without a head returns to the
    buffer, and a left arc may replace a head.
    """
    longest = lengths.max() + 1
    stack = np.empty(longest, np.int32)
    buffer = np.empty(longest, np.int32)
    last_left = np.empty(longest, np.int32)
    last_right = np.empty(longest, np.int32)
    earlier_sibling = np.empty(longest, np.int32)
    returned = np.empty(longest, np.bool_)
    opens_sentence = np.empty(longest, np.bool_)
    slots = np.empty(SLOTS, np.int32)
    allowed = np.empty(5, np.bool_)
    summed = np.empty(2 * HIDDEN, np.float32)
    hidden = np.empty(HIDDEN, np.float32)
    scores = np.empty(len(action_bias), np.float32)
    done = 0
    for paragraph in range(len(lengths)):
        length = lengths[paragraph]
        first_row = first_rows[paragraph]
        head = heads[done : done + length]
        action = actions[done : done + length]
        done += length
        for token in range(length):
            buffer[token] = length - 1 - token
            head[token] = action[token] = last_left[token] = last_right[token] = NONE
            returned[token] = opens_sentence[token] = False
        opens_sentence[0] = True
        depth = 0
        waiting = length
        while depth or waiting:
            b0 = buffer[waiting - 1] if waiting else NONE
            b1 = buffer[waiting - 2] if waiting > 1 else NONE
            s0 = stack[depth - 1] if depth else NONE
            can_join = depth > 0 and waiting > 0 and not opens_sentence[b0]
            allowed[SHIFT] = depth == 0 or (waiting > 1 and can_join and not returned[b0])
            allowed[REDUCE] = depth > 0
            allowed[LEFT] = allowed[RIGHT] = can_join
            allowed[BREAK] = waiting > 1 and b1 == b0 + 1 and not opens_sentence[b1]

            chosen = NONE
            move = REDUCE if depth else SHIFT
            if can_join or allowed[BREAK]:
                slots[0] = b0
                slots[1] = b1
                slots[2] = s0
                slots[3] = stack[depth - 2] if depth > 1 else NONE
                slots[4] = stack[depth - 3] if depth > 2 else NONE
                slots[5] = last_left[b0]
                slots[6] = last_left[s0] if depth else NONE
                slots[7] = last_right[s0] if depth else NONE
                for k in range(2 * HIDDEN):
                    summed[k] = bias[k]
                for slot in range(SLOTS):
                    filled = empty_slots[slot] if slots[slot] == NONE else slot_scores[slot, first_row + slots[slot]]
                    for k in range(2 * HIDDEN):
                        summed[k] += filled[k]
                for k in range(HIDDEN):
                    hidden[k] = max(summed[k], summed[HIDDEN + k])
                for k in range(len(scores)):
                    scores[k] = action_bias[k]
                for unit in range(0, HIDDEN, 4):
                    h0, h1, h2, h3 = hidden[unit], hidden[unit + 1], hidden[unit + 2], hidden[unit + 3]
                    w0, w1, w2, w3 = weights[unit], weights[unit + 1], weights[unit + 2], weights[unit + 3]
                    for k in range(len(scores)):
                        scores[k] += h0 * w0[k] + h1 * w1[k] + h2 * w2[k] + h3 * w3[k]
                highest = np.float32(-1e30)
                for k in range(len(moves)):
                    if scores[k] > highest and allowed[moves[k]]:
                        chosen = k
                        highest = scores[k]
                move = moves[chosen]

            if move == BREAK:
                opens_sentence[b1] = True
            elif move == REDUCE:
                depth -= 1
                if depth and head[s0] == NONE:
                    returned[s0] = True
                    buffer[waiting] = s0
                    waiting += 1
            elif move == LEFT:
                if head[s0] != NONE:
                    last_right[head[s0]] = earlier_sibling[s0]
                head[s0] = b0
                action[s0] = chosen
                last_left[b0] = s0
                returned[b0] = False
                depth -= 1
            else:
                if move == RIGHT:
                    head[b0] = s0
                    action[b0] = chosen
                    earlier_sibling[b0] = last_right[s0]
                    last_right[s0] = b0
                stack[depth] = b0
                depth += 1
                waiting -= 1
        for token in range(length):
            if head[token] == NONE:
                head[token] = token
