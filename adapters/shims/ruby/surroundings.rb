# frozen_string_literal: true

module Understudy
  # Puts the clock, the shared random generators, the standard streams and the externals under observation.
  module Surroundings
    CLOCK = Process.method(:clock_gettime)
    UNITS = {
      nil => 1e6, float_second: 1e6, float_millisecond: 1e3, float_microsecond: 1.0,
      second: 1_000_000, millisecond: 1000, microsecond: 1, nanosecond: 1r / 1000
    }.freeze

    # Extends the classes that tell the time, to notice when a test stubs them.
    module Stubbed
      private

      # @param name [Symbol]
      # @return [void]
      def singleton_method_added(name)
        Surroundings.stale = true if %i[now today].include?(name)
        super
      end
    end

    class << self
      # @return [Boolean] whether a stub may hide a wrapper
      attr_writer :stale

      # @return [void]
      def start
        Printing.start
        observe(Time.singleton_class, :new) { |*read| new_time(*read) }
        observe(Process.singleton_class, :clock_gettime) { |*read| clock_gettime(*read) }
        [Kernel, Kernel.singleton_class].each { |home| random(home, rand: :kernel_rand, srand: :seed) }
        random(Random.singleton_class, rand: :rand, random_number: :rand, srand: :seed, bytes: :bytes, new: :generator)
        random(Random.singleton_class, urandom: :bytes)
        random(Array, sample: :pick, shuffle: :pick, shuffle!: :pick)
        refresh
      end

      # Wraps what has been loaded or stubbed since the last time.
      # @return [void]
      def refresh
        clock(Time, :now) { |time| time }
        clock(library(:Date), :today, &:to_date)
        clock(library(:DateTime), :now, &:to_datetime)
        secure = library(:SecureRandom)&.singleton_class
        random(secure, random_bytes: :bytes, bytes: :bytes, random_number: :rand, rand: :rand) if secure
        Externals.refresh if Call::EXTERNALS
        @stale = false
      end

      # Runs before each call, since tests swap streams and stub methods between calls.
      # @return [void]
      def prepare
        Printing.follow unless Printing === $stdout && Printing === $stderr
        refresh if @stale
        Externals.refresh if Call::EXTERNALS
      end

      # @return [Boolean] whether .prepare has nothing to do
      def prepared?
        !@stale && !Call::EXTERNALS && Printing === $stdout && Printing === $stderr
      end

      private

      # @param name [Symbol]
      # @return [Module, nil]
      def library(name)
        found = Object.const_get(name) if Object.const_defined?(name) && !Object.autoload?(name)
        found if Module === found
      end

      # Wraps a method so that, inside a call, the block answers instead.
      # @param home [Module]
      # @param name [Symbol]
      # @yieldparam reads [Reads]
      # @yieldparam args [Array] with any keywords last
      # @yieldparam real [Proc] calls the method, with the arguments that it is given if any
      # @return [void]
      def observe(home, name)
        Site.wrap(home, name, :reads) do |site, receiver, args, kwargs, block|
          call = Call.observing
          next site.proceed(receiver, args, kwargs, block) unless call

          real = ->(others = args, named = kwargs) { site.proceed(receiver, others, named, block) }
          call.aside { yield(call.reads, kwargs ? [*args, kwargs] : args, real, receiver, site) }
        end
      end

      # @param home [Module]
      # @param readers [Hash{Symbol => Symbol}] for each method, the one of Randomness that stands in for it
      # @return [void]
      def random(home, readers)
        readers.each do |name, reader|
          observe(home, name) { |reads, args, real| Randomness.new(reads, args, real).__send__(reader) }
        end
      end

      # @param type [Class, nil]
      # @param name [Symbol]
      # @yieldparam time [Time]
      # @return [void]
      def clock(type, name)
        return unless type

        type.extend(Stubbed) if Setup.output && !(Stubbed === type)
        observe(type.singleton_class, name) do |reads, args, real, receiver, site|
          next reads.stubbed(real.call) if Setup.output && Names.source_of(site.original)

          yield(now(reads, args, receiver <= Time ? receiver : Time))
        end
      end

      # @param reads [Reads]
      # @param args [Array]
      # @param type [Class]
      # @return [Time]
      def now(reads, args, type)
        time = type.at(*reads.clock.divmod(1_000_000))
        zone = args.last[:in] if Hash === args.last
        zone ? time.localtime(zone) : time
      end

      # @return [Time]
      def new_time(reads, args, real, receiver, _site)
        current = args.all?(Hash) && !Names.source_of(receiver.instance_method(:initialize))
        current ? now(reads, args, receiver) : real.call
      end

      # @return [Numeric]
      def clock_gettime(reads, (clock, unit), real, *)
        return real.call unless clock == Process::CLOCK_REALTIME && UNITS.key?(unit)

        value = reads.clock / UNITS[unit]
        Float === value ? value : value.to_i
      end
    end
  end
end
