# frozen_string_literal: true

# The parts that serving and recording share. Those that most calls do without are loaded on first use.
module Understudy
  {
    Background: 'background',
    Callbacks: 'callbacks', Coverage: 'coverage', Decoder: 'decoder', Definitions: 'definitions',
    Errors: 'errors', Externals: 'externals',
    Forms: 'forms', Iteration: 'iteration', Probes: 'probes', Randomness: 'randomness', Reads: 'reads',
    Shape: 'shape', StandIns: 'stand_ins', Strings: 'strings', Times: 'times'
  }.each { |name, file| autoload name, File.join(__dir__, "#{file}.rb") }
end

require_relative 'setup'
require_relative 'names'
require_relative 'subject'
require_relative 'handles'
require_relative 'encoder'
require_relative 'writer'
require_relative 'outcalls'
require_relative 'call'
require_relative 'site'
require_relative 'loads'
require_relative 'printing'
require_relative 'surroundings'
