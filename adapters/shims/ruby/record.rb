# frozen_string_literal: true

# Records the subjects' calls in a driver's process, as docs/shims.md describes. Loaded through RUBYOPT.

if ENV['UNDERSTUDY_SETUP'] && !defined?(Understudy::Setup)
  require_relative 'understudy'

  if Understudy::Setup.output
    require_relative 'recorder'
    Understudy::Recorder.start
  end
end
