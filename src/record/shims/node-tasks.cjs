// Records the tasks and the CPU profile of a node program, as the Trace Event JSON of
// docs/formats/trace-event.md. node loads it with --require, and it writes
// $STALACTITE_TRACE_FOLDER/PID.json.
//
// A task is the main script, a call of an async function from its first await on, a then(), or one
// of node's async resources, such as a timer or a socket.
'use strict';

const asyncHooks = require('async_hooks');
const { openSync, writeSync, ftruncateSync } = require('fs');
const { basename, join } = require('path');
const { performance } = require('perf_hooks');
const { fileURLToPath } = require('url');
const vm = require('vm');
const { Worker, isMainThread } = require('worker_threads');

const PACKAGE_MANAGER = /^(np[mx](-cli|-prefix)?|yarn(pkg|-[\d.]+.*)?|pnp[mx]|corepack)(\.[cm]?js)?$/;
const SAVE_EVERY_US = 500000;
const BUFFER_LENGTH = 1 << 16;
const STACK_DEPTH = 32;
const MAX_CACHED_FRAMES = 100000;
const HOOK_SCRIPTS = new Set(['node:internal/async_hooks', 'node:internal/promise_hooks']);
// The pid and tid of every event.
const OWNER = `"pid":${process.pid},"tid":${process.pid}`;

// Bound now, since a program's tests may replace the clock.
const readClock = performance.now.bind(performance);
const now = () => Math.round(readClock() * 1000);
const quote = JSON.stringify;

// The file

let file;
let fileSize = 0;
let buffer = '';

// Each write replaces the closing bracket of the last, so the file is whole whenever node dies.
function flush() {
  const bytes = Buffer.from(buffer + ']');
  buffer = '';
  try {
    for (let done = 0; done < bytes.length;)
      done += writeSync(file, bytes, done, bytes.length - done, fileSize + done);
  } catch (error) {
    ftruncateSync(file, fileSize);
    writeSync(file, ']', fileSize);
    throw error;
  }
  fileSize += bytes.length - 1;
}

function write(phase, name, members) {
  buffer += `,\n{"ph":"${phase}","name":"${name}",${OWNER},${members}}`;
}

function emit(name, task, time, args) {
  write('i', name, `"cat":"stalactite.task","ts":${time},"id":${task.id}` +
                   (args ? `,"args":{${args}}` : ''));
}

// Stacks

// A context of its own leaves the program's Error.prepareStackTrace and stackTraceLimit alone.
const CAPTURE = `
  const { captureStackTrace } = Error;
  Error.stackTraceLimit = ${STACK_DEPTH};
  Error.prepareStackTrace = (error, sites) => sites;
  (below) => { const holder = {}; captureStackTrace(holder, below); return holder.stack; }`;

let capture;
let places = new Map(); // by script, then by position
let frameCount = 0;
let cachedFrames = 0;

// A data: URL is the script's whole text.
function toPath(url) {
  if (url.startsWith('data:')) return 'data:';
  return url.startsWith('file:///') && !/%2f/i.test(url) ? fileURLToPath(url) : url;
}

// V8's stacks start a function at its keyword, and its profiles at the parameters. So functions go by
// their line alone, unless the code is minified.
const keepColumn = (column) => (column > 200 ? column : undefined);

function internPlace(site, url) {
  let script = places.get(url);
  if (!script) places.set(url, script = new Map());
  const position = site.getPosition();
  let place = script.get(position);
  if (!place) {
    const path = toPath(url);
    const name = site.getFunctionName();
    const startLine = site.getEnclosingLineNumber();
    const startColumn = site.getEnclosingColumnNumber();
    const isNode = path.startsWith('node:');
    script.set(position, place = {
      name, path, isNode,
      start: { start_line: startLine, start_column: keepColumn(startColumn) },
      line: site.getLineNumber(),
      key: `${path}:${startLine}:${startColumn}`, // of its function
      title: name || `${basename(path)}:${site.getLineNumber()}`,
      isUser: !isNode && !path.includes('/node_modules/'),
      frames: new Map(), // by caller
    });
  }
  return place;
}

