"""rdata's parser, taught the markers that a workspace has once a model such as a glm is saved in it."""

import re
from typing import Any

import rdata

# Each is stored just as a type that rdata knows: an unbound value as NULL, the base namespace as the base
# environment, and a package as a namespace. None is part of a data frame.
_STAND_INS = {b"\0\0\0\xfc": b"\0\0\0\xfe", b"\0\0\0\xfa": b"\0\0\0\xf1", b"\0\0\0\xf8": b"\0\0\0\xf9"}


def parse_r(content: bytes) -> Any:
    try:
        return rdata.parser.parse_data(content)
    except ValueError:
        header = re.match(rb"(RDX[23]\n)?X\n", content)
        if not header:
            raise
    return _parse_with_stand_ins(memoryview(content)[header.end() :])


def _parse_with_stand_ins(content: memoryview) -> Any:
    from rdata.parser._xdr import ParserXDR  # not public, so only files that need it depend on it

    class Parser(ParserXDR):
        def parse_R_object(self, *args: Any, **options: Any) -> Any:
            start = self.file.tell()
            if stand_in := _STAND_INS.get(self.file.read(4)):
                self.file.seek(start)
                self.file.write(stand_in)
            self.file.seek(start)
            return super().parse_R_object(*args, **options)

    return Parser(
        content, expand_altrep=True, altrep_constructor_dict=rdata.parser.DEFAULT_ALTREP_MAP
    ).parse_all()
