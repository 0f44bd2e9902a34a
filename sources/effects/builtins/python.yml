# What Python's built-ins and standard library do. docs/effects.md gives the keys.

# What the language calls by itself, and what a built-in may call on its arguments.
- {names: <text>, implicit: __str__ __repr__ __format__ __unicode__ $elements}
- {names: <key>, implicit: $maybe __hash__ __eq__}
- {names: <equal>, implicit: __eq__ __ne__ __cmp__ $elements}
- {names: <order>, implicit: __lt__ __le__ __gt__ __ge__ __cmp__ $elements}
- {names: <truth>, implicit: __bool__ __nonzero__ __len__}
- {names: <has>, implicit: __contains__ $maybe <iterate> <equal>}
- {names: <iterate>, implicit: __iter__ __aiter__ $maybe __getitem__}
- {names: <step>, implicit: __next__ __anext__ next}
- {names: <await>, implicit: __await__}
- {names: <index>, implicit: __getitem__ __missing__}
- {names: <store>, implicit: __setitem__ __delitem__}
- {names: <read>, implicit: __getattribute__}
- {names: <missing>, implicit: __getattr__}
- {names: <write>, implicit: __setattr__ __delattr__}
- names: <any>
  implicit: >-
    $maybe <text> <order> <truth> <iterate> <key> __int__ __float__ __index__ __abs__ __round__ __floor__ __ceil__
    __trunc__ __add__ __radd__ __pow__ __divmod__ __bytes__ __fspath__ __copy__ __deepcopy__ __reversed__
- {names: <describe>, returns: first, accessors: __get__ __set__, implicit: none}
- {names: <body>, returns: Scalar, implicit: none}
- {names: <same>, returns: first, implicit: none}
- {names: functools.wraps, returns: <same>, implicit: none}
- names: >-
    functools.lru_cache functools.cache functools.total_ordering contextlib.contextmanager contextlib.asynccontextmanager
    abc.abstractmethod dataclasses.dataclass typing.overload typing.final enum.unique staticmethod classmethod
  returns: decorator
  implicit: none

# What can raise, besides input and output. The types and results that a loop uses up.
- {of: <fails>, names: int float json.loads decimal.Decimal struct.unpack}
- of: <iterator>
  names: >-
    Iterator Generator AsyncIterator AsyncGenerator IO TextIO BinaryIO TextIOBase StringIO BytesIO iter map filter zip
    enumerate reversed open io.open io.StringIO io.BytesIO itertools.*

