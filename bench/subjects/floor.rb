# frozen_string_literal: true

# The floor: reads a call, makes it, writes the result. With an argument it is a driver, and writes nothing.
require 'json'
require_relative 'subject'

driving = !ARGV.empty?
(driving ? File.open(ARGV[0]) : $stdin).each_line do |line|
  request = JSON.parse(line)
  result = Subject.public_send(request['op'], *request['args'])
  $stdout.write(JSON.generate('return' => result), "\n") unless driving
end
