# frozen_string_literal: true

require_relative 'background'
require_relative 'journal'
require_relative 'operation_site'
require_relative 'recorded_call'
require_relative 'shape' # now, as a signal handler that calls a subject could not load it

module Understudy
  # Watches a driver's process load the legacy, and wraps the subjects' operations as they appear.
  module Recorder
    # For each test framework, the method that runs one test, and that test's name.
    RUNNERS = {
      'RSpec::Core::Example' => ->(test) { "#{test.location.delete_prefix('./')} #{test.full_description}".strip },
      'Minitest::Test' => ->(test) { "#{test.class}##{test.name}" },
      'Test::Unit::TestCase' => ->(test) { "#{test.class}##{test.method_name}" }
    }.freeze
    STUB = %r{/(rspec/mocks/|minitest/mock\.rb|mocha/)}.freeze

    # Where the legacy is the script itself, no `require` returns after its functions are defined.
    module Definitions
      private

      # @param name [Symbol]
      # @return [void]
      def method_added(name)
        super
        Recorder.refresh if equal?(Object)
      end
    end

    class << self
      # @return [Journal]
      attr_reader :journal

      # @return [void]
      def start
        @journal = Journal.new
        @features = 0
        @active = @refreshing = false
        @watched = {}.compare_by_identity
        Thread.current[RecordedCall::MAIN_FIBER] = true
        at_exit { @journal.close }
        Loads.watch { |path| after_load(path) }
        Surroundings.start
        after_load(nil)
        watch_script if Setup.required?($PROGRAM_NAME)
      end

      # Wraps the operations that have been defined since the last time.
      # @return [void]
      def refresh
        return if !@active || @refreshing || loading?

        begin
          @refreshing = true
          quietly { Subject.all.each { |subject| wrap_subject(subject) if subject.find_target } }
        ensure
          @refreshing = false
        end
      end

      # Runs the block outside any call, and keeps its errors from the user's code.
      # @return [void]
      def quietly(&work)
        outer = Thread.current[Call::OWN]
        (Thread.current[Call::OWN] = Call.new).aside(&work)
      rescue StandardError, ScriptError => e
        Kernel.warn "understudy: some calls will not be recorded: #{e.message} (#{e.backtrace[0]})"
      ensure
        Thread.current[Call::OWN] = outer
      end

      private

      # @param path [String, nil] what was given to `load`
      # @return [void]
      def after_load(path)
        quietly do
          fresh = $LOADED_FEATURES.drop([@features, $LOADED_FEATURES.size - 1].min)
          @features = $LOADED_FEATURES.size
          [*fresh, *(locate(path) if path)].each { |file| activate(file) if Setup.entry_for(file) }
          Surroundings.refresh
          RUNNERS.each { |name, title| wrap_runner(Names.resolve(name), title) }
        end
        refresh
      end

      # @param path [String]
      # @return [String, nil] the file that `load` read
      def locate(path)
        folders = path.start_with?('.', '/') ? ['.'] : [*$LOAD_PATH, '.']
        folders.map { |folder| File.expand_path(path, folder) }.find { |file| File.file?(file) }
      end

      # @param file [String] a required one, which has now been loaded
      # @return [void]
      def activate(file)
        entry = Setup.entry_for(file)
        Setup.files << Setup.real(file) unless Setup.required?(file)
        @journal.loaded(entry.start_with?('/') ? entry : Setup.real(file))
        return if @active

        @active = true
        TracePoint.new(:end) { |point| refresh if @watched.key?(point.self) }.enable
        [Kernel, Kernel.singleton_class, Process.singleton_class].product(%i[exit! exec]) do |home, name|
          Site.wrap(home, name, :exit) do |site, *arguments|
            @journal.close
            site.proceed(*arguments)
          end
        end
      end

      # @return [void]
      def watch_script
        activate(File.expand_path($PROGRAM_NAME))
        TracePoint.new(:end) { refresh }.enable
        Object.extend(Definitions)
      end

      # Calls that the legacy makes while it loads will be made again whenever it is loaded, so they are no examples.
      # @return [Boolean]
      def loading?
        caller_locations.any? { |frame| frame.label == '<top (required)>' && Setup.required?(frame.absolute_path) }
      end

      # @param runner [Class, nil]
      # @param title [Proc]
      # @return [void]
      def wrap_runner(runner, title)
        return unless Class === runner && runner.instance_methods(false).include?(:run)

        Site.wrap(runner, :run, :tests) do |site, test, *rest|
          refresh
          @journal.during_test(title.call(test)) { site.proceed(test, *rest) }
        end
      end

      # @param subject [Subject]
      # @return [void]
      def wrap_subject(subject)
        subject.observed.each do |operation|
          wrap(subject, operation)
          @watched[operation.definition.owner] = true
        end
        @watched[subject.target] = true
      end

      # @param subject [Subject]
      # @param operation [Subject::Operation]
      # @return [void]
      def wrap(subject, operation)
        method = operation.definition
        source = Names.source_of(method)
        return if source&.match?(STUB) && !Setup.own?(source)

        route = Route.new(subject, operation)
        # The user's own methods are wrapped where they are defined, and those of Ruby and of gems only for the target.
        home = Setup.own?(source) && Names.method_in(method.owner, operation.name) ? method.owner : operation.holder
        OperationSite.wrap(home, operation.name, :subject)&.add(route, operation.receiver, subject.target)
        return unless mixin?(operation, subject.target)

        OperationSite.wrap(subject.target, operation.name, :subject)&.default = route
      end

      # @param operation [Subject::Operation]
      # @param target [Object]
      # @return [Boolean] whether tests may also call it after including its module
      def mixin?(operation, target)
        return false if Class === target || !(Module === target)

        Names.method_in(target, operation.name)&.source_location == operation.definition.source_location
      end
    end
  end
end
