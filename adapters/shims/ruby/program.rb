# frozen_string_literal: true

module Understudy
  # Loads the served program, and describes it for $hello.
  class Program
    DEFINITION = /^([ \t]*)(?:(?:class|module)\s+(?:::)?([A-Z]\w*)|([A-Z]\w*)\s*=[^=~])/.freeze

    # @return [String, nil] the JSON of the error that loading raised
    attr_reader :failure

    def initialize
      @failure = nil
      @constants = Object.constants
      Surroundings.start
      Loads.watch { Surroundings.refresh }
      Setup['require'].each { |entry| entry.start_with?('/') ? load_file(entry) : load_library(entry) }
      Surroundings.refresh
      Subject.all.each(&:find_target)
    rescue Exception => e
      place = Errors.place(e)&.join(':')
      @failure = Errors.text(Errors.build(e.class, [*place, Errors.message(e)].join(': ')))
    end

    # @return [Hash]
    def description
      {
        'protocol' => 1, 'language' => 'ruby', 'runtime' => RUBY_VERSION, 'keywords' => true, 'observes' => true,
        'names' => functions.merge(constants),
        'subjects' => Subject.all.map { |subject| [subject.name, describe(subject)] }.to_h,
        'files' => Setup.files
      }
    end

    private

    # Test runners put lib/ first on the load path. The file's own folder goes last, where it hides no library.
    # @param file [String]
    # @return [void]
    def load_file(file)
      libraries = [file[%r{\A.*/lib(?=/)}], File.join(Setup['root'], 'lib')].compact.uniq
      $LOAD_PATH.unshift(*libraries.select { |folder| File.directory?(folder) } - $LOAD_PATH)
      $LOAD_PATH.push(File.dirname(file))
      file.end_with?('.rb', '.so') ? require(Setup.real(file)) : load(file)
    end

    # @param name [String]
    # @return [void]
    def load_library(name)
      $LOAD_PATH.push(File.join(Setup['root'], 'lib'))
      require name
      file = $LOADED_FEATURES.find { |feature| feature.include?(name) && Setup.entry_for(feature) == name }
      Setup.files << Setup.real(file) if file
    end

    # @return [Hash{String => String}]
    def functions
      Subject.new('', 'state' => []).offered.map { |operation| [operation.op, 'function'] }.to_h
    end

    # Ruby 2.5 does not know where a constant was defined, so the source is searched for the names.
    # @return [Hash{String => String}]
    def constants
      files = Setup.files | $LOADED_FEATURES.last(500).select { |feature| own?(feature) }
      found = files.grep_v(/\.so\z/).flat_map { |file| File.binread(file).scan(DEFINITION) }
      found.each_with_object({}) do |(indent, *names), kinds|
        name = names.compact.first
        next unless Object.const_defined?(name) && (indent.empty? || !@constants.include?(name.to_sym))

        add_constant(kinds, name, Object.const_get(name))
      end
    end

    # @param kinds [Hash{String => String}] gets it, and the classes and modules that the program defined within it
    # @param name [String]
    # @param value [Object]
    # @return [void]
    def add_constant(kinds, name, value)
      kinds[name] = Class === value ? 'class' : 'object'
      return if !(Module === value) || @constants.include?(name.to_sym)

      value.constants(false).reject { |each| value.autoload?(each) }.sort.each do |each|
        inner = value.const_get(each)
        add_constant(kinds, inner.to_s, inner) if Module === inner && inner.to_s == "#{name}::#{each}"
      end
    end

    # @param feature [String]
    # @return [Boolean]
    def own?(feature)
      (!Setup.installed?(feature) || feature.start_with?(*Setup.files.map { |file| file.chomp('.rb') })) &&
        Setup.own?(feature)
    end

    # @param subject [Subject]
    # @return [Hash, nil]
    def describe(subject)
      return unless subject.target

      operations = subject.offered.map do |operation|
        positional = operation.definition.parameters.select { |kind, _| %i[req opt].include?(kind) }
        [operation.op, positional.each_with_index.map { |(_, name), index| (name || "arg#{index}").to_s }]
      end
      { 'kind' => Class === subject.target ? 'class' : 'functions', 'operations' => operations.to_h }
    end
  end
end