- {names: print, effect: Console, implicit: <text>}
- {names: pprint.pprint sys.stdout.write sys.stderr.write sys.stdout.buffer.write sys.stdout.flush sys.stderr.flush warnings.warn traceback.print_exc calendar.prmonth calendar.prcal calendar.prweek logging.* input raw_input Logger#*, effect: Console}
- {names: logging.getLogger, returns: Logger}
- {names: random.* secrets.* uuid.uuid1 uuid.uuid4 os.urandom, effect: Random}
- {names: random.shuffle, effect: Random | Mutate<$0>}
- {of: time, names: time time_ns monotonic perf_counter, effect: Clock, returns: Scalar}
- {of: time, names: gmtime localtime, effect: Clock, bare: true}
- {of: datetime.datetime datetime.date, names: now utcnow today, effect: Clock, returns: Scalar}
- {names: time.strftime, effect: Unknown, returns: Scalar}
- {names: time.ctime time.asctime, effect: Clock, bare: true, returns: Scalar}
- {names: time.sleep, effect: Timer}
- {names: asyncio.sleep, effect: Timer, promise: true}
- {names: os.getenv os.environ.get os.environ.pop os.environ.setdefault os.putenv, effect: Env<$0>, returns: Scalar}
- {names: os.environ.*, read: Env<$name>, write: Env<$name>, effect: Env, value: Scalar}
- {names: os.path.expanduser, effect: 'Env<"HOME">', returns: Scalar}
- names: >-
    os.environ eval exec execfile compile globals locals dir help breakpoint exit quit __import__ memoryview aiter anext
    calendar.setfirstweekday calendar.different_locale decimal.getcontext decimal.setcontext decimal.localcontext
    hashlib.file_digest base64.encode base64.decode
  effect: Unknown
  returns: unknown
- {names: sys.argv sys.stdin sys.path sys.modules sys.platform, read: Unknown, effect: Unknown}
- {of: sys.stdin sys.stdin.buffer, names: read readline readlines, effect: Console, returns: Scalar}
- {names: sys.exit, effect: Throw<SystemExit>}
- {names: open io.open codecs.open, effect: "Open<$0:file, $1:mode>", returns: File, release: close __exit__}
- {of: "File#", names: read readline readlines, effect: FsRead, shared: true}
- {of: "File#", names: write writelines flush truncate, effect: FsWrite, shared: true}
- {of: "File# StringIO#", names: close seek tell __exit__}
- {of: "File# StringIO#", names: __enter__, returns: receiver}
- {of: "Array#", names: __enter__ __aenter__, returns: element}
- {of: "Array#", names: __exit__ __aexit__}
- {names: io.StringIO io.BytesIO, returns: StringIO}
- {of: "StringIO#", names: write writelines read readline readlines, effect: Mutate<$this>, returns: Scalar}
- {names: "StringIO#getvalue", returns: Scalar}
- {names: json.load csv.reader csv.DictReader, effect: FsRead, shared: true, callback: now}
- {of: os, names: listdir scandir stat walk access path.exists path.isfile path.isdir path.getsize, effect: FsRead<$0>}
- {names: os.remove os.unlink os.mkdir os.makedirs os.rmdir shutil.rmtree, effect: FsWrite<$0>}
- {names: os.rename os.replace shutil.move, effect: FsWrite<$0> | FsWrite<$1>}
- {names: shutil.copy shutil.copyfile, effect: FsRead<$0> | FsWrite<$1>}
- {names: pathlib.Path, returns: Path}
- {of: "Path#", names: read_text read_bytes is_file is_dir iterdir, effect: FsRead, guess: true}
- {of: "Path#", names: exists glob rglob stat resolve, effect: FsRead}
- {of: "Path#", names: write_text write_bytes mkdir unlink touch, effect: FsWrite, guess: true}
- {of: "Path#", names: rename replace rmdir, effect: FsWrite}
- {of: "Path#", names: joinpath with_name with_suffix relative_to, returns: Path}
- {names: threading.Lock threading.RLock, returns: Lock}
- {of: "Lock#", names: acquire release __enter__ __exit__, effect: Mutate<$this>}
- {of: hashlib, names: new md5 sha1 sha224 sha256 sha384 sha512 sha3_256 blake2b blake2s, returns: Digest}
- {names: "Digest#update", effect: Mutate<$this>}
- {of: "Digest#", names: digest hexdigest, returns: Scalar}
- {names: subprocess.* os.system os.popen, effect: Run<$0>, returns: unknown}
- {names: urllib.request.urlopen urllib2.urlopen requests.* http.client.* socket.*, effect: Net<$0>, returns: unknown}
- {names: platform.* socket.gethostname os.cpu_count os.getpid os.getcwd, effect: Sys<$name>}

- {names: BaseException, returns: instance, implicit: none}
- {names: Exception SystemExit KeyboardInterrupt GeneratorExit, returns: instance, implicit: none, base: BaseException}
- {names: Warning, returns: instance, implicit: none, base: Exception}
- {names: DeprecationWarning UserWarning RuntimeWarning FutureWarning, returns: instance, implicit: none, base: Warning}
- {of: enum, names: Enum IntEnum StrEnum Flag IntFlag auto, returns: instance, implicit: none}
- {of: collections collections.abc, names: Mapping MutableMapping Sequence MutableSequence MutableSet, returns: instance}
- {names: KeyError IndexError, returns: instance, base: LookupError}
- {names: FileNotFoundError FileExistsError PermissionError TimeoutError ConnectionError, returns: instance, base: OSError}
- {names: UnicodeError json.JSONDecodeError, returns: instance, base: ValueError}
- {names: ZeroDivisionError OverflowError, returns: instance, base: ArithmeticError}
- names: >-
    ValueError TypeError LookupError ArithmeticError RuntimeError AssertionError AttributeError NotImplementedError
    OSError IOError StopIteration RecursionError MemoryError EOFError ImportError NameError SyntaxError
  returns: instance
  implicit: none
  base: Exception
- names: >-
    int float bool bytes complex abs round pow divmod ord chr hex oct bin hash long math.* string.*
    os.path.join os.path.basename os.path.dirname os.path.splitext os.path.normpath os.path.normcase os.path.isabs
    json.dumps base64.* binascii.* struct.pack struct.calcsize hashlib.* unicodedata.* textwrap.* calendar.* decimal.*
    fractions.* datetime.* urllib.parse.* html.escape html.unescape shlex.quote int.from_bytes
    bytes.fromhex bytes.maketrans str.* re.* operator.add operator.sub operator.mul operator.lt operator.le operator.gt operator.ge os.fspath operator.eq
    operator.index operator.itemgetter operator.ne operator.neg operator.truediv operator.floordiv operator.mod slice
    os.path.split fnmatch.fnmatch fnmatch.fnmatchcase zlib.crc32 cmath.* six.text_type Scalar#*
  returns: Scalar
  callback: now
- {names: sum any all math.fsum math.prod statistics.*, returns: Scalar, implicit: <iterate> <any>}
- {of: "Scalar#", names: join, returns: Scalar, implicit: <iterate> <any>, guess: true}
- {names: len, returns: Scalar, implicit: __len__}
- {names: str repr ascii format unicode, returns: Scalar, implicit: <text>}
- {names: isinstance issubclass callable id object, returns: Scalar, implicit: none}
- {names: hasattr, returns: Scalar, implicit: $maybe $getters <read> <missing>}
- {names: getattr, returns: unknown, implicit: $maybe $getters <read> <missing>}
- {names: typing.cast typing.TypeVar type vars, returns: unknown, implicit: none}
- {names: json.loads copy.deepcopy range xrange six.moves.range bisect.bisect_left bisect.bisect_right struct.unpack, callback: now}
- {names: Array Dict Set, implicit: <iterate>}  # what a subclass inherits as its constructor
- {names: bytearray re.findall re.split, returns: Array}
- {names: enumerate, returns: Entries, implicit: <iterate>}
- {names: zip itertools.product itertools.combinations itertools.permutations, returns: nested, implicit: <iterate>}
- {names: itertools.chain itertools.islice itertools.cycle, returns: list, implicit: <iterate>}
- {names: itertools.*, returns: Array, stores: unknown, callback: now, implicit: <iterate>}
- {names: functools.reduce, returns: unknown, callback: now, at: 0}
- {names: list tuple reversed iter collections.deque, returns: list, callback: now, implicit: <iterate> __reversed__}
- {names: sorted heapq.nsmallest heapq.nlargest, returns: list, callback: now, at: key, implicit: <iterate> $maybe <order>}
- {names: filter, returns: list, callback: now, at: 0, implicit: <iterate>}
- {names: map, returns: mapped, callback: now, at: 0, implicit: <iterate>}
- {names: min max, returns: element, callback: now, at: key, implicit: <iterate> $maybe <order>}
- {names: next, effect: Mutate<$0>, returns: element, implicit: <step>}
- {names: set frozenset, returns: Set, stores: elements, implicit: <iterate> <key> $elements}
- {names: dict dict.fromkeys collections.OrderedDict collections.Counter, returns: Dict, stores: elements, implicit: <iterate>}
- {names: collections.defaultdict, returns: Dict, callback: now, at: 0, stores: produced}
- {names: setattr delattr, effect: Mutate<$0>, implicit: $maybe $setters <write>}
- {names: heapq.heappush heapq.heappop heapq.heapify heapq.heapreplace bisect.insort, effect: Mutate<$0>, returns: element}
- {of: "Array#", names: append appendleft, effect: Mutate<$this>, stores: last, guess: true}
- {of: "Array#", names: extend, effect: Mutate<$this>, stores: elements, implicit: <iterate>, guess: true}
- {of: "Array#", names: sort reverse, effect: Mutate<$this>, callback: now, at: key, implicit: $maybe <order>, guess: true}
- {of: "Array# Dict# Set#", names: pop popleft popitem, effect: Mutate<$this>, returns: element, guess: true}
- {of: "Array# Dict# Set# any#", names: insert clear, effect: Mutate<$this>, stores: last}
- {of: "Array# Set# any#", names: add remove discard, effect: Mutate<$this>, stores: last, implicit: <key> $elements}
- {of: "Set#", names: union intersection difference symmetric_difference, returns: copy, stores: elements}
- {of: "Set#", names: issubset issuperset isdisjoint, returns: Scalar, guess: true}
- {names: "Dict#most_common", returns: Array, guess: true}
- {of: "Dict# Set# any#", names: update, effect: Mutate<$this>, stores: elements}
- {of: "Dict#", names: setdefault, effect: Mutate<$this>, stores: last, returns: element, guess: true}
- {of: "Array# Dict# Set# any#", names: copy, returns: copy}
- {of: "Array#", names: index count, returns: Scalar, implicit: $maybe <equal>, guess: true}
- {of: "Dict#", names: get, returns: element, implicit: <key>}
- {of: "Dict#", names: values keys, returns: list, guess: true}
- {of: "Dict#", names: items iteritems, returns: Entries, guess: true}
- of: "Scalar#"
  names: >-
    strip lstrip rstrip lower upper title capitalize startswith endswith replace format encode decode zfill ljust rjust
    isdigit isalpha isspace isalnum isoformat strftime weekday quantize isupper islower isascii isidentifier
    isdecimal isnumeric casefold swapcase center expandtabs translate rfind rindex removeprefix removesuffix bit_length
    to_bytes as_integer_ratio is_integer total_seconds hexdigest groups groupdict toordinal timetuple isoweekday isocalendar
  returns: Scalar
  guess: true
- {of: "Scalar#", names: split rsplit splitlines partition rpartition, returns: Array, guess: true}
