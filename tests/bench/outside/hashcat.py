"""hashcat's kernels, which must find one known password."""

import hashlib
import hmac
from functools import partial

import numpy as np
from case import Case, Launch, Source, Work, rng, sample
from corpus import HASHCAT, hashcat_options
from numpy import uint32 as u32

CANDIDATES = 132 * 2048
HASHCAT_PARAMETERS = """pws rules combs words tmps hooks a1 b1 c1 d1 a2 b2 c2 d2 plains digests shown
    salts esalts found extra0 extra1 extra2 extra3 settings""".split()


def launch_of(kernel, inner=0, loops=0, **buffers):
    buffers["settings"] = np.array([0] * 5 + [loops, inner, 1] + [0] * 6 + [CANDIDATES, 0], u32)
    args = [buffers.get(name, np.uint64(0)) for name in HASHCAT_PARAMETERS]
    return Launch(CANDIDATES // 64, 64, args, kernel=kernel)


def passwords(order):
    """Returns passwords of 8 letters, and hashcat's records of them."""
    letters = rng().integers(97, 123, (CANDIDATES, 8), np.uint8)
    records = np.zeros((CANDIDATES, 65), u32)
    records[:, :2], records[:, 64] = letters.view(f"{order}u4"), 8
    return letters, records


def search(kernel, records, inner, constants, digest, **more):
    """The kernel must find candidate 12345 with word or rule number 7, and no other."""
    plains, found, shown = np.zeros(8, u32), np.zeros(1, u32), np.zeros(1, u32)
    buffers = dict(pws=records, digests=digest.astype(u32), plains=plains, found=found, shown=shown)
    return Work(
        [launch_of(kernel, inner, **buffers, **more)],
        lambda get: list(get(shown)) == [1] and list(get(plains)[:3]) == [12345, 0, 7],
        {"generic_constant": constants},
    )


def brute_force(kernel, algorithm, order, words_of_digest, count=128):
    letters, records = passwords(order)
    records[:, 0] = 0
    starts = letters[:count, :4].copy()
    digest = hashlib.new(algorithm, starts[7].tobytes() + letters[12345, 4:].tobytes()).digest()
    digest = np.frombuffer(digest, f"{order}u4")[words_of_digest]
    return search(kernel, records, count, starts.view(f"{order}u4").astype(u32), digest)


def keyed(kernel):
    """The password is the key of an HMAC, and the salt is its message."""
    letters, records = passwords(">")
    records[:, 0] = 0
    starts, salts = letters[:16, :4].copy(), np.zeros(142, u32)
    salts[128], salts[:2] = 8, np.frombuffer(b"saltsalt", "<u4")
    digest = hmac.digest(starts[7].tobytes() + letters[12345, 4:].tobytes(), b"saltsalt", "sha256")
    words = starts.view(">u4").astype(u32)
    return search(kernel, records, 16, words, np.frombuffer(digest, ">u4"), salts=salts)


def with_rules(kernel):
    letters, records = passwords("<")
    rules = np.zeros((32, 32), u32)
    rules[:, 0], rules[:, 1], rules[:, 2] = ord("r"), ord("u"), ord("$") + 256 * np.arange(48, 80)
    digest = hashlib.md5(letters[12345].tobytes()[::-1].upper() + b"7").digest()
    return search(kernel, records, 32, rules, np.frombuffer(digest, "<u4"))


def pbkdf2(kernel):
    letters, records = passwords("<")
    state, salts, salt = np.zeros((CANDIDATES, 80), u32), np.zeros(142, u32), np.zeros(64, u32)
    salts[128], salt[:2] = 8, np.frombuffer(b"saltsalt", "<u4")
    buffers = dict(pws=records, tmps=state, salts=salts, esalts=salt)
    some = sample(CANDIDATES)
    keys = b"".join(hashlib.pbkdf2_hmac("sha256", bytes(letters[i]), b"saltsalt", 65) for i in some)
    return Work(
        [launch_of("m10900_init", **buffers), launch_of(kernel, loops=64, **buffers)],
        lambda get: get(state)[some, 48:56].astype(">u4").tobytes() == keys,
    )


def cases(_):
    first = [0, 1, 2, 3]
    for name, file, kernel, attack, work, *details in [
        ("md5", "m00000_a3", "m00000_sxx", 3, brute_force, "md5", "<", first),
        ("sha1", "m00100_a3", "m00100_sxx", 3, brute_force, "sha1", ">", first),
        ("sha512", "m01700_a3", "m01700_sxx", 3, brute_force, "sha512", ">", [15, 14, 7, 6]),
        ("rules", "m00000_a0", "m00000_sxx", 0, with_rules),
        ("pbkdf2", "m10900", "m10900_loop", 0, pbkdf2),
        ("blake2b", "m00600_a3", "m00600_sxx", 3, brute_force, "blake2b", "<", [1, 0, 3, 2], 32),
        ("hmac", "m01450_a3", "m01450_sxx", 3, keyed),
    ]:
        path = HASHCAT / f"{file}-pure.cl"
        source = Source(path.read_text(), hashcat_options(attack), path=str(path))
        yield Case(f"hashcat_{name}", source, partial(work, kernel, *details))
