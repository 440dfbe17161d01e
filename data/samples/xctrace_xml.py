"""Writes tables as `xctrace export` does: a value is spelled out once, and a ref from then on."""

import gzip
import itertools
import uuid
from typing import Iterable, Iterator, NamedTuple, Optional, Sequence, Union
from xml.sax.saxutils import escape


class Value(NamedTuple):
    """An element. Equal values share an id."""

    tag: str
    attributes: tuple[tuple[str, str], ...] = ()
    content: Union[str, tuple[Optional['Value'], ...]] = ()

    @property
    def fmt(self) -> str:
        return dict(self.attributes)['fmt']


Cell = Optional[Value]  # None is written as <sentinel/>
Row = dict[str, Cell]  # by mnemonic; a cell that is left out has no value

SAMPLE_COLUMNS = [
    ('time', 'Sample Time', 'sample-time'),
    ('thread', 'Thread', 'thread'),
    ('process', 'Process', 'process'),
    ('core', 'Core', 'core'),
    ('thread-state', 'State', 'thread-state'),
    ('weight', 'Weight', 'weight'),
    ('stack', 'Backtrace', 'tagged-backtrace'),
]
# Values are spelled out anew after this many, so that a long export needs little memory.
MAX_REMEMBERED = 500_000


class Table(NamedTuple):
    schema: str
    columns: Sequence[tuple[str, str, str]]  # mnemonic, title, engineering type
    rows: Iterable[Row]


def scalar(tag: str, raw: Union[int, str], fmt: Optional[str] = None) -> Value:
    return Value(tag, (('fmt', str(raw) if fmt is None else fmt),), str(raw))


def compound(tag: str, fmt: str, *children: Cell) -> Value:
    return Value(tag, (('fmt', fmt),), children)


def time(tag: str, ns: int) -> Value:
    minutes, us = divmod(ns // 1000, 60_000_000)
    return scalar(tag, ns, f'{minutes:02}:{us // 10**6:02}.{us // 1000 % 1000:03}.{us % 1000:03}')


def duration(ns: int, tag: str = 'duration') -> Value:
    for unit, size in ('s', 10**9), ('ms', 10**6), ('µs', 10**3):
        if ns >= size:
            return scalar(tag, ns, f'{ns / size:.2f} {unit}')
    return scalar(tag, ns, f'{ns} ns')


def process(name: str, pid: int) -> Value:
    return compound('process', f'{name} ({pid})', scalar('pid', pid),
                    scalar('device-session', 'TODO'))


def thread(name: str, tid: int, process_name: str, pid: int) -> Value:
    return compound('thread', f'{name} ({tid:#x}) ({process_name}, pid: {pid})',
                    scalar('tid', tid, hex(tid)), process(process_name, pid))


def narrative(*pieces: Union[str, Value], tag: str = 'narrative') -> Value:
    children = [scalar('narrative-text', p) if isinstance(p, str) else p for p in pieces]
    return compound(tag, ''.join(child.fmt for child in children), *children)


def binary(path: str, load_address: int) -> Value:
    return Value('binary', (('name', path.rpartition('/')[2]),
                            ('UUID', str(uuid.uuid5(uuid.NAMESPACE_URL, path)).upper()),
                            ('arch', 'arm64'), ('load-addr', hex(load_address)), ('path', path)))


def frame(name: str, address: int, image: Value, path: str = '', line: int = 0) -> Value:
    source = Value('source', (('line', str(line)),), (Value('path', (), path),))
    return Value('frame', (('name', name), ('addr', hex(address))),
                 (image, source) if path else (image,))


def backtrace(tag: str, frames_from_root: Sequence[Value]) -> Value:
    return Value(tag, (), tuple(reversed(frames_from_root)))


def sample_row(ns: int, period: int, owner: Value, core: int, stack: Sequence[Value]) -> Row:
    """A row of `time-profile`. The owner is a thread."""
    assert isinstance(owner.content, tuple)
    return {'time': time('sample-time', ns), 'thread': owner, 'process': owner.content[1],
            'core': scalar('core', core, f'CPU {core} (P Core)'),
            'thread-state': scalar('thread-state', 'Running'),
            'weight': duration(period, 'weight'), 'stack': backtrace('tagged-backtrace', stack)}


def _element(value: Cell, ids: dict[Value, int], new_ids: Iterator[int]) -> str:
    if value is None:
        return '<sentinel/>'
    if value in ids:
        return f'<{value.tag} ref="{ids[value]}"/>'
    head = value.tag
    if value.tag != 'source':  # the one element that never has an id
        ids[value] = next(new_ids)
        head += f' id="{ids[value]}"'
    for name, text in value.attributes:
        head += ' {}="{}"'.format(name, escape(text, {'"': '&quot;'}))
    if isinstance(value.content, str):
        return f'<{head}>{escape(value.content)}</{value.tag}>'
    inner = ''.join(_element(child, ids, new_ids) for child in value.content)
    return f'<{head}>{inner}</{value.tag}>' if inner else f'<{head}/>'


def _document(tables: Sequence[Table]) -> Iterator[str]:
    ids: dict[Value, int] = {}
    new_ids = itertools.count(1)
    yield '<?xml version="1.0"?>\n<trace-query-result>\n'
    yield '<!-- Synthetic: written by a simulation, not recorded by Instruments. -->\n'
    for number, table in enumerate(tables, 1):
        yield (f"<node xpath='//trace-toc[1]/run[1]/data[1]/table[{number}]'>"
               f'<schema name="{table.schema}">')
        for mnemonic, title, kind in table.columns:
            yield (f'<col><mnemonic>{mnemonic}</mnemonic><name>{title}</name>'
                   f'<engineering-type>{kind}</engineering-type></col>')
        yield '</schema>'
        for row in table.rows:
            if len(ids) > MAX_REMEMBERED:
                ids.clear()
            cells = ''.join(_element(row.get(column[0]), ids, new_ids) for column in table.columns)
            yield f'<row>{cells}</row>\n'
        yield '</node>'
    yield '</trace-query-result>\n'


def write_export(path: str, tables: Sequence[Table]) -> None:
    """Writes one gzipped document. The same tables always give the same bytes."""
    with open(path, 'wb') as file, gzip.GzipFile('', 'wb', 6, file, mtime=0) as packed:
        packed.writelines(part.encode() for part in _document(tables))
