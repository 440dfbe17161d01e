"""An imaginary Swift tool that turns Markdown files into a site: its tasks and its call stacks."""

import random
from typing import Iterator

from swift_scheduler import Scheduler, Task

NAME = 'mdsite'
ACTOR = 'mdsite.SearchIndex'
N_FILES = 400

_PROJECT = '/Users/Shared/mdsite'
_EXECUTABLE = f'{_PROJECT}/.build/release/mdsite'
_MARKDOWN = f'{_PROJECT}/.build/checkouts/swift-markdown/Sources/Markdown'

# The binary and the source file that each key in the call trees stands for.
PLACES = {
    **{key: (_EXECUTABLE, f'{_PROJECT}/Sources/mdsite/{key}.swift')
       for key in ('Site', 'Page', 'Theme', 'HTMLRenderer', 'Highlighter', 'SearchIndex')},
    **{key: (_EXECUTABLE, f'{_MARKDOWN}/{key}.swift')
       for key in ('Document', 'BlockParser', 'InlineParser', 'MarkupWalker')},
    'syntax': ('/opt/homebrew/lib/libsyntax.dylib', ''),
    'core': ('/usr/lib/swift/libswiftCore.dylib', ''),
    'async': ('/usr/lib/swift/libswift_Concurrency.dylib', ''),
    'foundation': ('/System/Library/Frameworks/Foundation.framework/Versions/C/Foundation', ''),
    'dispatch': ('/usr/lib/system/libdispatch.dylib', ''),
    'dyld': ('/usr/lib/dyld', ''),
    **{key: (f'/usr/lib/system/libsystem_{key}.dylib', '')
       for key in ('kernel', 'malloc', 'platform', 'pthread')},
}

# One function on a line: its place, its name, then any weight of its own. A line "= name" marks
# the function above as an activity, which covers its callees, or as a site where tasks stop.
CALL_TREE = '''
dyld start
 Site main
  async swift_task_create_common
   = launch
pthread start_wqthread
 pthread _pthread_wqthread
  dispatch _dispatch_worker_thread2
   dispatch _dispatch_root_queue_drain
    async swift_job_runImpl(swift::Job*, swift::SerialExecutorRef)
     Site static Site.main()
      = main
      Site Site.findSources(in:) 1
       = scan
       foundation NSURLDirectoryEnumerator.nextObject() 3
        kernel getattrlistbulk 8
       core swift_release 1
      Site Site.build(sources:)
       = build
       async swift_asyncLet_begin 1
        = start theme
       Site closure #1 in Site.build(sources:) 1
        = collect
        async swift_task_create_common 1
         = add task
         malloc _malloc_zone_malloc 1
      SearchIndex SearchIndex.Snapshot.write(to:) 1
       = save index
       foundation JSONEncoder.encode<A>(_:) 6
        core swift_dynamicCast 3
        platform _platform_memmove 1
       kernel write 2
     Theme static Theme.load(named:) 1
      = theme
      Theme Template.init(compiling:) 5
       core String.index(after:) 3
      syntax syntax_load_grammar 6
       kernel read 2
     Page Site.buildPage(at:)
      = page
      Page Page.readSource() 1
       = read
       dispatch dispatch_read 2
       kernel __open 5
      Page Page.parse(_:) 1
       = parse
       Page FrontMatter.init(scanning:) 3
        foundation StringProtocol.components<A>(separatedBy:) 4
       Document Document.init(parsing:options:) 1
        BlockParser BlockParser.parseBlocks() 12
         BlockParser BlockParser.openContainers(for:) 8
          core swift_retain 3
          core swift_release 4
         core swift_allocObject 2
          malloc _malloc_zone_malloc 5
        InlineParser InlineParser.parseInlines(in:) 14
         InlineParser InlineParser.resolveEmphasis() 7
         InlineParser InlineParser.parseLink() 4
          foundation URL.init(string:) 5
         core String.index(after:) 8
      Highlighter Highlighter.highlight(_:language:) 1
       = highlight
       syntax syntax_highlight 3
        syntax lexer_next_token 10
         syntax pattern_match 14
         malloc _malloc_zone_realloc 3
        syntax emit_token 2
         Highlighter closure #1 in Highlighter.highlight(_:language:) 6
          HTMLRenderer String.escapedForHTML() 7
           core String.append(_:) 4
            platform _platform_memmove 3
      HTMLRenderer HTMLRenderer.render(_:) 1
       = render
       MarkupWalker MarkupWalker.descendInto(_:) 4
        core swift_dynamicCast 4
        HTMLRenderer HTMLRenderer.visitHeading(_:) 2
         HTMLRenderer String.slug() 3
        HTMLRenderer HTMLRenderer.visitParagraph(_:) 5
         HTMLRenderer String.escapedForHTML() 9
          core String.append(_:) 5
           platform _platform_memmove 3
      SearchIndex SearchIndex.add(_:) 2
       = index
       SearchIndex SearchIndex.words(in:) 12
        foundation StringProtocol.folding(options:locale:) 10
        SearchIndex Stemmer.stem(_:) 16
         core swift_bridgeObjectRelease 3
       core Dictionary.subscript.modify 3
        core Hasher._finalize() 4
      Page Page.write(to:) 1
       = write
       foundation Data.write(to:options:) 1
        kernel __open 4
        kernel write 3
'''


class Program:
    def __init__(self, scheduler: Scheduler, rng: random.Random) -> None:
        self._scheduler = scheduler
        self._rng = rng

    def run(self) -> None:
        self._scheduler.run(Task('main', self._main, site='launch'))

    def _about(self, milliseconds: float) -> int:
        return round(milliseconds * 1e6 * self._rng.uniform(0.7, 1.3))

    def _main(self, task: Task) -> Iterator[None]:
        scheduler = self._scheduler
        yield from scheduler.compute(task, 'scan', self._about(25))
        theme = Task('theme', self._load_theme, site='start theme')
        yield from scheduler.spawn(task, theme)
        yield from scheduler.await_child(task, 'build', theme)
        pages = [Task('page', self._build_page, site='add task', in_group=True)
                 for _ in range(N_FILES)]
        for page in pages:
            yield from scheduler.compute(task, 'add task', self._about(0.15))
            yield from scheduler.spawn(task, page)
        for page in pages:
            yield from scheduler.await_child(task, 'collect', page)
            yield from scheduler.compute(task, 'collect', self._about(0.004))
        yield from scheduler.compute(task, 'save index', self._about(60))

    def _load_theme(self, task: Task) -> Iterator[None]:
        yield from self._scheduler.compute(task, 'theme', self._about(30))

    def _build_page(self, task: Task) -> Iterator[None]:
        scheduler = self._scheduler
        size = min(self._rng.paretovariate(2.5), 12)
        yield from scheduler.compute(task, 'read', self._about(0.12))
        yield from scheduler.await_continuation(task, 'read', self._about(0.8))
        yield from scheduler.compute(task, 'parse', self._about(2.6 * size))
        if self._rng.random() < 0.6:
            yield from scheduler.compute(task, 'highlight', self._about(2.4 * size))
        yield from scheduler.compute(task, 'render', self._about(1.2 * size))
        yield from scheduler.call_actor(task, 'page', 'index', self._about(1.5 * size))
        yield from scheduler.compute(task, 'write', self._about(0.3))
