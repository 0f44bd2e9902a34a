# frozen_string_literal: true

require_relative 'legacy'

def check(expected, actual)
  raise "expected #{expected.inspect}, got #{actual.inspect}" unless expected == actual
end

check '2024-03-14', Legacy.due('2024-03-11', 3, [])
check '2024-03-25', Legacy.due('2024-03-11', 10, [])
check '2024-05-03', Legacy.due('2024-04-29', 3, ['2024-05-01'])
check '2024-04-15', Legacy.add_months('2024-01-15', 3)
check '2024-02-10', Legacy.add_months('2023-11-10', 3)
check '2024-W24', Legacy.week('2024-06-12')
begin
  Legacy.week('12/06/2024')
rescue ArgumentError => e
  check 'not a date', e.message
end
puts 'ok'
