# frozen_string_literal: true

# Serves a Ruby program over the protocol, as docs/shims.md describes.

require_relative 'understudy'
require_relative 'channel'
require_relative 'server'

Understudy::Server.new(Understudy::Channel.new).run