// The places on the stack, innermost first, and the built-in function that the first one called.
function readStack() {
  if (cachedFrames > MAX_CACHED_FRAMES) {
    places = new Map();
    cachedFrames = 0;
  }
  const stack = { places: [], builtin: null, depth: 0 }; // the depth leaves out awaiting callers
  const sites = capture(hooks.init);
  let isInLoop = false; // the frames further out merely happened to drain the queue
  // V8 gives text while the program is itself formatting a stack.
  for (const site of Array.isArray(sites) ? sites : []) {
    const url = site.getFileName();
    if (!url) {
      if (stack.places.length === 0 && !site.isAsync())
        stack.builtin = site.getFunctionName() || stack.builtin;
    } else if (url === 'node:internal/process/task_queues') {
      isInLoop = stack.places.length > 0;
    } else if (!HOOK_SCRIPTS.has(url) && (!isInLoop || site.isAsync())) {
      if (stack.depth < 2 && !site.isAsync()) stack.depth++;
      stack.places.push(internPlace(site, url));
    }
  }
  return stack;
}

// The id of the innermost frame, or 0.
function internFrames(list) {
  return list.reduceRight((caller, place) => {
    let id = place.frames.get(caller);
    if (!id) {
      place.frames.set(caller, id = ++frameCount);
      cachedFrames++;
      write('M', 'frame', `"cat":"stalactite.task","id":${id},"args":` + quote({
        function: place.name ?? '', file: place.path, line: place.line, ...place.start,
        caller: caller || undefined,
      }));
    }
    return id;
  }, 0);
}

const member = (name, id) => (id ? `,"${name}":${id}` : '');

// Tasks

// By async id, until they are destroyed. Each has the `task` that its callback runs, if any. A
// promise that has not settled has the `reactions` that wait for it.
const resources = new Map();
const running = []; // the task or null of each open callback, innermost last
const openIds = []; // their async ids; the main script has none
let current = null; // the task that runs, or ran last
let mainScript = null; // until it has ended
let taskCount = 0;
let timerOrigin = 0;
let hasDrained = false; // the event loop ran out of work

function findWaitKind(type) {
  if (type === 'Timeout') return 'sleep';
  if (/^(FSREQ|FILEHANDLECLOSEREQ)/.test(type)) return 'io';
  if (/^(TCP|UDP|TLS|HTTP|GETADDRINFO|GETNAMEINFO|QUERY|DNS|SHUTDOWN)/.test(type)) return 'network';
  if (type === 'PIPEWRAP' || type === 'MESSAGEPORT') return 'channel';
  return 'other';
}

// @entry is the place of an async function's first await, or null for a task of the type @what.
function createTask(what, entry, list, time) {
  const user = list.find((place) => place.isUser && place.name) || list.find((place) => place.isUser);
  const owner = entry?.isUser ? entry.title : user?.title ?? current?.owner;
  const name = entry?.isUser || !owner ? what : `${what} in ${owner}`;
  const task = { id: ++taskCount, owner, entry, isWaiting: false };

  emit('create', task, time, `"name":${quote(name)}` + member('parent', current?.id) +
       member('stack', internFrames(list)) + member('function', entry && internFrames([entry])));
  return task;
}

function wait(task, time) {
  task.isWaiting = true;
  task.since = time;
  emit('wait', task, time, `"kind":"${task.kind}"` + member('stack', task.stack));
}

function wake(task, time, waker) {
  if (task.isWaiting) emit('wake', task, time, waker && `"by":${waker.id}`);
  task.isWaiting = false;
}

