# frozen_string_literal: true

require_relative 'legacy'

def check(expected, actual)
  raise "expected #{expected.inspect}, got #{actual.inspect}" unless expected == actual
end

check 240, Legacy.paid_minutes(241)
check 480, Legacy.paid_minutes(510)
check 72_000, Legacy.gross([510, 510, 510, 510, 510], 1800)
check 26_370, Legacy.gross([300, 590], 1800)
check 6240, Legacy.withheld(72_000, 0)
check 14_460, Legacy.withheld(120_000, 2)
begin
  Legacy.gross([480], 0)
rescue ArgumentError => e
  check 'rate must be positive', e.message
end
puts 'ok'
