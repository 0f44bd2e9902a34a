# expect: same --types String

FEES = { 'local' => 300, 'world' => 1800 }.freeze

def before(zone)
  return 300 if zone == 'local'

  zone == 'world' ? 1800 : raise(ArgumentError, "no zone #{zone}")
end

def after(zone)
  FEES.fetch(zone) { raise ArgumentError.new('no zone ' + zone) }
end