// An await or a then() on the promise @awaited, which is undefined if it is not known.
function addReaction(reaction, awaited) {
  const time = now();

  if (awaited?.isAwait && awaited.task) {
    // Nothing can be chained to an await, so that was the promise in which V8 wraps a plain value.
    reaction.task = awaited.task;
    reaction.isAwait = true;
    awaited.task = null;
    awaited.awaited?.reactions?.delete(awaited);
  } else {
    const { places: list, builtin, depth } = readStack();
    const entry = builtin || depth === 0 ? null : list[0];
    const resumes = entry && depth === 1 && current.entry?.key === entry.key && !current.awaits &&
                    running.at(-1) === current;
    reaction.task = resumes ? current : createTask(entry?.title ?? builtin ?? 'then', entry, list, time);
    reaction.isAwait = Boolean(entry);
    reaction.task.kind = 'task';
    reaction.task.stack = internFrames(list);
  }
  const { task } = reaction;
  task.awaits = true;
  task.isBlocked = Boolean(awaited?.reactions);
  if (task.isBlocked) awaited.reactions.add(reaction);
  reaction.awaited = awaited;
  if (running.at(-1) === task) return;
  if (!task.isBlocked) wake(task, time);
  else if (!task.isWaiting) wait(task, time);
}

function addResource(resource, type, object) {
  const time = now();
  const list = readStack().places;
  const task = resource.task = createTask(type, null, list, time);

  task.kind = findWaitKind(type);
  task.stack = internFrames(list);
  task.runsOnce = /^(TickObject|Immediate|Microtask)$/.test(type);
  task.lasts = !task.runsOnce && !/^FSREQ|REQ(UEST|WRAP)$|(CONNECT|WRITE|SHUTDOWN)WRAP$/.test(type);
  resource.isScope = object instanceof asyncHooks.AsyncResource && !task.runsOnce;
  if (type === 'Timeout') task.timer = object;
  if (!task.runsOnce) wait(task, time);
}

// node does not report when a timer fell due, which is where a blocked loop starts to hold it up.
function findDueTime({ timer, since }, time) {
  const due = timerOrigin + (timer._idleStart + timer._idleTimeout) * 1000;
  return due < time ? Math.max(since, Math.round(due)) : time;
}

function endMainScript(time) {
  if (mainScript) {
    emit('end', mainScript, time);
    running.shift();
  }
  mainScript = null;
}

// Only an await leaks. A then() that never runs is the usual loser of a race.
const isLeak = (task) => task.isWaiting && task.entry && !task.entry.isNode;

const handlers = {
  init(id, type, trigger, object) {
    const resource = { task: null, reactions: null, awaited: undefined, isAwait: false, isScope: false, type };
    resources.set(id, resource);
    // An open file waits for nothing. Each of its reads is a request of its own.
    if (type === 'FILEHANDLE') return;
    if (type !== 'PROMISE') return addResource(resource, type, object);
    resource.reactions = new Set();
    if (trigger !== asyncHooks.executionAsyncId()) addReaction(resource, resources.get(trigger));
  },

  promiseResolve(id) {
    const promise = resources.get(id);
    if (!promise?.reactions) return;
    for (const { task } of promise.reactions) {
      if (!task) continue;
      task.isBlocked = false;
      wake(task, now(), running.at(-1));
    }
    promise.reactions = null;
    if (!promise.task) resources.delete(id);
  },

  before(id) {
    const time = now();
    const resource = resources.get(id);
    const task = resource?.task ?? null;

    // The only callback that runs inside the script is that of an AsyncResource.
    if (mainScript && running.length === 1 && !resource?.isScope) endMainScript(time);
    const outer = running.at(-1);
    running.push(task ?? outer ?? null);
    openIds.push(id);
    if (!task || task === outer) return;
    if (outer) emit('wait', outer, time, '"kind":"task"');
    if (task.timer) wake(task, findDueTime(task, time));
    if (resource.type === 'PROMISE') {
      resource.task = resource.awaited = null;
      if (!resource.reactions) resources.delete(id);
    }
    emit('run', task, time, outer && task.isWaiting && `"by":${outer.id}`);
    task.isWaiting = task.awaits = hasDrained = false;
    current = task;
  },

  after(id) {
    if (openIds.at(-1) !== id) return;
    openIds.pop();
    const time = now();
    const task = running.pop();
    const outer = running.at(-1);

    if (task && task !== outer) {
      if (running.includes(task)) emit('wait', task, time, '"kind":"task"');
      else if (task.awaits && !task.isBlocked) emit('yield', task, time, `"stack":${task.stack}`);
      else if (task.awaits || (task.lasts && !task.timer?._destroyed)) wait(task, time);
      else {
        emit('end', task, time);
        if (task.kind !== 'task') resources.delete(id);
      }
      if (outer) emit('run', current = outer, time, `"by":${task.id}`);
    }
    if (running.length === 0 && time - savedAt > SAVE_EVERY_US) save();
  },

  // A promise is destroyed when it is collected, and then nothing can resume its await.
  destroy(id) {
    const resource = resources.get(id);
    if (!resource) return;
    const { task } = resource;
    resources.delete(id);
    resource.awaited?.reactions?.delete(resource);
    if (task && running.includes(task)) task.lasts = false;
    else if (task) emit(isLeak(task) ? 'leak' : 'end', task, now());
  },
};

