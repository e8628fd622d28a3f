"""Bytes kept under their digest, each as a difference from an earlier version where that is small."""

import hashlib
from collections.abc import Collection, Mapping

import zstandard
from sqlalchemy import Connection, delete, exists, func, insert, select

from verifier.errors import CannotVerify
from verifier.store.tables import blobs, snapshots

_LEVEL = 5
_LARGEST_DIFFERENCE = 0.6  # of its compressed base; past that, a version becomes the next base


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def load(connection: Connection, digests: Collection[str]) -> dict[str, bytes]:
    base = blobs.alias()
    query = (
        select(blobs.c.digest, blobs.c.data, base.c.data)
        .outerjoin_from(blobs, base, blobs.c.base == base.c.digest)
        .where(blobs.c.digest.in_(digests))
    )
    found = {
        digest: _unpack(data, base_data and _unpack(base_data))
        for digest, data, base_data in connection.execute(query).all()
    }
    if any(digest not in found or digest_of(found[digest]) != digest for digest in digests):
        raise _damaged()
    return found


def save(connection: Connection, contents: Mapping[str, bytes], earlier: Mapping[str, str]) -> dict[str, str]:
    """Returns each content's digest by name. `earlier` gives the digest of a name's last version."""
    digests = {name: digest_of(data) for name, data in contents.items()}
    kept = set(connection.scalars(select(blobs.c.digest).where(blobs.c.digest.in_(digests.values()))))
    new = {digest: name for name, digest in digests.items() if digest not in kept}
    bases = _bases(connection, [earlier[name] for name in new.values() if name in earlier])
    rows = [_row(digest, contents[name], bases.get(earlier.get(name, ""))) for digest, name in new.items()]
    if rows:
        connection.execute(insert(blobs), rows)
    return digests


def load_one(connection: Connection, digest: str) -> bytes:
    return load(connection, [digest])[digest]


def save_one(connection: Connection, data: bytes, earlier: str | None) -> str:
    return save(connection, {"": data}, {"": earlier} if earlier else {})[""]


def drop_facts(connection: Connection, digest: str) -> None:
    """Deletes facts that were read again, unless a snapshot or a difference still needs them."""
    other = blobs.alias()
    base = connection.scalar(select(blobs.c.base).where(blobs.c.digest == digest))
    for candidate in filter(None, [digest, base]):
        needed = exists().where(other.c.base == candidate) | exists().where(snapshots.c.facts == candidate)
        connection.execute(delete(blobs).where(blobs.c.digest == candidate, ~needed))


def _bases(connection: Connection, digests: list[str]) -> dict[str, tuple[str, bytes]]:
    """For each digest, the whole blob that it is or rests on. A base never has a base of its own."""
    base = blobs.alias()
    query = (
        select(blobs.c.digest, base.c.digest, base.c.data)
        .join_from(blobs, base, base.c.digest == func.coalesce(blobs.c.base, blobs.c.digest))
        .where(blobs.c.digest.in_(digests))
    )
    return {digest: (base_digest, data) for digest, base_digest, data in connection.execute(query)}


def _row(digest: str, data: bytes, base: tuple[str, bytes] | None) -> dict[str, object]:
    if base:
        base_digest, packed_base = base
        difference = _pack(data, _unpack(packed_base))
        if len(difference) <= len(packed_base) * _LARGEST_DIFFERENCE:
            return {"digest": digest, "base": base_digest, "data": difference}
    return {"digest": digest, "base": None, "data": _pack(data)}


def _dictionary(base: bytes | None) -> zstandard.ZstdCompressionDict | None:
    return zstandard.ZstdCompressionDict(base, zstandard.DICT_TYPE_RAWCONTENT) if base else None


def _pack(data: bytes, base: bytes | None = None) -> bytes:
    # The default window and tables are too small to find a large page's lines in its base.
    reach = max(len(data) + len(base or b""), 1024).bit_length()
    parameters = zstandard.ZstdCompressionParameters.from_level(
        _LEVEL, window_log=min(reach, 27), hash_log=min(reach - 2, 22)
    )
    return zstandard.ZstdCompressor(dict_data=_dictionary(base), compression_params=parameters).compress(data)


def _unpack(data: bytes, base: bytes | None = None) -> bytes:
    try:
        return zstandard.ZstdDecompressor(_dictionary(base)).decompress(data)
    except zstandard.ZstdError:
        raise _damaged() from None


def _damaged() -> CannotVerify:
    return CannotVerify("the store is damaged: restore it from a backup, or set VERIFIER_DB to a new one")
