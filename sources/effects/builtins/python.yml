# What Python's built-ins and standard library do. docs/effects.md gives the keys.
- {names: print pprint.pprint sys.stdout.write sys.stderr.write warnings.warn logging.* input raw_input Logger#*, effect: Console}
- {names: logging.getLogger, returns: Logger}
- {names: random.* secrets.* uuid.uuid1 uuid.uuid4 os.urandom, effect: Random}
- {names: random.shuffle, effect: Random | Mutate<$0>}
- {of: time, names: time time_ns monotonic perf_counter, effect: Clock, returns: Scalar}
- {of: time, names: gmtime localtime, effect: Clock, bare: true}
- {of: datetime.datetime datetime.date, names: now utcnow today, effect: Clock, returns: Scalar}
- {names: time.sleep, effect: Timer}
- {names: asyncio.sleep, effect: Timer, promise: true}
- {names: os.getenv os.environ.get os.environ.pop os.environ.setdefault os.putenv, effect: Env<$0>, returns: Scalar}
- {names: os.environ.*, read: Env<$name>, write: Env<$name>, effect: Env, value: Scalar}
- {names: os.environ, effect: Unknown}
- {names: open io.open codecs.open, effect: "Open<$0:file, $1:mode>", returns: File, release: close}
- {of: "File#", names: read readline readlines write writelines flush close}
- {of: os, names: listdir scandir stat walk access path.exists path.isfile path.isdir path.getsize, effect: FsRead<$0>}
- {names: os.remove os.unlink os.mkdir os.makedirs os.rmdir shutil.rmtree, effect: FsWrite<$0>}
- {names: os.rename os.replace shutil.move, effect: FsWrite<$0> | FsWrite<$1>}
- {names: shutil.copy shutil.copyfile, effect: FsRead<$0> | FsWrite<$1>}
- {names: pathlib.Path, returns: Path}
- {of: "Path#", names: read_text read_bytes exists is_file is_dir iterdir, effect: FsRead}
- {of: "Path#", names: write_text write_bytes mkdir unlink touch, effect: FsWrite}
- {names: subprocess.* os.system os.popen, effect: Run<$0>, returns: unknown}
- {names: urllib.request.urlopen urllib2.urlopen requests.* http.client.* socket.*, effect: Net<$0>, returns: unknown}
- {names: platform.* socket.gethostname os.cpu_count os.getpid os.getcwd, effect: Sys<$name>}

- {names: BaseException Exception, returns: instance}
- {names: KeyError IndexError, returns: instance, base: LookupError}
- {names: ZeroDivisionError OverflowError, returns: instance, base: ArithmeticError}
- names: >-
    ValueError TypeError LookupError ArithmeticError RuntimeError AssertionError AttributeError NotImplementedError
    OSError IOError StopIteration
  returns: instance
  base: Exception
- names: >-
    len str repr int float bool bytes abs round pow divmod ord chr hex bin format isinstance issubclass hasattr callable
    type sum any all object unicode long math.* string.* os.path.join os.path.basename os.path.dirname os.path.splitext
    json.dumps base64.* hashlib.* unicodedata.* textwrap.* calendar.* decimal.* fractions.* datetime.* operator.*
    functools.lru_cache functools.wraps Scalar#*
  returns: Scalar
- {names: json.loads copy.deepcopy range xrange bisect.bisect_left bisect.bisect_right}
- {names: enumerate zip getattr itertools.*, returns: unknown, callback: now}
- {names: re.*, returns: Scalar, callback: now}
- {names: list tuple reversed iter collections.deque, returns: list}
- {names: sorted, returns: list, callback: now, at: key}
- {names: filter, returns: list, callback: now, at: 0}
- {names: map, returns: mapped, callback: now, at: 0}
- {names: min max next, returns: element, callback: now, at: key}
- {names: set frozenset, returns: Set, stores: elements}
- {names: dict collections.OrderedDict collections.Counter, returns: Dict, stores: elements}
- {names: collections.defaultdict, returns: unknown}
- {names: setattr heapq.heappush heapq.heappop heapq.heapify bisect.insort, effect: Mutate<$0>}
- {of: "Array#", names: append appendleft, effect: Mutate<$this>, stores: last, guess: true}
- {of: "Array#", names: extend, effect: Mutate<$this>, stores: elements, guess: true}
- {of: "Array#", names: sort reverse, effect: Mutate<$this>, callback: now, at: key, guess: true}
- {of: "Array# Dict# Set#", names: pop popleft popitem, effect: Mutate<$this>, returns: element, guess: true}
- {of: "Array# Dict# Set#", names: insert add remove discard clear, effect: Mutate<$this>, stores: last}
- {of: "Dict# Set#", names: update, effect: Mutate<$this>, stores: elements}
- {of: "Dict#", names: setdefault, effect: Mutate<$this>, stores: last, returns: element, guess: true}
- {of: "Array# Dict# Set#", names: copy, returns: copy}
- {of: "Array#", names: index count, returns: Scalar}
- {of: "Dict#", names: get, returns: element}
- {of: "Dict#", names: values keys, returns: list, guess: true}
- {of: "Dict#", names: items iteritems, returns: Entries, guess: true}
- of: "Scalar#"
  names: >-
    strip lstrip rstrip lower upper title capitalize startswith endswith replace format encode decode zfill ljust rjust
    isdigit isalpha isspace isalnum join isoformat strftime weekday quantize
  returns: Scalar
  guess: true
- {of: "Scalar#", names: split rsplit splitlines partition, returns: Array, guess: true}