// The CPU profile

let inspector;
let profileCount = 0;
let nodeCount = 1; // node 1 takes the samples of the recording itself
let profileOrigin = 0; // V8's time at our 0
let sampledUntil = 0;
let savedAt = 0;

function isOverhead({ url, functionName }) {
  return toPath(url) === __filename ||
         (url === 'node:internal/async_hooks' && /^emit|Hook$|^destroyTracking$/.test(functionName));
}

// Appends one of V8's profiles to the one profile of the file.
function writeChunk({ nodes, samples, timeDeltas, startTime }) {
  const parents = new Map();
  const ids = new Map();
  const chunk = { nodes: [], samples: [] };
  const deltas = [];

  for (const { id, callFrame, children = [], hitCount, positionTicks } of nodes) {
    const parent = ids.get(parents.get(id));
    for (const child of children) parents.set(child, id);
    ids.set(id, parent === 1 || isOverhead(callFrame) ? 1 : ++nodeCount);
    if (ids.get(id) === 1) continue;
    callFrame.url = toPath(callFrame.url);
    callFrame.columnNumber = keepColumn(callFrame.columnNumber);
    chunk.nodes.push({ id: nodeCount, parent, callFrame, hitCount, positionTicks });
  }
  let time = startTime - profileOrigin;
  samples.forEach((id, i) => {
    time += timeDeltas[i];
    if (time <= sampledUntil) return;
    chunk.samples.push(ids.get(id));
    deltas.push(time - sampledUntil);
    sampledUntil = time;
  });
  writeProfileData({ cpuProfile: chunk, timeDeltas: deltas });
}

function writeProfileData(data) {
  write('P', 'ProfileChunk', `"ts":${sampledUntil},"id":1,"args":${quote({ data })}`);
}

function startProfile() {
  inspector = require('inspector');
  const session = new inspector.Session();
  session.connect();
  session.on('Profiler.consoleProfileFinished', ({ params }) => {
    if (params.title?.startsWith('stalactite ')) writeChunk(params.profile);
  });
  session.post('Profiler.enable');
  inspector.console.profile(`stalactite ${profileCount}`);
  profileOrigin = Number(process.hrtime.bigint() / 1000n) - now();
  sampledUntil = savedAt = now();
  write('P', 'Profile', `"ts":${sampledUntil},"id":1`);
  writeProfileData({ cpuProfile: { nodes: [{ id: 1, callFrame: { functionName: '(program)' } }] } });
}

// V8 hands a profile over only at its end. The next starts first, since a profiler that has stopped
// must list all compiled code again.
function save() {
  inspector.console.profile(`stalactite ${++profileCount}`);
  inspector.console.profileEnd(`stalactite ${profileCount - 1}`);
  flush();
  savedAt = now();
}

// Starting and ending

let isBusy = false; // the shim's own code is running, or has stopped for good
let whenIdle = null;
let hook;

