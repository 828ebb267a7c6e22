"""Bytes as people save them, as text."""

import codecs
import re

_OURS = re.compile(
    rb"\(;FF\[4\]GM\[11\]CA\[UTF-8\]SZ\[[\d:]+\](?:AP\[hex-tui[^\]]*\])?HXFORMAT\[",
)
_DECLARED = re.compile(rb"CA\[([\w-]{3,20})\]", re.IGNORECASE)
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# The code pages that SGF's CA may name, each with the superset that Windows really writes.
_CODE_PAGES = {
    **dict.fromkeys(("shift_jis", "cp932"), "cp932"),
    **dict.fromkeys(("gb2312", "gbk", "gb18030"), "gb18030"),
    **dict.fromkeys(("euc_kr", "cp949"), "cp949"),
    **dict.fromkeys(("iso8859-1", "cp1252"), "cp1252"),
    **{name: name for name in ("big5", "euc_jp", "koi8-r", "koi8-u", "cp1250", "cp1251")},
    **{name: name for name in ("cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258")},
    **{f"iso8859-{part}": f"iso8859-{part}" for part in (*range(2, 11), *range(13, 17))},
}
# Each further candidate makes a guess from two short names worse.
_LIKELY = ("cp1252", "cp1250", "cp1251", "cp932", "euc_jp", "gb18030", "big5", "cp949")


def _declared(data: bytes) -> str | None:
    found = _DECLARED.search(data, 0, 4000)
    try:
        return _CODE_PAGES.get(codecs.lookup(found[1].decode()).name) if found else None
    except LookupError:
        return None


def decode(data: bytes) -> str:
    if _OURS.match(data):
        return data.decode("utf-8", "replace")
    import chardet

    # Two short names are too little to guess from, so a declared code page narrows the field.
    declared = _declared(data)
    guess = chardet.detect(
        data,
        include_encodings=[*_UNICODE, *([declared] if declared else _LIKELY)],
        no_match_encoding=declared or "cp1252",
        prefer_superset=True,
        max_bytes=len(data) + 1,
    )
    return data.decode(guess["encoding"] or "utf-8", "replace")