function stop(error) {
  isBusy = true;
  hook?.disable();
  resources.clear();
  try {
    writeSync(2, `stalactite: The recording of node stopped: ${error.message}\n`);
  } catch {
    // Standard error may be on the same full disk.
  }
  inspector?.console.profileEnd(`stalactite ${profileCount}`);
}

// An error in a hook would end the program, so it ends the recording instead.
function guard(action) {
  return (a, b, c, d) => {
    if (isBusy) return;
    isBusy = true;
    try {
      action(a, b, c, d);
      if (buffer.length > BUFFER_LENGTH) flush();
      isBusy = false;
    } catch (error) {
      // A program that is about to overflow its stack costs one event.
      if (error instanceof RangeError) isBusy = false;
      else stop(error);
    }
    whenIdle?.();
  };
}

const hooks = Object.fromEntries(Object.entries(handlers).map(([name, handler]) => [name, guard(handler)]));

// The code of a worker thread. A listener for SIGINT would change what the program sees, and never
// run while it computes. breakOnSigint needs none, and gives way to one that the program adds.
function watchForInterrupt() {
  const { workerData: state } = require('worker_threads');
  try {
    require('vm').runInNewContext('Atomics.store(state, 0, 1); Atomics.notify(state, 0); Atomics.wait(state, 0, 1)',
                                  { state }, { breakOnSigint: true });
  } catch {
    const session = new (require('inspector').Session)();
    session.connectToMainThread();
    session.post('Runtime.evaluate', { expression: 'process[Symbol.for("stalactite.interrupt")]()' });
    // The main thread cannot answer from inside a system call.
    Atomics.wait(state, 0, 1, 2000);
    process.kill(process.pid, 'SIGINT');
  }
}

function saveOnInterrupt() {
  const state = new Int32Array(new SharedArrayBuffer(4));

  function saveAndHold() {
    whenIdle = null;
    guard(save)();
    Atomics.store(state, 0, 2);
    Atomics.notify(state, 0);
    Atomics.wait(state, 0, 2, 2000);
  }
  Object.defineProperty(process, Symbol.for('stalactite.interrupt'), {
    value: () => (isBusy ? whenIdle = saveAndHold : saveAndHold()),
  });
  new Worker(`(${watchForInterrupt})()`,
             { eval: true, workerData: state, env: {}, execArgv: [], stdout: true, stderr: true })
    .on('error', () => {}).unref();
  // The worker must come first, or it would displace the program's listener.
  Atomics.wait(state, 0, 0, 10000);
}

function start(folder) {
  file = openSync(join(folder, `${process.pid}.json`), 'wx', 0o600);
  buffer = `[{"ph":"M","name":"process_name",${OWNER},"args":{"name":"node"}}`;
  write('M', 'thread_name', '"args":{"name":"main"}');
  flush();
  capture = vm.runInNewContext(CAPTURE);
  if (process.listenerCount('SIGINT') === 0) saveOnInterrupt();

  // A program that handles a signal often ends by sending it to itself.
  const { kill } = process;
  process.kill = function (pid, signal) {
    if (Number(pid) === process.pid && signal !== 0) guard(save)();
    return kill.call(this, pid, signal);
  };
  process.on('beforeExit', () => { hasDrained = true; });
  process.on('exit', guard(() => {
    endMainScript(now());
    for (const { task } of hasDrained ? resources.values() : [])
      if (task && isLeak(task)) emit('leak', task, now());
    save();
  }));

  // These callbacks do nothing but reach the hooks, which end the main script and save.
  process.nextTick(() => {});
  const timer = setInterval(() => {}, SAVE_EVERY_US / 4000).unref();
  timerOrigin = now() - timer._idleStart * 1000;

  startProfile();
  current = mainScript = createTask('main script', null, [], now());
  running.push(mainScript);
  emit('run', mainScript, now());
  hook = asyncHooks.createHook(hooks).enable();
}

const folder = process.env.STALACTITE_TRACE_FOLDER;
if (folder && isMainThread && !PACKAGE_MANAGER.test(basename(process.argv[1] ?? ''))) guard(start)(folder);
